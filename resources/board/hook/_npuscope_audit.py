"""Passes Python's audit events to the parts of the hook. One function serves all, since every event calls it."""

from __future__ import annotations

import sys

from _npuscope_wrap import quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

listeners: dict[str, list[Callable[[Any], None]]] = {}


def dispatch(event: str, args: tuple[Any, ...]) -> None:
    if event in listeners:
        for listener in listeners[event]:
            quietly(listener, args[0])


def listen(event: str, listener: Callable[[Any], None]) -> None:
    """`listener` gets the event's first argument."""
    if not listeners:
        sys.addaudithook(dispatch)
    listeners.setdefault(event, []).append(listener)
