"""What the window does once it has started: passes, pictures, gestures and menu entries."""

import importlib.util
import os

import numpy as np
from table import compiled, median_ms

HOLD_LIMIT_MS = 50


def numpy_peers(shape, files):
    expected, equal, sheared = (np.memmap(files[role], shape.dtype, "r").view(np.ndarray) for role in ("expected", "equal", "sheared"))
    slabs = [slice(start, start + (1 << 17)) for start in range(0, len(expected), 1 << 17)]

    def compare(actual):
        return [(actual[s] - expected[s]).max() for s in slabs if np.count_nonzero(actual[s] != expected[s])]

    def histogram():
        return [np.bincount(expected[s].astype("u1"), minlength=256) for s in slabs]

    jobs = {"range": lambda: [(expected[s].min(), expected[s].max(), expected[s].sum()) for s in slabs], "histogram": histogram,
            "compare, equal": lambda: compare(equal), "compare, sheared": lambda: compare(sheared)}
    return {name: {"NumPy": median_ms(job)} for name, job in jobs.items()}


def torch_peers(shape, files):
    import torch

    def load(role):
        values = np.memmap(files[role], shape.dtype, "c")
        return torch.from_numpy(values.astype(values.dtype.newbyteorder("="), copy=False)).cuda()

    def compare(actual):
        return torch.count_nonzero(actual != expected).item() and (actual - expected).abs().max()

    expected, equal, sheared = load("expected"), load("equal"), load("sheared")
    jobs = {"load": lambda: load("expected"), "range": lambda: (torch.aminmax(expected), expected.sum()),
            "histogram": lambda: torch.histc(expected, 256, 0, 255),
            "compare, equal": lambda: compare(equal), "compare, sheared": lambda: compare(sheared)}
    return {name: {"PyTorch": median_ms(lambda: (job(), torch.cuda.synchronize()))} for name, job in jobs.items()}


def time_passes(table, machine, shape, files, backend):
    # Without skipping, the CPU takes minutes over a large volume.
    only = "3d" if shape.scan else "-peer" if backend == "cpu" and shape.size > 1e9 else "."
    jobs = compiled(machine.bin / "backend_bench", backend, files.get("sheared", files["expected"]), files["expected"],
                    only=only)
    has_peer = not shape.scan and not shape.gzipped and (backend == "cpu" or importlib.util.find_spec("torch"))
    peers = (torch_peers if backend == "cuda" else numpy_peers)(shape, files) if has_peer else {}
    memory = "device" if backend == "cuda" else "read"
    for name, job in jobs.items():
        if name.endswith("(peer)"):
            continue
        if plain := jobs.get(f"{name} (peer)"):
            peers[name] = {"no skipping": plain["ms"]}
        moved = 1920 * 1080 * 4 if name.startswith("draw") else shape.size * (2 if "," in name else 1)
        table.row(shape.name, f"{name} [{backend}]", job["ms"], peers.get(name), machine.ms("upload" if name == "load" else memory, moved))


def add_window_rows(table, subject, jobs, backend):
    repaint = jobs.pop("repaint")["ms"]
    entries = {name: jobs.pop(name) for name in list(jobs) if name.startswith("menu")}
    entries = {name: job for name, job in entries.items() if not job["disabled"]}
    slowest = max(entries, key=lambda name: entries[name]["ms"])
    jobs |= {name: job for name, job in entries.items() if name == slowest or job["ms"] > HOLD_LIMIT_MS or table.every_entry}
    for name, job in jobs.items():
        hold = 0 if name.startswith("start") else job.get("longest", job["ms"])
        notes = [f"the slowest of {len(entries)}"] * (name == slowest) + [f"loaded after {job.get('done', 0):.0f}"] * ("done" in job)
        notes += [f"HOLDS THE WINDOW FOR {hold:.0f}"] * (hold > HOLD_LIMIT_MS)
        table.row(subject, f"window, {name} [{backend}]", job["ms"], ceiling=hold and min(repaint, job["ms"]), note="; ".join(notes))


def time_causes(table, machine, side):
    os.environ["PITCHLENS_BENCH_SIZE"] = str(side)
    for name, job in compiled(machine.bin / "explain_bench").items():
        table.row(f"{side}^3 f32", f"cause, {name.replace('_', ' ')}", job["ms"], ceiling=machine.ms("read", 8 * side**3))


def run(table, machine, shape, files):
    for backend in machine.backends:
        if table.wants("passes") and (backend == "cuda" or not shape.scan):
            time_passes(table, machine, shape, files, backend)
        if table.wants("window") and not shape.scan:
            # A slice of one column is too thin to be found on the screen.
            jobs = compiled(machine.bin / "window_bench", backend, files["sheared"], files["expected"],
                            only="." if shape.dims[0] > 1 else "-start")
            add_window_rows(table, shape.name, jobs, backend)
