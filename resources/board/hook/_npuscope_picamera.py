"""Times the waits for a picture from picamera2."""

from __future__ import annotations

import npuscope
from _npuscope_wrap import followed, replace, timed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CAPTURES = ("array", "arrays", "buffer", "buffers", "file", "image", "metadata", "request", "sync_request")


def note_start(_result: None, args: tuple[Any, ...], _kwargs: dict[str, Any]) -> None:
    """The limits are in microseconds, and state a rate only if they leave the sensor no choice."""
    shortest, longest = args[0].camera_config["controls"].get("FrameDurationLimits", (0, 0))
    npuscope.message("source", f"camera {1e6 / shortest if 0 < shortest == longest else 0:g} picamera2")


def patch(module: Any) -> None:
    replace(module.Picamera2, "start", followed, note_start)
    for kind in CAPTURES:
        replace(module.Picamera2, f"capture_{kind}", timed, f"capture capture_{kind} picamera2".encode())
