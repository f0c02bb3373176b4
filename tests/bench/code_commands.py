"""`check`, `run` and the Code workspace. No other tool does these jobs, so the peers do less."""

import json
import pathlib
import random
import shutil
import sys

from in_process import add_window_rows
from table import compiled, output_of, process_ms, python_ms

PARSE = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"
REPLAY = """import numpy as np, sys
host = np.fromfile(sys.argv[1], np.uint8).reshape(-1, 1600)
grid = np.full((len(host), 2048), 0xCD, np.uint8)
grid[:, :1600] = host
grid.tofile(sys.argv[2])"""

# Every stage has a kernel, a fill loop and two copies.
STAGE = """
__global__ void smooth{n}(cudaPitchedPtr v, int w, int h, int d) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= w - 1 || y >= h) return;
    for (int z = 0; z < d; ++z) {{
        float* row = (float*)((char*)v.ptr + (z * (size_t)h + y) * v.pitch);
        row[x] = 0.5f * (row[x - 1] + row[x + 1]);
    }}
}}
void stage{n}() {{
    const int w = 300 + {n}, h = 200, d = 100;
    std::vector<float> host(w * h * d);
    for (size_t i = 0; i < host.size(); ++i) host[i] = i;
    cudaMemcpy3DParms p = {{}};
    p.extent = make_cudaExtent(w * sizeof(float), h, d);
    CHECK(cudaMalloc3D(&p.dstPtr, p.extent));
    p.srcPtr = make_cudaPitchedPtr(host.data(), w * sizeof(float), w, h);
    p.kind = cudaMemcpyDefault;
    CHECK(cudaMemcpy3D(&p));
    smooth{n}<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(p.dstPtr, w, h, d);
    std::swap(p.srcPtr, p.dstPtr);
    CHECK(cudaMemcpy3D(&p));
}}
"""
HEAD = """#include <cstdlib>
#include <vector>
#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
"""


def program(stages):
    calls = " ".join(f"stage{n}();" for n in range(stages))
    return HEAD + "".join(STAGE.format(n=n) for n in range(stages)) + f"int main() {{ {calls} }}\n"


def upload(name, width, height, depth, pitch):
    return [
        {"call": "malloc", "name": "host" + name, "size": width * height * depth, "type": "float"},
        {"call": "cudaMalloc3D", "name": "grid" + name, "extent": [width, height, depth]},
        {"call": "cudaMemcpy3D", "srcPtr": {"ptr": "host" + name, "pitch": width, "xsize": width // 4, "ysize": height},
         "dstPtr": {"ptr": "grid" + name, "pitch": pitch, "xsize": width // 4, "ysize": height},
         "extent": [width, height, depth], "kind": "cudaMemcpyHostToDevice"},
    ]


def many_steps(count, faulty):
    """Groups of two allocations, seven copies and a free."""
    pick = random.Random(1)
    steps = []
    while len(steps) < count:
        name, width = str(len(steps)), 4 * pick.randrange(10, 120)
        made = upload(name, width, pick.randrange(2, 99), pick.randrange(2, 99), width if faulty else 512)
        steps += made + made[2:] * 6 + [{"call": "cudaFree", "devPtr": "grid" + name}]
    return steps


def write_trace(path, steps):
    path.write_text("".join(json.dumps(step) + "\n" for step in steps))
    return path


def time_check(table, machine, folder):
    check, start = [machine.pitchlens, "check"], machine.start["cpu"]
    for count, faulty in (10, True), (10_000, False), (100_000, False), (100_000, True):
        trace = write_trace(folder / "trace.jsonl", many_steps(count, faulty))
        peers = {"Python parsing": python_ms(PARSE, trace)}
        for flags in [], ["--json"]:
            table.row(f"{count} steps", " ".join(["check", *flags]) + (", every copy wrong" if faulty else ""),
                      process_ms(*check, *flags, trace, "--backend", "cpu"), peers, start + machine.ms("map", trace.stat().st_size))

    trace, fill, dump = write_trace(folder / "upload.jsonl", upload("", 1600, 400, 400, 2048)), folder / "in.raw", folder / "out.raw"
    fill.write_bytes(random.randbytes(1600 * 400) * 400)
    peers = {"NumPy": python_ms(REPLAY, fill, dump, writes=dump)}
    for backend in machine.backends:
        ours = process_ms(*check, trace, "--fill", f"host={fill}", "--dump", f"grid={dump}", "--backend", backend, writes=dump)
        table.row("400^3 f32", f"check --fill --dump [{backend}]", ours, peers, machine.start[backend] + machine.ms("write", dump.stat().st_size))

    source, nvcc = folder / "stages.cu", shutil.which("nvcc")
    for stages in 1, 8, 84:
        source.write_text(program(stages))
        peers = {"nvcc -c": process_ms(nvcc, "-c", source, "-o", folder / "stages.o")} if nvcc else None
        table.row(f"{len(source.read_text().splitlines())} lines", "check", process_ms(*check, source, "--backend", "cpu"), peers, start)


def time_window(table, machine, folder):
    source = folder / "stages.cu"
    for stages, steps in (1, 10), (84, 10_000), (840, 100_000):
        source.write_text(program(stages).replace("w * sizeof(float), h, d)", "w, h, d)"))
        trace = write_trace(folder / "trace.jsonl", many_steps(steps, faulty=True))
        jobs = compiled(machine.bin / "code_window_bench", "cpu", source, trace)
        add_window_rows(table, f"{len(source.read_text().splitlines())} lines", jobs, "cpu")


def time_run(table, machine, folder):
    """The ceiling is the program alone."""
    python = [sys.executable, "-c", "for i in range(3_000_000): bytes(600 + i % 4000)"]
    table.row("3M mallocs", "run's allocator hook", process_ms("env", f"LD_PRELOAD={machine.bin / 'libpitchlens_heap.so'}", *python),
              ceiling=process_ms(*python))
    if "cuda" not in machine.backends or not shutil.which("nvcc"):
        return
    for name in "stencil", "launches":
        output_of(["nvcc", "-O2", "-g", "-arch=native", pathlib.Path(__file__).with_name(f"{name}.cu"), "-o", folder / name])
        recorded = process_ms(machine.pitchlens, "run", "-o", folder / "trace.jsonl", "--", folder / name)
        table.row(name, "run", recorded, ceiling=process_ms(folder / name))
