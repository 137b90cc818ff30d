"""Records traces of small applications, and prints their frame times as the lines of tests/data/frame_times.txt:

    .deps/python/bin/python tests/benchmarks/record_traces.py build/bin/npuscope-cli SERIES ROUNDS SECONDS KIND...

A round traces each kind as it is and with 10 % more work. The traced program is this file.
"""

import importlib
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

MARKS = Path(__file__).resolve().parents[2] / "resources" / "marks"


def python_loop(work: float) -> Callable[[], object]:
    def step() -> int:
        total = 0
        for index in range(round(150_000 * work)):
            total += index * index % 7
        return total

    return step


def numpy_arithmetic(work: float) -> Callable[[], object]:
    numpy = importlib.import_module("numpy")
    picture = numpy.random.default_rng(1).random((120, 160, 3), dtype="float32")
    return lambda: [numpy.tanh(numpy.exp(picture * 0.5) - picture).sum() for _ in range(round(20 * work))]


def sleeping(work: float) -> Callable[[], object]:
    """Waits as a program does for an NPU."""
    return lambda: time.sleep(0.03 * work)


def mixed(work: float) -> Callable[[], object]:
    steps = [python_loop(0.25 * work), numpy_arithmetic(0.5 * work), sleeping(0.5 * work)]
    return lambda: [step() for step in steps]


def wandering(work: float) -> Callable[[], object]:
    """A wait that drifts by some 5 % over about ten frames, as work does that depends on the scene."""
    level = random.gauss(0, 0.05)

    def step() -> None:
        nonlocal level
        level = 0.9 * level + random.gauss(0, 0.022)
        time.sleep(0.03 * work * (1 + level))

    return step


KINDS = {"loop": python_loop, "numpy": numpy_arithmetic, "sleep": sleeping, "mixed": mixed, "wander": wandering}


def play(kind: str, work: float) -> None:
    sys.path.append(str(MARKS))
    marks = importlib.import_module("npuscope")
    step = KINDS[kind](work)
    while True:
        marks.frame()
        step()


def frame_times(program: str, kind: str, percent: int, seconds: str) -> list[int]:
    """In hundredths of a millisecond."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, str(Path(__file__).resolve()), "--play", kind, str(percent / 100)]
        trace = [program, "trace", "--board", "local", "--out", folder, "--seconds", seconds, "--", *command]
        subprocess.run(trace, capture_output=True, check=True)
        report = subprocess.run([program, "report", folder, "--format", "trace"], capture_output=True, check=True)
    events = json.loads(report.stdout)["traceEvents"]
    return [round(event["dur"] / 10) for event in events if event.get("cat") == "frame"]


def record(program: str, series: str, rounds: str, seconds: str, *kinds: str) -> None:
    for _ in range(int(rounds)):
        for kind in kinds:
            for percent in (100, 110):
                print(series, kind, percent, *frame_times(program, kind, percent, seconds), flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--play":
        play(sys.argv[2], float(sys.argv[3]))
    else:
        record(*sys.argv[1:])
