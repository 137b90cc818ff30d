"""Finds the application's function at which frames start, in each module's code as it is about to run."""

from __future__ import annotations

import os
import sys

import _npuscope_audit
import npuscope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

IS_FUNCTION = 0x1  # CO_OPTIMIZED, which the body of a class or module lacks.
MONITORING_TOOLS = (4, 3)  # The numbers that Python reserves for no kind of tool.
OWN_FOLDERS = (os.path.dirname(os.__file__) + "/", os.path.dirname(__file__) + "/", "<frozen ")


def find(parent: CodeType, path: list[str], wanted: list[str], is_local: bool) -> Iterator[tuple[CodeType, bool]]:
    """The matching functions, each with whether it is defined within another function."""
    for code in parent.co_consts:
        if isinstance(code, type(parent)):
            names = [*path, code.co_name]
            is_function = bool(code.co_flags & IS_FUNCTION)
            if is_function and names[-len(wanted) :] == wanted:
                yield code, is_local
            yield from find(code, names, wanted, is_local or is_function)


def may_hold(file: str, wanted: list[str]) -> bool:
    """A plain name such as `run` is in many libraries, so an installed package's function needs a qualified one."""
    if "/site-packages/" in file or "/dist-packages/" in file:
        return len(wanted) > 1
    return not file.startswith(OWN_FOLDERS)


def monitor(code: CodeType, monitoring: Any) -> None:
    """From Python 3.12 on, one function can be watched at no cost to the others."""
    tool = next(each for each in MONITORING_TOOLS if monitoring.get_tool(each) in (None, "npuscope"))
    if monitoring.get_tool(tool) is None:
        monitoring.use_tool_id(tool, "npuscope")
        monitoring.register_callback(tool, monitoring.events.PY_START, lambda *_: npuscope.frame())
    monitoring.set_local_events(tool, code, monitoring.events.PY_START)


def search(module: CodeType, wanted: list[str]) -> None:
    if not may_hold(module.co_filename, wanted):
        return
    path = [part for part in os.path.splitext(module.co_filename)[0].split("/") if part != "__init__"]
    for code, is_local in find(module, path, wanted, is_local=False):
        if monitoring := getattr(sys, "monitoring", None):
            monitor(code, monitoring)
        else:
            import _npuscope_trampoline

            _npuscope_trampoline.watch(code, is_local)


def watch(name: str) -> None:
    wanted = [part for part in name.split(".") if part not in ("__main__", "<locals>")]
    _npuscope_audit.listen("exec", lambda module: search(module, wanted))
