"""Times the wait for an appsink's samples as capture, in programs that use GStreamer through PyGObject."""

from __future__ import annotations

import sys
from _thread import get_ident
from time import monotonic_ns

import npuscope
from _npuscope_sums import start_sum
from _npuscope_wrap import followed, hide_frame, quietly, replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _npuscope_wrap import Function

PULL_SIGNALS = ("pull-sample", "pull_sample", "try-pull-sample", "try_pull_sample")
NEW_SAMPLE_SIGNALS = ("new-sample", "new_sample")

described_sinks: set[str] = set()
# Both are by thread. Python forgets a streaming thread's local storage after each callback.
callback_ends: dict[int, int] = {}
in_callback: set[int] = set()


def stated_rate(pad: Any) -> float:
    """0 where the caps give none, or a variable one."""
    fraction = pad.get_current_caps().to_string().partition("framerate=(fraction)")[2].partition(",")[0]
    frames, _, seconds = fraction.partition("/")
    return int(frames) / int(seconds) if frames.isdigit() and seconds.isdigit() else 0


def describe(sink: Any, name: str) -> None:
    pad = sink.get_static_pad("sink")
    query = sys.modules["gi.repository.Gst"].Query.new_latency()
    if pad.peer_query(query):
        kind = "camera" if query.parse_latency()[0] else "file"
        npuscope.message("source", f"{kind} {quietly(stated_rate, pad) or 0:g} {name}")


def note_sample(sink: Any, how: str, start: int) -> None:
    name = sink.get_name()
    npuscope.current.thread.end(start, npuscope.field(f"capture {how} {name}"))
    if name not in described_sinks:
        described_sinks.add(name)
        describe(sink, name)


def note_no_sample(sink: Any, start: int) -> None:
    """Summed, since a program may poll without a pause."""
    end = monotonic_ns()
    thread = npuscope.current.thread
    label = npuscope.field(f"capture no-sample {sink.get_name()}")
    total = thread.sums.get(label)
    if total is None or end > thread.sums_due:
        start_sum(thread, label, start, end)
    else:
        total[1:] = end, total[2] + end - start, total[3] + 1


def timed_pull(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """A function of its own, by whose code the sampler tells a wait that is summed."""
    start = monotonic_ns()
    try:
        sample = function(*args, **kwargs)
    except BaseException as error:
        hide_frame(error)
        raise
    if sample is None:
        quietly(note_no_sample, args[0], start)
    else:
        quietly(note_sample, args[0], "pull-sample", start)
    return sample


def pulling(function: Function, is_emit: bool) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        is_pull = not is_emit or (len(args) > 1 and isinstance(args[1], str) and args[1] in PULL_SIGNALS)
        # In a callback the sample is there already, and its wait has been written.
        is_timed = is_pull and get_ident() not in in_callback and not npuscope.current.thread.is_in_call
        try:
            return timed_pull(function, args, kwargs) if is_timed else function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise

    return wrapper


class SampleHandler:
    """Stands in for a handler of `new-sample`. The time since the thread's last such callback is its wait."""

    def __init__(self, handler: Function) -> None:
        self.handler = handler

    def __eq__(self, other: object) -> bool:
        """For `disconnect_by_func` and `handler_block_by_func`."""
        return bool(self.handler == other)

    def __hash__(self) -> int:
        return hash(self.handler)

    def __call__(self, sink: Any, *args: Any) -> Any:
        thread = get_ident()
        # A callback that feeds another pipeline may run that one's callback within itself.
        is_outermost = thread not in in_callback
        if is_outermost:
            quietly(note_sample, sink, "new-sample", callback_ends.get(thread) or monotonic_ns())
            in_callback.add(thread)
        try:
            return self.handler(sink, *args)
        except BaseException as error:
            hide_frame(error)
            raise
        finally:
            if is_outermost:
                in_callback.discard(thread)
                callback_ends[thread] = monotonic_ns()


def connecting(function: Function) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if len(args) > 2 and isinstance(args[1], str) and args[1] in NEW_SAMPLE_SIGNALS and callable(args[2]):
            args = (*args[:2], SampleHandler(args[2]), *args[3:])
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            raise

    return wrapper


def patch_gst(module: Any) -> None:
    replace(module.Element, "emit", pulling, True)
    for name in ("connect", "connect_after"):
        replace(module.Element, name, connecting)


def patch_gst_app(module: Any) -> None:
    for name in ("pull_sample", "try_pull_sample"):
        replace(module.AppSink, name, pulling, False)


unpatched = {"gi.repository.Gst": patch_gst, "gi.repository.GstApp": patch_gst_app}


def patch_namespace(overridden: Any, args: tuple[Any, ...], _kwargs: dict[str, Any]) -> None:
    """Patches the introspected classes, from which those of any overrides derive."""
    module = args[0]
    name = module.__name__
    if name not in unpatched:
        return
    # Making a class imports its parent's namespace, which would load this one a second time.
    is_listed = name in sys.modules
    sys.modules.setdefault(name, overridden)
    try:
        unpatched.pop(name)(module)
    finally:
        if not is_listed:
            del sys.modules[name]


def patch(importer: Any) -> None:
    """PyGObject's loader has changed between releases, but each passes a new namespace to this function."""
    replace(importer, "load_overrides", followed, patch_namespace)
