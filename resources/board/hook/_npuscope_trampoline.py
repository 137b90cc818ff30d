"""Starts a frame at each call of a function, up to Python 3.11.

A profiler waits until the function exists, gives it code that marks the frame and calls the original, and switches
itself off. It stays on for a generator or coroutine, whose kind that code would change, and for a function that is
defined anew at each call of another.
"""

from __future__ import annotations

import gc
import sys
import threading
from types import CodeType, FrameType, FunctionType

import _npuscope_sampling
import npuscope
from _npuscope_wrap import hide_frame, quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

IS_RESUMABLE = 0x20 | 0x80 | 0x200  # CO_GENERATOR, CO_COROUTINE and CO_ASYNC_GENERATOR.
RESUME = 151  # Python 3.11's opcode, whose argument is 0 at a function's start.

# A function's new code must have as many free variables as its old, and finds its globals in the application.
TRAMPOLINE = """
def outer({cells}):
    def trampoline(*args, **kwargs):
        {declaration}
        mark, original, hide_frame = "parts"
        mark()
        try:
            return original(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise
    return trampoline
"""

waiting: list[CodeType] = []
profiled: list[CodeType] = []
names: set[str] = set()


def redirect(function: FunctionType) -> None:
    code = function.__code__
    # A copy of the code, so that the profiler does not count the call again.
    original = FunctionType(code.replace(), function.__globals__, None, function.__defaults__, function.__closure__)
    _npuscope_sampling.note_copy(code, original.__code__)
    original.__kwdefaults__, original.__qualname__ = function.__kwdefaults__, function.__qualname__
    original.__annotations__ = function.__annotations__
    cells = [f"cell{index}" for index in range(len(code.co_freevars))]
    declaration = f"nonlocal {', '.join(cells)}" if cells else "pass"
    scope: dict[str, Any] = {}
    exec(compile(TRAMPOLINE.format(cells=", ".join(cells), declaration=declaration), __file__, "exec"), scope)
    template = scope["outer"](*cells).__code__
    parts = (npuscope.frame, original, hide_frame)
    constants = tuple(parts if constant == "parts" else constant for constant in template.co_consts)
    function.__code__ = template.replace(co_consts=constants, co_name=code.co_name)
    # For inspect.signature.
    vars(function).setdefault("__wrapped__", original)


def redirect_defined() -> None:
    for function in gc.get_referrers(*waiting):
        if isinstance(function, FunctionType) and is_among(code := function.__code__, waiting):
            waiting[:] = [each for each in waiting if each is not code]
            redirect(function)


def is_among(code: CodeType, codes: list[CodeType]) -> bool:
    return any(code is each for each in codes)


def is_start(frame: FrameType) -> bool:
    """A generator's every step is a call to a profiler."""
    place = frame.f_lasti
    return place < 0 or tuple(frame.f_code.co_code[place : place + 2]) == (RESUME, 0)


def new_threads_profiler() -> object:
    """`threading.getprofile` came only with Python 3.10."""
    return vars(threading)["_profile_hook"]


class Profiler:
    def __init__(self) -> None:
        self.calls = 0
        self.next_search = 1 << 12

    def __call__(self, frame: FrameType, event: str, _argument: object) -> None:
        if event != "call":
            return
        self.calls += 1
        code = frame.f_code
        is_wanted = code.co_name in names and is_among(code, waiting + profiled) and is_start(frame)
        # A function that is never called must not keep the profiler on. Searching is slow, so it gets rarer.
        if waiting and (is_wanted or self.calls > self.next_search):
            self.next_search = 2 * self.calls + (1 << 12)
            quietly(redirect_defined)
        if is_wanted:
            npuscope.frame()
        if not waiting and not profiled:
            sys.setprofile(None)
            if new_threads_profiler() is self:
                threading.setprofile(None)


profiler = Profiler()


def watch(code: CodeType, is_local: bool) -> None:
    (profiled if is_local or code.co_flags & IS_RESUMABLE else waiting).append(code)
    names.add(code.co_name)
    if sys.getprofile() is None:
        sys.setprofile(profiler)
    if new_threads_profiler() is None:
        threading.setprofile(profiler)
