"""A user at the desktop.

They move X's own pointer and press its keys, through xdotool, and read the window as a screen reader does, through
AT-SPI. So the program under test is the one that ships, and nothing reaches into it.
"""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import gi
from desktop import HEIGHT, PATIENCE_S, WIDTH

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

T = TypeVar("T")
Part = Atspi.Accessible

CONTROLS = ("push button", "check box", "page tab", "list item", "menu item")
GRAB_SCREEN = """import sys
from PIL import ImageGrab
ImageGrab.grab(tuple(map(int, sys.argv[2:]))).save(sys.argv[1], optimize=True)"""


def xdotool(*arguments: object) -> str:
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def has_state(part: Part, state: Atspi.StateType) -> bool:
    return part.get_state_set().contains(state)


def name_of(part: Part) -> str:
    return part.get_name().replace("\N{ZERO WIDTH SPACE}", "").replace("\N{NO-BREAK SPACE}", " ")


def children_of(parent: Part) -> list[Part]:
    children = (parent.get_child_at_index(index) for index in range(parent.get_child_count()))
    return [child for child in children if child is not None]


def shown_parts(parent: Part) -> Iterator[Part]:
    """Leaves out the cells of tables, which are many."""
    for child in children_of(parent):
        if has_state(child, Atspi.StateType.SHOWING):
            yield child
            if child.get_role() != Atspi.Role.TABLE:
                yield from shown_parts(child)


def box_of(part: Part) -> tuple[int, int, int, int]:
    box = part.get_extents(Atspi.CoordType.SCREEN)
    return box.x, box.y, box.width, box.height


class User:
    """Each step waits for what it needs, and raises if that does not come."""

    def __init__(self, program: subprocess.Popen[str], python: Path, pictures: Path | None) -> None:
        """`python` has Pillow, for the pictures."""
        self.clicked: list[str] = []
        self._program = program
        self._python = python
        self._pictures = pictures
        self._window_edges = (0, 0, WIDTH, HEIGHT)
        self._application: Part | None = None
        Atspi.set_timeout(PATIENCE_S * 1000, PATIENCE_S * 1000)
        self._application = self.wait_for("the program", lambda: next(iter(children_of(Atspi.get_desktop(0))), None))
        self._application.set_cache_mask(Atspi.Cache.NONE)

    def wait_for(self, what: str, look: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            if self._program.poll() is not None:
                raise AssertionError(f"The program ended with {self._program.returncode} before {what}.")
            try:
                if found := look():
                    return found
            except GLib.Error:
                # A part went away while it was being read.
                pass
            time.sleep(0.2)
        self.take_picture("failure")
        raise AssertionError(f"Waited in vain for {what}. The window says:\n{self.words()}")

    def words(self) -> str:
        """All that is on show, a part on each line. A chart is there by its title."""
        parts = shown_parts(self._application) if self._application else ()
        return "\n".join(filter(None, (f"{name_of(part)} {part.get_description()}".strip() for part in parts)))

    def read(self, pattern: str) -> re.Match[str]:
        return self.wait_for(pattern, lambda: re.search(pattern, self.words(), re.MULTILINE))

    def find(self, name: str, *roles: str) -> Part:
        def look() -> Part | None:
            parts = shown_parts(self._application)
            return next((part for part in parts if name_of(part) == name and part.get_role_name() in roles), None)

        return self.wait_for(f'"{name}"', look)

    def rows(self, table: str) -> list[list[str]]:
        def look() -> list[list[str]]:
            cells = self.find(table, "table")
            columns = range(cells.get_n_columns())
            return [[name_of(cells.get_accessible_at(row, at)) for at in columns] for row in range(cells.get_n_rows())]

        return self.wait_for(f"the rows of {table}", look)

    def items(self, of_list: str) -> list[str]:
        return self.wait_for(of_list, lambda: [name_of(item) for item in children_of(self.find(of_list, "list"))])

    def click(self, name: str) -> None:
        self.clicked.append(name)
        self._click_part(name, lambda: self.find(name, *CONTROLS))

    def click_row(self, table: str, first_cell: str) -> None:
        def cell() -> Part | None:
            names = [row[0] for row in self.rows(table)]
            if first_cell not in names:
                return None
            return self.find(table, "table").get_accessible_at(names.index(first_cell), 0)

        self._click_part(first_cell, cell)

    def _click_part(self, name: str, locate: Callable[[], Part | None]) -> None:
        def resting_box() -> tuple[int, int, int, int] | None:
            part = locate()
            if part is None or not has_state(part, Atspi.StateType.ENABLED):
                return None
            box = box_of(part)
            time.sleep(0.2)
            return box if box == box_of(part) else None

        x, y, width, height = self.wait_for(f'"{name}" to be enabled', resting_box)
        assert x >= 0 and y >= 0 and x + width <= WIDTH and y + height <= HEIGHT, f'"{name}" is off the screen'
        xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)

    def turn_to(self, title: str) -> None:
        """Gives a window the keyboard, as a window manager would, and checks that its controls can be seen."""

        def x_window() -> str:
            search = ["xdotool", "search", "--onlyvisible", "--name", title]
            return subprocess.run(search, stdout=subprocess.PIPE, text=True).stdout.partition("\n")[0]

        def active_window() -> Part | None:
            named = (part for part in shown_parts(self._application) if re.search(title, name_of(part)))
            return next((part for part in named if has_state(part, Atspi.StateType.ACTIVE)), None)

        xdotool("windowfocus", "--sync", self.wait_for(f"a window called {title}", x_window))
        window = self.wait_for(f"{title} to be active", active_window)
        left, top, width, height = box_of(window)
        self._window_edges = (left, top, left + width, top + height)
        assert width <= WIDTH and height <= HEIGHT, f"{title} is {width} x {height}"
        for part in shown_parts(window):
            if part.get_role_name() in ("push button", "text"):
                x, _, part_width, _ = box_of(part)
                assert x + part_width <= left + width, f'"{name_of(part)}" is cut off in {title}'

    def press(self, *keys: str) -> None:
        xdotool("key", *keys)

    def type(self, text: str) -> None:
        xdotool("type", text)

    def wait_until_idle(self) -> None:
        # Reading the whole window again and again would slow what is being traced.
        stop = self.find("\N{BLACK SQUARE}  Stop", "push button")
        self.wait_for("the work to end", lambda: not has_state(stop, Atspi.StateType.ENABLED))

    def take_picture(self, name: str) -> None:
        if self._pictures is None:
            return
        xdotool("mousemove", WIDTH // 2, 0)
        # Nothing tells when a chart has been laid out and painted.
        time.sleep(1.5)
        self._pictures.mkdir(parents=True, exist_ok=True)
        edges = map(str, self._window_edges)
        subprocess.run([self._python, "-c", GRAB_SCREEN, self._pictures / f"{name}.png", *edges], check=True)
