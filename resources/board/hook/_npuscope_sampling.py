"""Tells the agent's sampler which code is the application's own, and the line of each of its instructions.

The sampler skips frames of any other code, which gives a library's time to the application's line that called it.
"""

from __future__ import annotations

import os
import sys

import _npuscope_audit
import _npuscope_layout
import npuscope
from _npuscope_wrap import quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

IS_FUNCTION = 0x1  # CO_OPTIMIZED, which the body of a class or module lacks.
MAX_CODE_OBJECTS = 50_000
LIBRARY_FOLDERS = (os.path.dirname(os.__file__) + "/", os.path.dirname(os.path.abspath(__file__)) + "/")
PACKAGE_FOLDERS = ("/site-packages/", "/dist-packages/")


def line_starts(code: CodeType) -> list[tuple[int, int]]:
    if hasattr(code, "co_lines"):
        starts = [(offset, line) for offset, _, line in code.co_lines() if line]
    else:
        import dis

        starts = [(offset, line) for offset, line in dis.findlinestarts(code) if line]
    return [start for index, start in enumerate(starts) if index == 0 or start[1] != starts[index - 1][1]]


def children(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, type(code))]


def functions(code: CodeType, name: str, prefix: str = "") -> Iterator[tuple[str, list[CodeType]]]:
    """Each name with its code. A comprehension, a lambda or a class's body is part of the function that holds it."""
    parts = [(code, prefix)]
    for part, owner in parts:
        for child in children(part):
            if child.co_name.startswith("<"):
                parts.append((child, owner))
            elif child.co_flags & IS_FUNCTION:
                yield from functions(child, owner + child.co_name)
            else:
                parts.append((child, f"{owner}{child.co_name}."))
    yield name, [part for part, _ in parts]


class Announcer:
    """Appends lines to the agent's file. docs/formats.md has their layout."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.layout = b" ".join(b"%d" % number for number in _npuscope_layout.find_layout())
        # By address. The code is kept alive, so that no other takes its address.
        self.known: dict[int, tuple[CodeType, bytes, bytes]] = {}
        self.main_package: tuple[str, ...] = ()

    def write(self, lines: bytes) -> None:
        descriptor = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CLOEXEC)
        try:
            os.write(descriptor, lines)
        finally:
            os.close(descriptor)

    def announce_process(self) -> None:
        self.write(b"P %d %d %b\n" % (os.getpid(), _npuscope_layout.thread_state(), self.layout))
        self.announce(list(self.known.values()))

    def announce(self, entries: list[tuple[CodeType, bytes, bytes]]) -> None:
        self.known.update((id(entry[0]), entry) for entry in entries)
        pid = os.getpid()
        self.write(b"".join(b"%b %d %d %b\n" % (kind, pid, id(code), text) for code, kind, text in entries))

    def is_own(self, file: str) -> bool:
        """An installed package is the application's own only if it is run with `python -m`."""
        if file.startswith("<"):
            return False
        if any(folder in file for folder in PACKAGE_FOLDERS):
            if file.endswith("/__main__.py"):
                self.main_package = (os.path.dirname(file) + "/",)
            return file.startswith(self.main_package)
        return not os.path.abspath(file).startswith(LIBRARY_FOLDERS)

    def note_module(self, module: CodeType) -> None:
        if id(module) in self.known or len(self.known) > MAX_CODE_OBJECTS or not self.is_own(module.co_filename):
            return
        file = npuscope.field(os.path.abspath(module.co_filename))
        entries = []
        for name, parts in functions(module, "<module>"):
            tables = [line_starts(part) or [(0, part.co_firstlineno)] for part in parts]
            first, last = parts[0].co_firstlineno, max(line for table in tables for _, line in table)
            for index, part in enumerate(parts):
                starts = b",".join(b"%d:%d" % start for start in tables[index])
                entries.append((part, b"F", b"%b %d %d %b %b" % (starts, first, last, npuscope.field(name), file)))
        self.announce(entries)


announcer: Announcer | None = None


def note_copy(code: CodeType, copy: CodeType) -> None:
    if announcer and id(code) in announcer.known:
        announcer.announce([(copy, *announcer.known[id(code)][1:])])


def start(wrappers: dict[str, CodeType]) -> None:
    """`wrappers` has the code of the hook's wrappers, by the kind of call that runs inside each."""
    global announcer
    path = os.environ.get("NPUSCOPE_CODE")
    if not path:
        return
    try:
        announcer = Announcer(path)
        announcer.announce_process()
        announcer.announce([(code, b"W", kind.encode()) for kind, code in wrappers.items()])
    except ImportError:
        npuscope.message("not-sampled", f"{sys.executable} has no ctypes module")
    except Exception as error:
        npuscope.message("not-sampled", str(error))
    else:
        _npuscope_audit.listen("exec", announcer.note_module)
        announce_process = announcer.announce_process
        os.register_at_fork(after_in_child=lambda: quietly(announce_process))
