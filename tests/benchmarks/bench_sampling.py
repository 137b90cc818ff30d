"""Measures what tracing with sampling costs a 30 ms frame, beside cProfile: bench_sampling.py NPUSCOPE_CLI.

The variants take turns on one program, which times its own frames. It also reads the processor time of the agent's
processes, which are its parent and grandparent when it is traced. Other work on the machine only ever
adds time, so a process gives its fifth-quickest frame, and the three quickest processes of each variant count.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 12
FRAMES = 50
FRAME_SECONDS = 0.030
PATH = str(Path(__file__).resolve())


def parent_of(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()[1])


def processor_seconds(process):
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


def overlap(first, second):
    return max(0, min(first[1], second[1]) - max(first[0], second[0]))


def make_frame(size):
    """Small Python calls, NumPy, and as many OpenCV calls as a face mesh takes."""
    import cv2
    import numpy as np

    picture, values = np.zeros((480, 640, 3), np.uint8), np.arange(50_000.0)
    capture = cv2.VideoCapture()

    def frame():
        capture.read()
        for _ in range(size):
            sum(overlap((start, start + 9), (3, 12)) for start in range(1000))
            np.sqrt(values).sum()
        for _ in range(500):
            cv2.circle(picture, (8, 8), 1, (0, 255, 0), -1)

    return frame


def time_frames(frame, count):
    times = []
    for _ in range(count):
        start = time.perf_counter()
        frame()
        times.append(time.perf_counter() - start)
    return sorted(times)[4]


def measure(size):
    frame = make_frame(size)
    agent = (os.getppid(), parent_of(os.getppid()))
    start, used = time.perf_counter(), sum(map(processor_seconds, agent))
    seconds = time_frames(frame, FRAMES)
    load = (sum(map(processor_seconds, agent)) - used) / (time.perf_counter() - start)
    print(json.dumps({"seconds": seconds, "load": load}))


def compare(cli, folder):
    size = round(50 * FRAME_SECONDS / time_frames(make_frame(50), 20))
    program = [PATH, "measure", str(size)]
    trace = [cli, "trace", "--board", "local", "--out", folder]
    variants = {
        "plain": [sys.executable, *program],
        "traced, not sampled": [*trace, "--sample-rate", "0", "--", sys.executable, *program],
        "traced and sampled": [*trace, "--", sys.executable, *program],
        "cProfile": [sys.executable, "-m", "cProfile", "-o", os.devnull, *program],
    }
    runs = {name: [] for name in variants}
    for number in range(ROUNDS):
        for name in sorted(variants, reverse=number % 2 == 1):
            runs[name].append(json.loads(subprocess.check_output(variants[name], stderr=subprocess.DEVNULL)))

    quickest = {name: sorted(1e3 * run["seconds"] for run in results)[:3] for name, results in runs.items()}
    print(f"{'':<22}{'frame, ms':>22}{'slower, %':>11}{'agent, % of a core':>20}")
    for name, results in runs.items():
        frames = ", ".join(f"{each:.2f}" for each in quickest[name])
        slower = 100 * (sum(quickest[name]) / sum(quickest["plain"]) - 1)
        load = f"{100 * statistics.median(run['load'] for run in results):.2f}" if name.startswith("traced") else ""
        print(f"{name:<22}{frames:>22}{slower:>11.2f}{load:>20}")
    print("Budgets for tracing with sampling: 2 % slower, 5 % of a core")


if __name__ == "__main__":
    if sys.argv[1] == "measure":
        measure(int(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(sys.argv[1], scratch)
