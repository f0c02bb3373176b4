"""Runs real programs alone and under `pitchlens run`, and checks what it reports and that it did no harm.

usage: record_all.py BIN_DIR [FOLDER]

FOLDER keeps the programs, traces and reports. Exits with 77 where there is no GPU.
"""

import concurrent.futures
import importlib.util
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[3]
SAMPLES = ROOT / "tests/data/programs"
OWN_FLAGS = ["-std=c++20", "--expt-relaxed-constexpr", "-O2", "-Xcompiler=-fno-optimize-sibling-calls", "-lcuda",
             "-Xlinker=--export-dynamic-symbol=pluginLoads", f"-I{ROOT}"]
# Once the types are gone, these look like right copies of a sub-box.
NOTE_AT_MOST = {"quarter-cube-narrow", "memset-width-in-elements", "x-position-in-bytes-with-array"}
NEED_THE_WHOLE_GPU = {"full-gpu"}


def execute(command):
    """A recorded program that hangs is killed along with pitchlens, or it would keep the GPU from the other cases."""
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        try:
            out, err = run.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            raise
    return subprocess.CompletedProcess(words, run.returncode, out, err)


def build(source):
    program = folder / source.stem
    if not program.exists():
        optimise = [] if source.parent == SAMPLES else OWN_FLAGS
        subprocess.run(["nvcc", "-g", "-arch=native", *optimise, source, "-o", program], check=True)
    return program


def record(name, command, options=()):
    """The outcome of the run, and its report."""
    report = folder / f"{name}.report"
    done = execute([pitchlens, "run", "-o", folder / f"{name}.jsonl", "--report", report, *options, "--", *command])
    (folder / f"{name}.log").write_text(f"{done.stdout}{done.stderr}exit {done.returncode}\n")
    return done, json.loads(report.read_text())


def record_harmlessly(name, command, options=()):
    """The findings, once the program has been seen to do just what it does alone."""
    alone = execute(command)
    done, report = record(name, command, options)
    status = alone.returncode if alone.returncode >= 0 else 128 - alone.returncode
    assert "failed with" not in alone.stdout, alone
    assert (done.stdout, report["exit_status"]) == (alone.stdout, status), (alone, done)
    assert report["steps"], done.stderr
    serious = [f for f in report["findings"] if f["severity"] != "note"]
    assert done.returncode == (status or (1 if serious else 0)), done
    again = json.loads(execute([pitchlens, "check", "--json", folder / f"{name}.jsonl"]).stdout)
    assert again["findings"] == report["findings"]
    return serious


def right(name, command, options=(), snapshots=0):
    findings = record_harmlessly(name, command, options)
    assert not findings, findings
    assert len(list((folder / f"{name}.snapshots").glob("*"))) >= snapshots


def sample(name, expected):
    findings = record_harmlessly(name, [folder / name])
    accepted = [f for f in findings if f["id"] in expected["ids"] and f["line"] in expected["lines"]]
    assert findings == accepted and (accepted or not expected["ids"] or name in NOTE_AT_MOST), findings


def wrong(name, severity, finding_id, line):
    findings = record_harmlessly(name, [folder / "wrong", name])
    assert (severity, finding_id, line) in [(f["severity"], f["id"], f["line"]) for f in findings], findings
    assert (folder / f"{name}.jsonl").stat().st_size < 20_000


def killed():
    done, report = record("killed", [folder / "wrong", "killed"])
    assert (done.returncode, report["signal"]) == (137, 9) and report["findings"], report
    assert '"repeat":77' in (folder / "killed.jsonl").read_text()


def incomplete(name, command, reason):
    done, _ = record(name, command)
    assert done.returncode == 2 and reason in done.stderr, done


def scan():
    checker = ["compute-sanitizer", "--error-exitcode=1"] if shutil.which("compute-sanitizer") else []
    done = execute([*checker, folder / "scan_check"])
    assert done.returncode == 0, done


def other_build():
    """With no debug information, a shared runtime and a default stream for each thread."""
    source = SAMPLES / "kernel-ignores-pitch.cu"
    flags = ["-O3", "-arch=native", "-cudart=shared", "--default-stream=per-thread"]
    subprocess.run(["nvcc", *flags, source, "-o", folder / "bare"], check=True)
    findings = record_harmlessly("bare", [folder / "bare"])
    assert [f["id"] for f in findings] == ["kernel-address"], findings
    assert '"symbol":"main"' in (folder / "bare.jsonl").read_text()


def cases():
    yield "bare", other_build
    yield "scan", scan
    yield "killed", killed
    for number, text in enumerate((HERE / "wrong.cu").read_text().splitlines(), 1):
        if mark := re.search(r"^ +// ([a-z-]+): (error|warning) ([a-z-]+)$", text):
            yield mark[1], wrong, *mark.groups(), number + 1
    for module, script in (("torch", "torch_training"), ("cupy", "cupy_array")):
        if importlib.util.find_spec(module):
            options, snapshots = (["--snapshot", "sample"], 1) if module == "cupy" else ([], 0)
            yield script, right, script, [sys.executable, HERE / f"{script}.py"], options, snapshots
    for source in HERE.glob("right*.cu"):
        for name in re.findall(r'\{"([a-z-]+)", \w+\}', source.read_text()):
            yield name, right, name, [folder / source.stem, name], [], 2 if name == "dumps" else 0
    asked = ["--snapshot", "increment@1,2", "--snapshot", "cuMemcpy3D"]
    yield "requested", right, "requested", [folder / "right", "contexts"], asked, 6
    for name, expected in json.loads((SAMPLES / "expected.json").read_text()).items():
        yield name, sample, name, expected
    yield "file-limit", incomplete, "file-limit", ["prlimit", "--fsize=3000", folder / "right", "padding"], "stopped early"
    subscriber = ("import ctypes as c; c.CDLL(CUPTI).cuptiSubscribe(c.byref(c.c_void_p()), c.CDLL(None).getpid, None);"
                  "c.CDLL('libcuda.so.1').cuInit(0)")
    toolkit = pathlib.Path(shutil.which("nvcc")).resolve().parents[1]
    for cupti in list(toolkit.rglob("libcupti.so"))[:1]:
        command = [sys.executable, "-c", subscriber.replace("CUPTI", repr(str(cupti)))]
        yield "profiler", incomplete, "profiler", command, "another profiler is attached"


def attempt(case):
    name, check, *arguments = case
    try:
        check(*arguments)
    except (AssertionError, OSError, ValueError, subprocess.TimeoutExpired) as failure:
        print(f"FAILED {name}: {str(failure)[:600]}", flush=True)
        return False
    return True


if not shutil.which("nvcc") or not shutil.which("nvidia-smi") or execute(["nvidia-smi"]).returncode != 0:
    print("Skipped: this needs a GPU and nvcc.")
    sys.exit(77)

pitchlens = pathlib.Path(sys.argv[1]).resolve() / "pitchlens"
with tempfile.TemporaryDirectory() as scratch, concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
    folder = pathlib.Path(sys.argv[2] if len(sys.argv) > 2 else scratch).resolve()
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    subprocess.run(["cc", "-shared", "-fPIC", HERE / "plugin.c", "-o", "plugin.so"], check=True)
    list(pool.map(build, [*HERE.glob("*.cu"), *SAMPLES.glob("*.cu")]))
    passed = [attempt(case) for case in cases() if case[0] in NEED_THE_WHOLE_GPU]
    passed += pool.map(attempt, [case for case in cases() if case[0] not in NEED_THE_WHOLE_GPU])
print(f"{sum(passed)} of {len(passed)} passed")
sys.exit(0 if all(passed) else 1)
