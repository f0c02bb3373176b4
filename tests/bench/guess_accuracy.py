"""Measures how often `pitchlens guess` is right first time, on random crops of the sample volumes.

usage: guess_accuracy.py BIN_DIR [--cases N] [--seed N] [--keep DIR]

A guess is right if it gives the true shape and every true value. A miss counts as undecidable if the guess
reports a tie, and differs from the truth only in columns or slices of one constant.
"""

import argparse
import collections
import json
import os
import pathlib
import subprocess
import tempfile

import numpy as np

DATA = pathlib.Path(os.environ.get("PITCHLENS_SAMPLE_DATA", pathlib.Path(__file__).parents[3] / "shared/data"))
# The scans that are among the format samples alone.
OTHER_SCANS = ("engine.nii", "fuel.nii", "CT_AVM.nii", "someones_epi.nii", "frogtissue.mhd")
TYPES = {"u8": "u1", "i8": "i1", "u16": "u2", "i16": "i2", "u32": "u4", "i32": "i4", "u64": "u8", "i64": "i8",
         "f16": "f2", "f32": "f4", "f64": "f8"}
KINDS = ["dense", "header", "padding", "swapped", "mixed"]


def volumes(pitchlens, scratch):
    for entry in json.loads((DATA / "manifest.json").read_text()):
        path = pathlib.Path(entry["path"])
        if path.parts[0] == "volumes" or path.name.startswith(OTHER_SCANS):
            subprocess.run([pitchlens, "convert", DATA / path, scratch], check=True, capture_output=True)
            yield path.name.split(".")[0], np.fromfile(scratch, TYPES[entry["dtype"]]).reshape(entry["dims"][::-1])


