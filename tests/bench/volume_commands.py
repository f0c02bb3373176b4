"""The subcommands that read volumes, as whole processes, beside NumPy, ImageJ and Teem."""

import json
import pathlib
import shutil

import numpy as np
from table import output_of, process_ms, python_ms

IMAGEJ = pathlib.Path("/usr/share/java/ij.jar")
IMAGEJ_TYPES = {"u1": "8-bit", "<u2": "16-bit Unsigned", ">i2": "16-bit Signed", "<f4": "32-bit Real", "<f8": "64-bit Real"}

# The peers work in slabs that stay in the cache, which is NumPy's fastest way.
INFO = """v = load(sys.argv[1])
print([(part.min(), part.max(), part.sum()) for part in (v[i:i + (1 << 18)] for i in range(0, len(v), 1 << 18))][0])"""
DIFF = """a, b = load(sys.argv[1]), load(sys.argv[2])
count, first, largest, slab = 0, None, 0.0, 1 << 17
for start in range(0, len(a), slab):
    x, y = a[start:start + slab], b[start:start + slab]
    differs = x != y
    if found := np.count_nonzero(differs):
        count += found
        first = start + differs.argmax() if first is None else first
        largest = max(largest, (np.maximum(x, y) - np.minimum(x, y) if x.dtype.kind == 'u' else np.abs(x - y)).max())
print(count, first, largest)"""
CONVERT = "v = load(sys.argv[1]); v.astype(v.dtype.newbyteorder('<'), copy=False).tofile(sys.argv[2])"
STRIP = "np.ascontiguousarray(load(sys.argv[1]).reshape(-1, int(sys.argv[3]))[:, :int(sys.argv[4])]).tofile(sys.argv[2])"
SAMPLE = "print(load(sys.argv[1])[:8].mean())"


def imagej(shape, path):
    """Saves the middle slice of a virtual stack, which reads no other."""
    if shape.channels > 1 or shape.gzipped or not (IMAGEJ.exists() and shutil.which("java")):
        return None
    width, height, depth = shape.dims
    macro = path.with_name("middle.ijm")
    order = "" if shape.dtype.startswith(">") else "little-endian"
    macro.write_text(f'run("Raw...", "open=[{path}] image=[{IMAGEJ_TYPES[shape.dtype]}] width={width} height={height} '
                     f'number={depth} {order} use"); setSlice({depth // 2 + 1}); saveAs("PNG", "{path.with_name("peer.png")}");')
    return {"ImageJ": process_ms("java", "-jar", IMAGEJ, "-batch", macro)}


def time_backends(table, machine, shape, files):
    """The commands that take --backend."""
    expected = files["expected"]

    def add(job, arguments, peers=None, read=0):
        for backend in machine.backends:
            ceiling = machine.start[backend] + machine.ms("upload" if backend == "cuda" else "map", read)
            ours = process_ms(machine.pitchlens, *arguments, "--backend", backend)
            table.row(shape.name, f"{job} [{backend}]", ours, peers, ceiling)

    def numpy(code, *arguments):
        return {"NumPy": python_ms(shape.numpy_loader() + code, *arguments)}

    if table.wants("info"):
        add("info", ["info", expected], numpy(INFO, expected), shape.size)
    if table.wants("diff"):
        for role in "equal", "speckled", "sheared":
            add(f"diff, {role}", ["diff", expected, files[role]], numpy(DIFF, expected, files[role]), 2 * shape.size)
    if table.wants("shot"):
        shot = ["shot", expected, "-o", expected.with_name("shot.png")]
        add("shot", shot, imagej(shape, expected), shape.size / shape.dims[2])
        for view in "memory", "3d":
            add(f"shot --view {view}", shot + ["--view", view], read=shape.size)
    if table.wants("sample") and shape.channels == 1 and shape.dtype != "<f8":
        add("sample", ["sample", expected, "--at", "0.7,0.6,0.5"], numpy(SAMPLE, expected))


def time_convert(table, machine, shape, path):
    out = path.with_name("out.raw")
    ceiling = machine.start["cpu"] + machine.ms("write", shape.size)
    peers = {"NumPy": python_ms(shape.numpy_loader() + CONVERT, path, out, writes=out)}
    table.row(shape.name, "convert", process_ms(machine.pitchlens, "convert", path, out, writes=out), peers, ceiling)
    width, height, depth = shape.dims
    if width > 12 and not shape.gzipped:
        pitch = shape.size // (height * depth)
        peers = {"NumPy": python_ms(shape.numpy_loader() + STRIP, path, out, width * shape.channels, (width - 12) * shape.channels, writes=out)}
        ours = process_ms(machine.pitchlens, "convert", path, out, "--dims", f"{width - 12}x{height}x{depth}", "--pitch", pitch, writes=out)
        table.row(shape.name, "convert, stripping padding", ours, peers, ceiling)
    out.unlink()


def time_guess(table, machine, shape, path):
    nameless = path.with_name("dump")
    nameless.hardlink_to(path)
    first = json.loads(output_of([machine.pitchlens, "guess", nameless, "--json"], (0, 1)))["candidates"][:1]
    right = first and np.array_equal(first[0]["dims"], shape.dims)
    table.row(shape.name, "guess", process_ms(machine.pitchlens, "guess", nameless), ceiling=machine.start["cpu"],
              note="" if right else f"guessed {first[0]['dims'] if first else 'nothing'}")
    nameless.unlink()


def run(table, machine, shape, files):
    path = files["expected"]
    time_backends(table, machine, shape, files)
    if table.wants("locate"):
        table.row(shape.name, "locate", process_ms(machine.pitchlens, "locate", path, "--byte", 99), ceiling=machine.start["cpu"])
    if table.wants("guess"):
        time_guess(table, machine, shape, path)
    if table.wants("convert"):
        time_convert(table, machine, shape, path)
