"""Times jobs, and prints each beside its peer and its ceiling."""

import json
import os
import re
import statistics
import subprocess
import sys
import time


def output_of(command, statuses=(0,)):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise SystemExit(f"{command} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout


def median_ms(job, before=lambda: None):
    """The median of 3 to 15 runs, after one that warms the caches. A slow job runs only once more."""
    times = []
    while len(times) < 2 or (len(times) < 4 and sum(times) < 3000) or (len(times) < 16 and sum(times) < 300):
        before()
        start = time.perf_counter()
        job()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times[1:])


def process_ms(*command, writes=None):
    """A whole process, which finds the file that it `writes` absent. Status 1 is pitchlens's for a finding."""
    os.sync()  # Or the kernel would be writing earlier outputs on the same cores.
    return median_ms(lambda: output_of(command, (0, 1) if "pitchlens" in str(command[0]) else (0,)),
                     lambda: writes and writes.unlink(missing_ok=True))


def python_ms(code, *arguments, writes=None):
    return process_ms(sys.executable, "-c", code, *arguments, writes=writes)


def compiled(program, *arguments, only="."):
    """The jobs of a Google Benchmark program, each with its counters and its median as `ms`."""
    text = output_of([program, "--benchmark_format=json", f"--benchmark_filter={only}", *arguments])
    jobs = {}
    for report in re.split(r"^(?=\{)", text, flags=re.MULTILINE)[1:]:
        for run in json.loads(report)["benchmarks"]:
            if run.get("error_occurred"):
                raise SystemExit(f"{run['name']}: {run['error_message']}")
            if run.get("aggregate_name", "median") == "median":
                jobs[run["name"].split("/")[0]] = {**run, "ms": run["real_time"]}
    return jobs


class Table:
    def __init__(self, jobs, every_entry):
        self.jobs, self.every_entry = jobs, every_entry
        self.gaps = []
        print(f"{'Input':<14}{'Job':<44}{'ms':>9}   {'Peer':<28}{'Ceiling':>9}")

    def wants(self, job):
        return job in self.jobs

    def row(self, subject, job, ms, peers=None, ceiling=None, note=""):
        """Shows the fastest of `peers`, which maps names to times, and the share of the ceiling reached."""
        peer = min(peers, key=peers.get) if peers else None
        beside = f"{peer} {peers[peer]:.2f} ({peers[peer] / ms:.1f}x)" if peer else "-"
        limit = f"{ceiling:9.2f} ({ceiling / ms:4.0%})" if ceiling else f"{'-':>9}"
        print(f"{subject:<14}{job:<44}{ms:9.2f}   {beside:<28}{limit}  {note}".rstrip(), flush=True)
        if peer and peers[peer] < 2 * ms:
            self.gaps.append((peers[peer] / ms, f"{subject}: {job}, beside {peer}"))

    def finish(self):
        print("\nLess than twice as fast as the peer:" if self.gaps else "\nEach job is twice as fast as its peer.")
        for ratio, job in sorted(self.gaps):
            print(f"  {ratio:.1f}x  {job}")
