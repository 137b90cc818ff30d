"""Names a program's frames and stages for npuscope. Copy this file next to the program.

    npuscope.frame()                        # a frame starts here
    with npuscope.stage("tracking"): ...    # or @npuscope.stage("tracking") on a function
    with npuscope.model("net.tflite"): ...  # a model call that npuscope does not see by itself

The marks do nothing unless npuscope started the program. Its hook for Python writes through this module too.
"""

from __future__ import annotations

import _thread
import atexit
import os
import sys
from time import monotonic_ns

# The hook loads this module before the application starts, and `typing` is slow to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ParamSpec, TypeVar

    Arguments = ParamSpec("Arguments")
    Result = TypeVar("Result")

__all__ = ["frame", "model", "stage"]

PIPE_BUF = 4096  # A write up to this size is never mixed with another process's.
MAX_TEXT_BYTES = 1000
CONTROL_TO_SPACE = dict.fromkeys([*range(32), *range(127, 160)], " ")


def field(text: str) -> bytes:
    """`text` as the last field of a line."""
    if not text.isprintable():
        text = text.translate(CONTROL_TO_SPACE)
    data = text.encode(errors="replace")
    return data if len(data) <= MAX_TEXT_BYTES else data[:MAX_TEXT_BYTES].decode(errors="ignore").encode()


class Output:
    """The trace. It never blocks: lines that do not fit are counted, and the count goes with the next that do."""

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        self.dropped = 0
        self.open()

    def open(self) -> None:
        # A FIFO that its writer has open for reading too cannot raise SIGPIPE.
        self.descriptor = os.open(self.path, os.O_RDWR | os.O_NONBLOCK | os.O_APPEND | os.O_CLOEXEC)
        self.status = os.fstat(self.descriptor)

    def is_open(self) -> bool:
        """A program may close all its descriptors, and get the same number for a file of its own."""
        try:
            status = os.fstat(self.descriptor)
        except OSError:
            return False
        return status.st_ino == self.status.st_ino and status.st_dev == self.status.st_dev

    def write(self, lines: bytes) -> bool:
        dropped, self.dropped = self.dropped, 0
        notice = b"M %d dropped %d\n" % (os.getpid(), dropped) if dropped else b""
        try:
            if not self.is_open():
                self.open()
            while lines or notice:
                end = lines.rfind(b"\n", 0, PIPE_BUF - len(notice)) + 1
                os.write(self.descriptor, notice + lines[:end])
                lines, notice, dropped = lines[end:], b"", 0
        except OSError as error:
            if error.errno is None:  # From the program's own signal handler, such as a TimeoutError.
                raise
            self.dropped += dropped + lines.count(b"\n")
            return False
        return True


class Thread:
    """One thread's calls. A label is a call's kind and name, as the trace has them."""

    def __init__(self) -> None:
        self.pid, self.tid = os.getpid(), _thread.get_native_id()
        self.ids = b"%d %d" % (self.pid, self.tid)
        # Taken now, since `threading` forgets a thread before its last sums are written.
        self.name = field(self.find_name())
        # The first start, last end, busy time and count of small calls, by label. The hook adds to them.
        self.sums: dict[bytes, list[int]] = {}
        self.sums_due = 0
        # Only a stage may contain other calls, so nothing is recorded while this is set.
        self.is_in_call = False
        self.last_begin = 0

    def write(self, lines: bytes) -> None:
        if output is None:
            return
        if self.tid in named_threads:
            output.write(lines)
        elif output.write(b"T %b %b\n%b" % (self.ids, self.name, lines)):
            named_threads.add(self.tid)

    def find_name(self) -> str:
        """`threading.current_thread` would register a thread that C code started."""
        for thread in list(getattr(sys.modules.get("threading"), "_active", {}).values()):
            if thread.native_id == self.tid:
                return str(thread.name) or "Thread"
        return "MainThread" if self.tid == self.pid else f"Thread {self.tid}"

    def write_sums(self) -> None:
        if self.sums and not self.is_in_call:
            sums, self.sums = self.sums, {}
            lines = [
                b"C %b %d %d %d %d %b\n" % (self.ids, start, end, busy, count, label)
                for label, (start, end, busy, count) in list(sums.items())
            ]
            self.write(b"".join(lines))

    def begin(self, is_stage: bool = False) -> int | None:
        """The start time of a call, for `end`. None within another call."""
        if self.is_in_call:
            return None
        self.write_sums()
        self.is_in_call = not is_stage
        self.last_begin = monotonic_ns()
        return self.last_begin

    def end(self, start: int | None, label: bytes) -> None:
        end = monotonic_ns()
        if start is None:
            return
        if self.is_in_call:
            self.sums, self.is_in_call = {}, False
        self.write_sums()
        self.write(b"C %b %d %d %d 1 %b\n" % (self.ids, start, end, end - start, label))


class Current(_thread._local):
    def __init__(self) -> None:
        self.thread = Thread()


def open_output() -> Output | None:
    path = os.environ.get("NPUSCOPE_TRACE")
    try:
        return Output(path) if path else None
    except OSError:
        return None


def start_child() -> None:
    current.thread = Thread()
    named_threads.clear()
    if output:
        output.dropped = 0


def message(key: str, text: str) -> None:
    if output:
        output.write(b"M %d %b %b\n" % (os.getpid(), key.encode(), field(text)))


def frame() -> None:
    """A new frame starts now."""
    if output:
        thread = current.thread
        thread.write_sums()
        now = monotonic_ns()
        thread.write(b"C %b %d %d 0 1 frame frame\n" % (thread.ids, now, now))


class Span:
    """A context manager and a decorator. One object may be in use on several threads, and within itself."""

    def __init__(self, kind: str, name: str) -> None:
        self.is_stage = kind == "stage"
        self.label = field(f"{kind} {name or 'unnamed'}") if output else b""
        self.starts: dict[int, list[int | None]] = {}

    def __enter__(self) -> None:
        if output:
            self.starts.setdefault(_thread.get_ident(), []).append(current.thread.begin(self.is_stage))

    def __exit__(self, *_exception: object) -> None:
        if output and (starts := self.starts.get(_thread.get_ident())):
            current.thread.end(starts.pop(), self.label)

    def __call__(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        if not output:
            return function
        import functools

        @functools.wraps(function)
        def marked(*args: Any, **kwargs: Any) -> Result:
            with self:
                return function(*args, **kwargs)

        return marked


def stage(name: str) -> Span:
    """A named part of the frame. Stages may contain stages and model calls."""
    return Span("stage", name) if output else NO_SPAN


def model(path: str | os.PathLike[str]) -> Span:
    """One call of the model in this file."""
    return Span("model", os.path.abspath(path)) if output else NO_SPAN


output = open_output()
named_threads: set[int] = set()
current = Current()
NO_SPAN = Span("stage", "")
if output:
    os.register_at_fork(after_in_child=start_child)
    atexit.register(output.write, b"")