def cropped(volume, rng):
    """At least 16 voxels and a third of each side, or now and then only 2 to 5 slices. Never nearly constant."""
    while True:
        sizes = [rng.integers(min(side, max(16, side // 3)), side + 1) for side in volume.shape]
        if rng.random() < 0.15:
            sizes[0] = rng.integers(2, 6)
        corner = [rng.integers(0, side - size + 1) for side, size in zip(volume.shape, sizes)]
        crop = volume[tuple(slice(at, at + size) for at, size in zip(corner, sizes))]
        if np.mean(crop != np.median(crop)) > 0.02:
            return crop


def converted(volume, rng):
    """The same type, another that holds the same numbers, or the numbers scaled to a new range."""
    if rng.random() < 0.25:
        return volume
    target = np.dtype(rng.choice(["u1", "i1", "u2", "u2", "i2", "i2", "i4", "u4", "f2", "f4", "f4", "f4", "f8"]))
    values = volume.astype("f8")
    if target.kind == "f":
        return (values * rng.choice([1, 1, 1 / values.max()] + [1e-12] * (target.itemsize > 2))).astype(target)
    limits = np.iinfo(target)
    if volume.dtype.kind != "f" and limits.min <= values.min() and values.max() <= limits.max and rng.random() < 0.6:
        return volume.astype(target)
    top = min(limits.max, rng.choice([4095, 65535, 1_000_000]))
    bottom = -top // rng.choice([1, 4]) if target.kind == "i" and rng.random() < 0.6 else 0
    return np.rint((values - values.min()) / np.ptp(values) * (top - bottom) + bottom).astype(target)


def filler(shape, rng, kind):
    if kind == "garbage":
        return rng.integers(0, 256, shape, "u1")
    if kind == "text":
        return rng.choice(np.frombuffer(b"abcdefghij KLM=0123456789.\n", "u1"), shape)
    return np.full(shape, 0 if kind == "zeros" else rng.choice([0xCD, 0xFF, 0x7F]), "u1")


def stored(volume, kind, rng):
    """The file's bytes, and what was done to them."""
    has = lambda what: kind == what or (kind == "mixed" and rng.random() < 0.67)
    notes = []
    if has("swapped") and volume.itemsize > 1:
        volume = volume.astype(volume.dtype.newbyteorder(">"))
        notes.append("swapped")
    rows = np.ascontiguousarray(volume).view("u1").reshape(-1, volume.shape[2] * volume.itemsize)
    data = rows.ravel()
    if has("padding"):
        alignment, fill = rng.choice([32, 64, 128, 256, 512, 0]), rng.choice(["zeros", "constant", "garbage"])
        padding = -rows.shape[1] % alignment if alignment else rng.integers(1, 17) * volume.itemsize
        padding = padding or alignment
        data = np.hstack([rows, filler((len(rows), padding), rng, fill)]).ravel()
        cut = rng.random() < 0.15
        data = data[:-padding] if cut else data
        notes.append(f"pitch {rows.shape[1] + padding} {fill}{' cut' * cut}")
    if has("header"):
        size = rng.choice([rng.integers(1, 300), rng.integers(300, 5000), 2 ** rng.integers(4, 13)])
        fill = rng.choice(["zeros", "text", "garbage"])
        data = np.concatenate([filler(size, rng, fill), data])
        notes.append(f"header {size} {fill}")
    return data, ", ".join(notes)


def read_as(data, guess):
    if guess["type"] not in TYPES or guess["channels"] != 1:
        return np.zeros((1, 1, 1))
    dtype = np.dtype(TYPES[guess["type"]]).newbyteorder(">" if guess["endian"] == "big" else "<")
    strides = (guess["slice_pitch"], guess["pitch"], dtype.itemsize)
    return np.ndarray(guess["dims"][::-1], dtype, data, guess["offset"], strides)


def differs_only_in_blanks(a, b):
    depth, width = min(a.shape[0], b.shape[0]), min(a.shape[2], b.shape[2])
    blanks = [part for volume in (a, b) for part in (volume[:-depth], volume[:, :, width:])]
    return np.array_equal(a[-depth:, :, :width], b[-depth:, :, :width]) and all(
        part.size == 0 or part.min() == part.max() for part in blanks)


def verdict(volume, data, candidates):
    first = read_as(data, candidates[0])
    if np.array_equal(first, volume):
        return "right"
    open_shape = any(other["tie"] and other["dims"] != candidates[0]["dims"] for other in candidates)
    return "undecidable" if open_shape and differs_only_in_blanks(first, volume) else "wrong"


def study(pitchlens, options, scratch):
    tally = collections.defaultdict(collections.Counter)
    for index, (name, whole) in enumerate(volumes(pitchlens, scratch)):
        for kind in KINDS:
            for case in range(options.cases * (2 if kind == "dense" else 1)):
                rng = np.random.default_rng([options.seed, index, KINDS.index(kind), case])
                volume = converted(cropped(whole, rng), rng)
                while kind == "swapped" and volume.itemsize == 1:
                    volume = converted(volume, rng)
                data, notes = stored(volume, kind, rng)
                data.tofile(scratch)
                answer = subprocess.run([pitchlens, "guess", scratch, "--json"], check=True, capture_output=True)
                candidates = json.loads(answer.stdout)["candidates"]
                outcome = verdict(volume, data, candidates)
                tally[kind][outcome] += 1
                if options.keep and outcome == "wrong":
                    label = f"{name[:9]}-{kind}-{case}"
                    data.tofile(options.keep / label)
                    print(f"{label}: {volume.shape[::-1]} {volume.dtype} {notes}"
                          f" -> {candidates[0]['flags']} ({candidates[0]['confidence']})")
    tally["all but dense"] = sum((tally[kind] for kind in KINDS[1:]), collections.Counter())
    for kind, counts in tally.items():
        shares = "".join(f"{counts[key] / counts.total():8.1%} {key}" for key in ("right", "undecidable", "wrong"))
        print(f"{kind:<15}{counts.total():5} files{shares}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=pathlib.Path)
    parser.add_argument("--cases", type=int, default=10, help="for each volume and kind; twice as many are dense")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=pathlib.Path, help="list the wrong guesses, and save their files here")
    options = parser.parse_args()
    if not (DATA / "manifest.json").exists():
        raise SystemExit(f"The sample volumes are not at {DATA}")
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        study(options.bin_dir / "pitchlens", options, pathlib.Path(folder) / "unknown")


if __name__ == "__main__":
    main()
