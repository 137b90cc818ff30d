"""Runs one TFLite model for the agent, on a board that has TFLite only as a Python package.

It reads the agent's events from standard input and answers each with one on descriptor 3. The clock is kept here,
around `invoke` alone.
"""

from __future__ import annotations

import ctypes
import importlib
import json
import os
import sys
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Event = dict[str, Any]

INTERPRETER_MODULES = ("tflite_runtime.interpreter", "ai_edge_litert.interpreter")


class RefusalError(Exception):
    """A failure with a code of its own."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


class Signature:
    """One signature's subgraph, with the methods that an interpreter has for its main one.

    TFLite's public runner resizes, allocates and copies in every call, which the clock must not include.
    """

    def __init__(self, interpreter: Any, call: Event) -> None:
        self.call = call
        try:
            self.runner = interpreter.get_signature_runner(call["signature"])
            self.wrapper = self.runner._interpreter_wrapper
            self.subgraph = self.runner._subgraph_index
            self.runner.get_input_details()
        except AttributeError as error:
            raise RefusalError("no-signatures", f"a part of Python's signature runner ({error})") from error

    def get_input_details(self) -> Any:
        details = self.runner.get_input_details()
        return [details[name] for name in self.call["inputs"]]

    def get_output_details(self) -> Any:
        details = self.runner.get_output_details()
        return [details[name] for name in self.call["outputs"]]

    def resize_tensor_input(self, index: int, shape: Any) -> None:
        sizes = importlib.import_module("numpy").array(shape, "int32")
        self.wrapper.ResizeInputTensor(index, sizes, False, self.subgraph)

    def allocate_tensors(self) -> None:
        self.wrapper.AllocateTensors(self.subgraph)

    def set_tensor(self, index: int, data: Any) -> None:
        self.wrapper.SetTensor(index, data, self.subgraph)

    def get_tensor(self, index: int) -> Any:
        return self.wrapper.GetTensor(index, self.subgraph)

    def invoke(self) -> None:
        self.wrapper.Invoke(self.subgraph)


class Runner:
    def __init__(self) -> None:
        self.module: Any = None
        self.interpreter: Any = None
        self.inputs: list[tuple[int, Any]] = []
        self.reads_counters = False

    def runtime(self, _request: Event) -> Event:
        reasons = []
        for name in INTERPRETER_MODULES:
            try:
                self.module = importlib.import_module(name)
            except ImportError as error:
                reasons.append(str(error))
                continue
            package = sys.modules[name.partition(".")[0]]
            return {
                "name": "TFLite",
                "version": str(getattr(package, "__version__", "unknown")),
                "library": self.module.__file__,
                "route": f"Python {sys.version_info.major}.{sys.version_info.minor}",
            }
        raise ImportError("; ".join(reasons))

    def load(self, request: Event) -> Event:
        start = time.perf_counter_ns()
        delegates = [self.module.load_delegate(request["delegate"], request["tidl"])] if request.get("tidl") else []
        self.interpreter = self.module.Interpreter(
            model_path=request["path"], experimental_delegates=delegates, num_threads=request["threads"]
        )
        call = request.get("call") or {}
        if "signature" in call:
            self.interpreter = Signature(self.interpreter, call)
        if "shapes" in call:
            self.allocate_at(call["shapes"])
        else:
            self.interpreter.allocate_tensors()
        nanoseconds = time.perf_counter_ns() - start
        files = iter(request["inputs"])
        self.inputs = [
            (tensor["index"], make_input(tensor, next(files, None))) for tensor in self.interpreter.get_input_details()
        ]
        self.reads_counters = request["pass"] == "counters" and hasattr(self.interpreter, "get_TI_benchmark_data")
        return {"ns": nanoseconds}

    def allocate_at(self, shapes: Any) -> None:
        try:
            for position, tensor in enumerate(self.interpreter.get_input_details()):
                self.interpreter.resize_tensor_input(tensor["index"], shapes[position])
            self.interpreter.allocate_tensors()
        except (RuntimeError, ValueError) as error:
            raise RefusalError("model-shape", str(error)) from error

    def shapes(self, _request: Event) -> Event:
        return {
            "inputs": [tensor["shape"].tolist() for tensor in self.interpreter.get_input_details()],
            "outputs": [tensor["shape"].tolist() for tensor in self.interpreter.get_output_details()],
        }

    def invoke(self, _request: Event) -> Event:
        for index, data in self.inputs:
            self.interpreter.set_tensor(index, data)
        invoke, clock = self.interpreter.invoke, time.perf_counter_ns
        start = clock()
        invoke()
        answer: Event = {"ns": clock() - start}
        if self.reads_counters:
            answer["subgraphs"] = subgraph_counters(self.interpreter.get_TI_benchmark_data())
        return answer

    def output(self, request: Event) -> Event:
        tensors = self.interpreter.get_output_details()[request["index"] :]
        return (
            {"exists": True, "payload": self.interpreter.get_tensor(tensors[0]["index"]).tobytes()} if tensors else {}
        )


def make_input(tensor: Event, file: str | None) -> Any:
    """Without a file, noise for what may be an image, and zeros for other types, which are often indexes."""
    numpy = importlib.import_module("numpy")
    kind = numpy.dtype(tensor["dtype"])
    if file:
        return numpy.fromfile(file, kind).reshape(tensor["shape"])
    noise = numpy.random.RandomState(0).randint(0, 256, tuple(tensor["shape"]))
    scale = 1 / 255 if kind.kind == "f" else 1 if kind.name in ("int8", "uint8") else 0
    return numpy.asarray(noise * scale).astype(kind)


def subgraph_counters(data: dict[str, int]) -> Event:
    """TI's keys are like `ts:subgraph_86_proc_start` and `ddr:read_end`."""
    starts = sorted((key for key in data if key.endswith("_proc_start")), key=data.__getitem__)
    subgraphs = [key[: -len("_proc_start")] for key in starts]
    counters: Event = {}
    for name, step in (("copy_in", "copy_in"), ("process", "proc"), ("copy_out", "copy_out")):
        counters[name] = [
            int(data.get(f"{subgraph}_{step}_end", 0) - data.get(f"{subgraph}_{step}_start", 0))
            for subgraph in subgraphs
        ]
    for moment in ("start", "end"):
        counters[f"ddr_{moment}"] = [int(data.get(f"ddr:{way}_{moment}", 0)) for way in ("read", "write")]
    return counters


def main() -> None:
    runner = Runner()
    flush_vendor_text = ctypes.CDLL(None).fflush
    handlers = {
        "runtime": (runner.runtime, "no-python-runtime"),
        "load": (runner.load, "model-load"),
        "invoke": (runner.invoke, "invoke"),
        "shapes": (runner.shapes, "invoke"),
        "output": (runner.output, "invoke"),
    }
    with os.fdopen(3, "wb") as answers:
        for line in sys.stdin.buffer:
            request = json.loads(line)
            handle, failure = handlers[request["type"]]
            try:
                answer = {"type": request["type"], **handle(request)}
            except RefusalError as error:
                answer = {"type": "error", "code": error.code, "detail": str(error)}
            except Exception as error:
                answer = {"type": "error", "code": failure, "detail": str(error)}
            flush_vendor_text(None)
            payload = answer.pop("payload", b"")
            if payload:
                answer["bytes"] = len(payload)
            answers.write(json.dumps(answer).encode() + b"\n" + (payload and payload + b"\n"))
            answers.flush()


if __name__ == "__main__":
    main()
