"""Measures what the hook adds to a call and to a frame: .deps/python/bin/python tests/benchmarks/bench_hook.py.

Hooked and plain processes take turns, and the trace goes to a FIFO that is drained, as on a board. Each process gives
its fastest batch, since other work on the machine only ever adds time.
"""

import importlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
ROUNDS = 7
FRAME_NS = 30e6
DRAWING_CALLS, PREPROCESSING_CALLS, MODEL_CALLS = 500, 8, 4
FRAME_CALLS = DRAWING_CALLS + PREPROCESSING_CALLS + MODEL_CALLS + 1

# A real model's time varies by far more than the hook adds.
EMPTY_RUNTIME = """
class Interpreter:
    def __init__(self, model_path): pass
    def invoke(self): pass
class SignatureRunner: pass
"""


def fastest(action, repeats):
    """Nanoseconds a call."""
    batches = []
    for _ in range(40):
        start = time.perf_counter_ns()
        for _ in range(repeats):
            action()
        batches.append((time.perf_counter_ns() - start) / repeats)
    return min(batches)


def measure():
    import cv2
    import numpy as np

    picture = np.zeros((16, 16, 3), np.uint8)
    interpreter = importlib.import_module("tflite_runtime.interpreter").Interpreter("net.tflite")
    capture = cv2.VideoCapture()

    def frame():
        capture.read()
        for _ in range(MODEL_CALLS):
            for _ in range(PREPROCESSING_CALLS // MODEL_CALLS):
                cv2.flip(picture, 1)
            interpreter.invoke()
        for _ in range(DRAWING_CALLS):
            cv2.circle(picture, (8, 8), 1, (0, 255, 0), -1)

    drawing = fastest(lambda: cv2.circle(picture, (8, 8), 1, (0, 255, 0), -1), 2000)
    print(json.dumps({"drawing": drawing, "model": fastest(interpreter.invoke, 200), "frame": fastest(frame, 5)}))


def drain(descriptor):
    while os.read(descriptor, 1 << 16):
        time.sleep(0.001)


def compare(folder):
    hook, runtime, fifo = folder / "hook", folder / "tflite_runtime", folder / "trace"
    shutil.copytree(RESOURCES / "board/hook", hook)
    shutil.copy(RESOURCES / "marks/npuscope.py", hook)
    runtime.mkdir()
    (runtime / "interpreter.py").write_text(EMPTY_RUNTIME)
    os.mkfifo(fifo)
    threading.Thread(target=drain, args=(os.open(fifo, os.O_RDWR),), daemon=True).start()
    variants = {
        "plain": {"PYTHONPATH": str(folder)},
        "hooked": {"PYTHONPATH": f"{hook}:{folder}", "NPUSCOPE_TRACE": str(fifo)},
    }
    runs = {name: [] for name in variants}
    for _ in range(ROUNDS):
        for name, variables in variants.items():
            output = subprocess.check_output([sys.executable, __file__, "measure"], env=os.environ | variables)
            runs[name].append(json.loads(output))

    added = {}
    print(f"{'median of ' + str(ROUNDS) + ', us':<28}{'plain':>10}{'hooked':>10}{'added':>10}")
    for key, title in (("drawing", "summed call"), ("model", "call with its own line"), ("frame", "frame's calls")):
        plain, hooked = (statistics.median(run[key] for run in runs[name]) for name in variants)
        added[key] = hooked - plain
        print(f"{title:<28}{plain / 1e3:>10.2f}{hooked / 1e3:>10.2f}{added[key] / 1e3:>10.2f}")
    print(f"A call, over the frame's {FRAME_CALLS}: {added['frame'] / FRAME_CALLS / 1e3:.2f} us (budget 2 us)")
    print(f"A 30 ms frame: {100 * added['frame'] / FRAME_NS:.2f} % (budget 2 %)")


if __name__ == "__main__":
    if sys.argv[1:] == ["measure"]:
        measure()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(scratch))
