"""Sums small calls per thread and function, and sees that no sum is left unwritten."""

from __future__ import annotations

import atexit
import os
from time import monotonic_ns

import npuscope
from _npuscope_wrap import hide_frame, preceded, replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _npuscope_wrap import Function

LONGEST_SUM_NS = 50_000_000

threads: set[npuscope.Thread] = set()


class ThreadEnd:
    """Lives in a thread's local storage, which Python frees when the thread ends."""

    def __init__(self, thread: npuscope.Thread) -> None:
        self.thread = thread
        threads.add(thread)

    def __del__(self) -> None:
        # Late in Python's shutdown this module's names are gone, and the sums have been written.
        if threads:
            threads.discard(self.thread)
            write_own(self.thread)


def write_own(thread: npuscope.Thread) -> None:
    """A forked child inherits sums that are its parent's to write."""
    if thread.sums and thread.pid == os.getpid():
        thread.write_sums()


def start_sum(thread: npuscope.Thread, label: bytes, start: int, end: int) -> None:
    if thread.is_in_call:
        return
    if end > thread.sums_due:
        thread.write_sums()
    if not thread.sums:
        thread.sums_due = start + LONGEST_SUM_NS
    if thread not in threads:
        vars(npuscope.current)["end"] = ThreadEnd(thread)
    thread.sums[label] = [start, end, end - start, 1]


def summing(function: Function, label: bytes) -> Function:
    current = npuscope.current

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        start = monotonic_ns()
        try:
            result = function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise
        end = monotonic_ns()
        thread = current.thread
        total = thread.sums.get(label)
        if total is None or end > thread.sums_due:
            start_sum(thread, label, start, end)
        else:
            total[1] = end
            total[2] += end - start
            total[3] += 1
        return result

    return wrapper


# A sum has no time for each call, so the sampler tells the kinds apart by the wrapper's code.
SUMMED_CODE = {kind: summing(print, b"").__code__.replace() for kind in ("drawing", "preprocessing")}


def summed(function: Function, kind: str, name: str) -> Function:
    wrapper = summing(function, f"{kind} {name}".encode())
    wrapper.__code__ = SUMMED_CODE[kind]
    return wrapper


def write_all() -> None:
    for thread in list(threads):
        write_own(thread)
    if npuscope.output:
        npuscope.output.write(b"")


def write_at_exit() -> None:
    atexit.register(write_all)
    # The children of `multiprocessing` leave this way.
    replace(os, "_exit", preceded, write_all)
