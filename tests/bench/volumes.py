"""The volumes that are timed: smooth blobs with noise, inside a cylinder of empty background."""

import dataclasses
import gzip
import os
import pathlib

import numpy as np

SAMPLES = pathlib.Path(os.environ.get("PITCHLENS_SAMPLE_DATA", pathlib.Path(__file__).parents[3] / "shared/data"))


@dataclasses.dataclass
class Shape:
    name: str
    dims: tuple
    dtype: str
    channels: int = 1
    gzipped: bool = False
    scan: tuple = None  # A public scan's name and dims. Scaled up, it takes the place of the blobs.

    @property
    def size(self):
        return int(np.prod(self.dims)) * self.channels * np.dtype(self.dtype).itemsize

    @property
    def type(self):
        dtype = np.dtype(self.dtype)
        return f"{dtype.kind}{dtype.itemsize * 8}" + (f"x{self.channels}" if self.channels > 1 else "")

    def path(self, folder, role):
        order = "_be" if self.dtype.startswith(">") else ""
        return folder / f"{role}{order}_{'x'.join(map(str, self.dims))}_{self.type}.raw{'.gz' * self.gzipped}"

    def numpy_loader(self):
        """Python source for `load(path)`, which gives the scalars in one dimension."""
        if self.gzipped:
            return f"import gzip, sys, numpy as np\nload = lambda p: np.frombuffer(gzip.open(p).read(), '{self.dtype}')\n"
        return f"import sys, numpy as np\nload = lambda p: np.memmap(p, '{self.dtype}', 'r').view(np.ndarray)\n"


USUAL = Shape("usual", (1000, 1000, 100), "<f4")
SHAPES = [
    Shape("tiny", (32, 32, 32), "u1"),
    USUAL,
    Shape("ten times", (1000, 1000, 1000), "<f4"),
    Shape("one column", (1, 3000, 3000), "<f4"),
    Shape("one slice", (8192, 8192, 1), "<f4"),
    Shape("prime u8", (1021, 769, 331), "u1"),
    Shape("float3", (416, 464, 128), "<f4", channels=3),
    Shape("f64", (317, 317, 317), "<f8"),
    Shape("big-endian", (512, 512, 512), ">i2"),
    Shape("gzip", (512, 512, 128), "<u2", gzipped=True),
]
SCANS = [
    Shape("CT scan", (1000, 1000, 1000), "<f4", scan=("ct_skull_175x248x58_uint8.raw", (175, 248, 58))),
    Shape("MRI scan", (1000, 1000, 1000), "<f4", scan=("brain_flair_124x160x140_uint8.raw", (124, 160, 140))),
]


def blend(size, knots):
    return np.maximum(0, 1 - abs(np.linspace(0, knots - 1, size)[:, None] - np.arange(knots))).astype("f4")


def slices_of(shape):
    width, height, depth = shape.dims
    rng = np.random.default_rng(1)
    if shape.scan:
        coarse = np.fromfile(SAMPLES / "volumes" / shape.scan[0], "u1").reshape(shape.scan[1][::-1]) / np.float32(255)
    else:
        coarse = rng.random([min(side // 4 + 1, 24) for side in shape.dims[::-1]], "f4")
    down, across = blend(height, coarse.shape[1]), blend(width, coarse.shape[2]).T
    centred = [(2 * np.arange(side, dtype="f4") + 1) / side - 1 for side in (width, height)]
    inside = np.hypot(centred[0], centred[1][:, None]) < 0.95
    noise = rng.random(2 * width * height, "f4") * 6
    for weights in blend(depth, coarse.shape[0]):
        near = np.flatnonzero(weights)
        plane = down @ (np.tensordot(weights[near], coarse[near], 1) * 240) @ across
        if not shape.scan:
            plane += noise[rng.integers(width * height):][:width * height].reshape(height, width)
            plane *= inside
        yield np.stack([plane / (1 + c) for c in range(shape.channels)], -1).astype(shape.dtype)


def write(shape, folder, roles):
    """Writes "expected", and copies of it that are "equal", "speckled" with a few wrong voxels, or "sheared" by rows
    that lie 24 elements too far apart."""
    opener = (lambda path: gzip.open(path, "wb", 1)) if shape.gzipped else (lambda path: open(path, "wb"))
    files = {role: opener(shape.path(folder, role)) for role in roles}
    room = shape.size
    for plane in slices_of(shape):
        for role, file in files.items():
            data = plane
            if role == "speckled":
                data = plane.copy()
                data.reshape(-1)[::1_000_003] = 251
            if role == "sheared":
                data = np.pad(plane, ((0, 0), (0, 24), (0, 0))).reshape(-1).view("u1")[:room] if room else plane[:0]
                room -= data.size
            file.write(data)
    for file in files.values():
        file.close()
    return {role: shape.path(folder, role) for role in roles}
