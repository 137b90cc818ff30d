"""Times ONNX Runtime's `run_async`, from the request to its callback."""

from __future__ import annotations

import _thread
import time

import npuscope
from _npuscope_wrap import hide_frame, quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _npuscope_wrap import Function

# A thread that used less of the inference's time than this was waiting for it.
BUSY_SHARE = 0.25
# Above every id that Linux gives to a thread.
FIRST_LANE_ID = 1 << 30

lock = _thread.allocate_lock()
# When the last inference ended on each thread that waited for one, and in each lane.
waited_until: dict[int, int] = {}
lanes: list[int] = []


def free_lane(start: int, end: int) -> int:
    """A lane is shown as a thread, and its inferences do not overlap."""
    lane = next((index for index, until in enumerate(lanes) if until <= start), len(lanes))
    lanes[lane : lane + 1] = [end]
    return lane


class Inference:
    """It is a call of the requesting thread if that waits for it. Otherwise only the request is."""

    def __init__(self, label: bytes) -> None:
        self.label, self.thread = label, npuscope.current.thread
        self.clock = time.pthread_getcpuclockid(_thread.get_ident())
        self.thread.write_sums()
        self.processor_time = time.clock_gettime_ns(self.clock)
        self.start = self.requested = time.monotonic_ns()

    def was_awaited(self, end: int) -> bool:
        processor_time = quietly(time.clock_gettime_ns, self.clock)
        if processor_time is None or self.thread.last_begin > self.start:
            return False
        is_idle = processor_time - self.processor_time - (self.requested - self.start) < BUSY_SHARE * (end - self.start)
        return bool(is_idle) and waited_until.get(self.thread.tid, 0) <= self.start

    def line(self, ids: bytes, end: int) -> bytes:
        return b"C %b %d %d %d 1 %b\n" % (ids, self.start, end, end - self.start, self.label)

    def finish(self) -> None:
        end = time.monotonic_ns()
        with lock:
            if self.was_awaited(end):
                waited_until[self.thread.tid] = end
                self.thread.write(self.line(self.thread.ids, end))
                return
            lane = free_lane(self.start, end)
        ids = b"%d %d" % (self.thread.pid, FIRST_LANE_ID + lane)
        name = b"T %b run_async %d\n" % (ids, lane + 1)
        self.thread.write(self.line(self.thread.ids, self.requested) + name + self.line(ids, end))


def timed_to_callback(function: Function, label_of: Callable[[Any], bytes]) -> Function:
    def wrapper(self: Any, output_names: Any, input_feed: Any, callback: Any, *args: Any, **kwargs: Any) -> Any:
        inference = quietly(Inference, label_of(self))

        def finish(*results: Any) -> Any:
            quietly(inference.finish)
            return callback(*results)

        try:
            result = function(self, output_names, input_feed, finish if inference else callback, *args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise
        if inference:
            inference.requested = time.monotonic_ns()
        return result

    return wrapper
