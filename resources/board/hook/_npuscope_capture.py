"""Follows each cv2.VideoCapture: what it reads from, how long it waits, and whether it works."""

from __future__ import annotations

import npuscope
from _npuscope_source import Source
from _npuscope_wrap import followed, replace, timed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CAP_PROP_FPS = 5
MAX_FPS = 10_000  # Streams without a rate give their clock's 90 000.

# By id: a VideoCapture takes neither attributes nor weak references.
sources: dict[int, Source] = {}
unread: set[int] = set()


def labeller(method: str) -> Callable[[Any], bytes]:
    prefix = f"capture {method} ".encode()

    def label(capture: Any) -> bytes:
        source = sources.get(id(capture))
        return prefix + (source.short_name if source else b"unknown")

    return label


def note_read(result: Any, args: tuple[Any, ...], _kwargs: dict[str, Any]) -> None:
    """Only the first read tells of a fault: a later one fails at the end of every file."""
    if unread and (key := id(args[0])) in unread:
        unread.discard(key)
        if not (result[0] if isinstance(result, tuple) else result):
            npuscope.message(*sources[key].fault(is_open=True))


def forget(_result: Any, args: tuple[Any, ...], _kwargs: dict[str, Any]) -> None:
    unread.discard(id(args[0]))
    sources.pop(id(args[0]), None)


def patch(video_capture: Any) -> None:
    def note_open(result: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        forget(result, args, kwargs)
        capture = args[0]
        given = args[1] if len(args) > 1 else kwargs.get("index", kwargs.get("filename", kwargs.get("source")))
        if given is None:
            return
        source = sources[id(capture)] = Source(given)
        # Called through the class, so that no override of the application's runs.
        if not video_capture.isOpened(capture):
            npuscope.message(*source.fault(is_open=False))
            return
        unread.add(id(capture))
        fps = video_capture.get(capture, CAP_PROP_FPS)
        kind = "camera" if source.is_camera else "file"
        npuscope.message("source", f"{kind} {fps if 0 < fps < MAX_FPS else 0:g} {source.name}")

    for name in ("__init__", "open"):
        replace(video_capture, name, followed, note_open)
    replace(video_capture, "release", followed, forget)
    for name in ("read", "grab", "retrieve"):
        replace(video_capture, name, timed, labeller(name))
    for name in ("read", "grab"):
        replace(video_capture, name, followed, note_read)
