"""Times the model calls of TFLite, LiteRT, ONNX Runtime and DLR, and ties each to its model's file."""

from __future__ import annotations

import os

import npuscope
from _npuscope_async import timed_to_callback
from _npuscope_wrap import followed, quietly, replace, timed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MODEL_SUFFIXES = (".tflite", ".lite", ".onnx", ".ort")
CPU_PROVIDERS = {"CPUExecutionProvider", "XnnpackExecutionProvider"}
MAX_OPENED_FILES = 32
CHUNK_BYTES = 1 << 20

opened_files: list[str] = []
# By the id of an interpreter or session, which gets no new attribute and may be freed as usual.
labels: dict[int, bytes] = {}


def note_opened(file: Any) -> None:
    if not isinstance(file, int) and (path := os.fsdecode(file)).endswith(MODEL_SUFFIXES):
        opened_files.append(os.path.abspath(path))
        del opened_files[:-MAX_OPENED_FILES]


def holds(path: str, content: memoryview) -> bool:
    """Two models of one design have the same size, so the bytes decide."""
    if os.path.getsize(path) != len(content):
        return False
    with open(path, "rb") as file:
        return all(
            file.read(CHUNK_BYTES) == content[start : start + CHUNK_BYTES].tobytes()
            for start in range(0, len(content), CHUNK_BYTES)
        )


def model_name(source: Any) -> str:
    if isinstance(source, (str, os.PathLike)):
        return os.path.abspath(os.fsdecode(source))
    content = memoryview(source).cast("B")
    return next((path for path in opened_files[::-1] if quietly(holds, path, content)), f"model-{len(content)}-bytes")


def name_model(runner: Any, sources: list[Any]) -> None:
    labels.pop(id(runner), None)
    labels[id(runner)] = npuscope.field("model " + model_name(next(filter(None, sources))))


def label_of(runner: Any) -> bytes:
    return labels.get(id(runner), b"model unknown")


def patch_constructor(owner: type, *keywords: str) -> None:
    """`keywords` are the first parameters, one of which gives the model."""

    def note(_result: None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        name_model(args[0], [*args[1 : 1 + len(keywords)], *map(kwargs.get, keywords)])

    replace(owner, "__init__", followed, note)


def note_cpu_only(runner: Any) -> None:
    npuscope.message("cpu-only", label_of(runner).partition(b" ")[2].decode())


def note_delegates(_result: None, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    if not kwargs.get("experimental_delegates", args[3] if len(args) > 3 else None):
        note_cpu_only(args[0])


def note_providers(_result: None, args: tuple[Any, ...], _kwargs: dict[str, Any]) -> None:
    if set(args[0].get_providers()) <= CPU_PROVIDERS:
        note_cpu_only(args[0])


def patch_interpreter(module: Any) -> None:
    patch_constructor(module.Interpreter, "model_path", "model_content")
    replace(module.Interpreter, "__init__", followed, note_delegates)
    replace(module.Interpreter, "invoke", timed, label_of)
    replace(module.SignatureRunner, "__call__", timed, lambda runner: label_of(getattr(runner, "_interpreter", None)))


def patch_compiled_model(module: Any) -> None:
    def note(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        name_model(model, [*args[1:2], kwargs.get("model_path"), kwargs.get("model_data")])

    for name in ("from_file", "from_buffer"):
        replace(module.CompiledModel, name, followed, note)
    for name in ("run_by_name", "run_by_index"):
        replace(module.CompiledModel, name, timed, label_of)


def patch_onnx_runtime(module: Any) -> None:
    patch_constructor(module.InferenceSession, "path_or_bytes")
    for name in ("run", "run_with_iobinding", "run_with_ort_values"):
        replace(module.InferenceSession, name, timed, label_of)
    replace(module.InferenceSession, "__init__", followed, note_providers)
    replace(module.InferenceSession, "run_async", timed_to_callback, label_of)


def patch_dlr(module: Any) -> None:
    patch_constructor(module.DLRModel, "model_path")
    replace(module.DLRModel, "run", timed, label_of)


PATCHES = {
    "tflite_runtime.interpreter": patch_interpreter,
    "ai_edge_litert.interpreter": patch_interpreter,
    "tensorflow.lite.python.interpreter": patch_interpreter,
    "ai_edge_litert.compiled_model": patch_compiled_model,
    "onnxruntime": patch_onnx_runtime,
    "dlr.api": patch_dlr,
}
