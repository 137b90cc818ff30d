"""Finds where this interpreter keeps a thread's stack, so that the agent can read it from outside.

Python's private structures change with every release and build. So no offset is assumed: each is found by looking for a
value that Python also gives through a public interface. Memory is read through /proc, where a bad address is only an
error.
"""

from __future__ import annotations

import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

WORD = 8
STATE_BYTES = 320
FRAME_BYTES = 128
PTHREAD_BYTES = 1024
TAG_BITS = 7  # From Python 3.14 on, the low bits of a frame's code pointer are flags.
INTERPRETER_OFFSET = 16  # A thread state starts with its two neighbours in the list of threads, then its interpreter.
DIRECT = -1


class UnknownLayoutError(Exception):
    pass


def call_python_api(name: str) -> int:
    import ctypes

    return int(ctypes.PYFUNCTYPE(ctypes.c_void_p)((name, ctypes.pythonapi))())


def thread_state() -> int:
    return call_python_api("PyThreadState_Get")


def numbers(memory: int, address: int, length: int, size: int = WORD) -> dict[int, int]:
    """By their offsets; none where the address is bad."""
    try:
        data = os.pread(memory, length, address)
    except (OSError, OverflowError):
        return {}
    return {at: int.from_bytes(data[at : at + size], sys.byteorder) for at in range(0, len(data), size)}


def offsets_of(value: int, found: dict[int, int], ignored_bits: int = 0) -> list[int]:
    return [offset for offset, number in found.items() if number & ~ignored_bits == value]


def instruction_fields(memory: int, frame: int, code: int, position: int) -> Iterator[tuple[int, int, int]]:
    """Offset, base and scale. Up to Python 3.10 the field is an index; later it points `base` bytes into the code."""
    base = type(thread_state.__code__).__basicsize__
    for offset in offsets_of(code + base + position, numbers(memory, frame, FRAME_BYTES)):
        yield offset, base, 1
    for scale in (1, 2):
        for offset in offsets_of(position // scale, numbers(memory, frame, FRAME_BYTES, 4)):
            yield offset, 0, scale


def frame_layouts(memory: int, state: int) -> set[tuple[int, ...]]:
    """All that explain this function's frame and its caller's."""
    # This frame is the current one only until it calls a Python function, so these lines call none.
    pointers = {}
    for offset in range(0, STATE_BYTES, WORD):
        try:
            pointer = pointers[offset, DIRECT] = int.from_bytes(os.pread(memory, WORD, state + offset), sys.byteorder)
            for inner in (0, WORD):
                pointers[offset, inner] = int.from_bytes(os.pread(memory, WORD, pointer + inner), sys.byteorder)
        except (OSError, OverflowError):
            continue

    caller = sys._getframe(1)
    layouts: set[tuple[int, ...]] = set()
    for path, pointer in pointers.items():
        words = numbers(memory, pointer, FRAME_BYTES)
        for code in offsets_of(id(frame_layouts.__code__), words, TAG_BITS):
            for previous, frame in words.items():
                if offsets_of(id(caller.f_code), numbers(memory, frame + code, WORD), TAG_BITS):
                    fields = instruction_fields(memory, frame, id(caller.f_code), caller.f_lasti)
                    layouts.update((*path, previous, code, *field) for field in fields)
    return layouts


def find_layout() -> tuple[int, ...]:
    """The numbers of the agent's `StackLayout`, in its order."""
    state, ident = thread_state(), _thread.get_ident()
    memory = os.open("/proc/self/mem", os.O_RDONLY | os.O_CLOEXEC)
    try:
        # Two calls from different instructions tell the instruction's field from one that matches by chance.
        layouts = frame_layouts(memory, state)
        layouts &= frame_layouts(memory, state)
        words = numbers(memory, state, STATE_BYTES)
        pthread = offsets_of(ident, words)
        native_id = offsets_of(_thread.get_native_id(), numbers(memory, ident, PTHREAD_BYTES, 4))
    finally:
        os.close(memory)
    is_listed = words.get(INTERPRETER_OFFSET) == call_python_api("PyInterpreterState_Main")
    if not (layouts and pthread and native_id and is_listed):
        raise UnknownLayoutError(f"the stacks of this build of Python {sys.version.split()[0]} could not be found")
    return (pthread[0], native_id[0], *min(layouts))
