"""Follows docs/tutorial.md in the real window, from first start to a deck, and runs the commands that it quotes.

With NPUSCOPE_SCREENSHOTS=DIR it saves the tutorial's pictures there.
"""

import argparse
import math
import os
import re
import subprocess
import tempfile
from pathlib import Path

from desktop import private_desktop, started
from user import User

SOURCE = Path(__file__).resolve().parents[2]
TUTORIAL = SOURCE / "docs/tutorial.md"
WORKSPACE = ".local/share/npuscope/workspace"
MAIN_WINDOW = "npuscope$"
QUOTED_COMMAND = re.compile(r"```console\n\$ (.+)\n(?:.*\n)*?```")


def number(text: str) -> float:
    return float(text.rstrip("*"))


def look_inside_a_sample(user: User) -> None:
    user.turn_to(MAIN_WINDOW)
    user.click("Try the Samples")
    user.find("Flame chart", "page tab")
    user.wait_until_idle()
    user.click("face_landmarks")
    user.click("Graph")
    user.read(r"^Graph CONV_2D takes .* of the NPU's time for face_landmarks")
    user.take_picture("graph")


def find_the_slow_line(user: User) -> None:
    user.click("Frame")
    user.click("Trace the Example")
    user.find("Trace again", "push button")
    user.wait_until_idle()
    user.read("^Change one thing and trace again")
    user.click("Functions")
    user.press("F9")
    slowest = {row[0] for row in user.rows("Functions table")[:3]}
    assert "decode_boxes" in slowest, slowest
    user.click_row("Functions table", "decode_boxes")

    def timed_lines() -> list[list[str]]:
        rows = user.rows("Source table")
        return [row for row in rows if row[0]] if "def decode_boxes" in rows[0][-1] else []

    heaviest = max(user.wait_for("the source of decode_boxes", timed_lines), key=lambda row: float(row[0]))
    assert "np.clip(offset" in heaviest[-1], heaviest
    user.take_picture("slow-line")


def price_a_change(user: User) -> None:
    user.click("face_landmarks")
    user.click("Improve")
    user.click("Try changes")
    user.click("Try all changes")
    user.find("Variants table", "table")
    user.wait_until_idle()

    def ranking() -> list[list[str]]:
        rows = user.rows("Variants table")
        return rows if any(row[-2:] == ["the application", "identical"] for row in rows) else []

    original, *variants = user.wait_for("a variant with identical outputs", ranking)
    _, time, saving, *_ = next(row for row in variants if row[0].startswith("int8"))
    assert number(saving) > 0, variants
    assert abs(number(original[1]) - number(time) - number(saving)) < 0.02, (original, variants)
    user.take_picture("changes")


def apply_the_fixes(script: Path) -> None:
    """Stands for the user's editor. The code after a comment's colon takes the place of the next line."""
    source, replaced = re.subn(r"# The fix is (?:a table|to decode).*?: (.*)\n.*", r"\1", script.read_text())
    source, removed = re.subn(r" *# The fix is .*: remove the next line.\n.*\n", "", source)
    assert (replaced, removed) == (2, 1)
    script.write_text(source)


def prove_the_gain(user: User) -> tuple[float, float]:
    """Returns the frame times before and after, in ms."""
    user.click("Frame")
    user.find("Open in Editor", "push button")
    apply_the_fixes(Path.home() / WORKSPACE / "face-app/app.py")
    user.click("Trace again")
    user.read("^Tracing…|against the trace before")
    user.wait_until_idle()
    verdict = user.read(r"^([\w ]+): ([\d.]+) → ([\d.]+) ms")
    assert verdict[1] == "Faster" and float(verdict[3]) < float(verdict[2]), verdict[0]
    user.click("Before and after")
    user.read(re.escape(f"{verdict[0]} a frame"))
    user.take_picture("before-after")
    return float(verdict[2]), float(verdict[3])


def make_the_deck(user: User, python: Path, frame_times: tuple[float, float]) -> None:
    deck = Path.home() / "deck.pptx"
    user.press("ctrl+d")
    user.turn_to("^Make a deck$")
    offered = user.items("Slides")
    user.press("Down")
    user.take_picture("deck")
    user.click("Save…")
    user.turn_to("^Save$")
    user.press("ctrl+a")
    user.type(str(deck))
    user.press("Return")
    user.read(re.escape(f"Saved {deck}"))

    facts = subprocess.check_output([python, SOURCE / "tests/support/read_office.py", deck], text=True)
    facts = facts.replace("\N{NO-BREAK SPACE}", " ")
    titles = re.findall(r"^(?:center_)?title (.*)", facts, re.MULTILINE)
    assert "FAULT" not in facts, facts
    assert titles == offered and len(titles) <= 8, (titles, offered)
    rates = re.search(r"rose from ([\d.]+) to ([\d.]+) FPS", " ".join(titles))
    assert rates, titles
    for rate, time in zip(rates.groups(), frame_times, strict=True):
        # Both are rounded as they are shown.
        assert math.isclose(float(rate), 1000 / time, rel_tol=0.02, abs_tol=0.1), (frame_times, titles)
    assert "decode_boxes" in facts, facts


def with_fresh_output(tutorial: str, programs: Path) -> str:
    def run(quote: re.Match[str]) -> str:
        output = subprocess.check_output(
            ["sh", "-c", quote[1]],
            cwd=Path.home() / WORKSPACE,
            env={**os.environ, "PATH": f"{programs}:{os.environ['PATH']}"},
            text=True,
        )
        assert output.strip(), quote[1]
        return f"```console\n$ {quote[1]}\n{output.rstrip()}\n```"

    renewed, count = QUOTED_COMMAND.subn(run, tutorial)
    assert count > 0
    return renewed


def follow_tutorial(programs: Path, tools: Path, pictures: Path | None) -> str:
    """Returns the tutorial's text, with what its commands printed this time."""
    tutorial = TUTORIAL.read_text()
    python = tools / "python/bin/python"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, private_desktop(Path(folder)):
        if not (programs.parent / "CMakeCache.txt").exists():
            # An installed program would download these.
            fetched = Path.home() / ".local/share/npuscope/tools"
            fetched.parent.mkdir(parents=True)
            fetched.symlink_to(tools)
        with started(programs / "npuscope") as program:
            user = User(program, python, pictures)
            look_inside_a_sample(user)
            find_the_slow_line(user)
            price_a_change(user)
            frame_times = prove_the_gain(user)
            make_the_deck(user, python, frame_times)
            user.turn_to(MAIN_WINDOW)
            user.press("ctrl+q")
            assert program.wait(timeout=180) == 0
        unnamed = [name for name in user.clicked if name not in " ".join(tutorial.split())]
        assert not unnamed, f"The tutorial does not mention {unnamed}."
        return with_fresh_output(tutorial, programs)


def parse_arguments(description: str) -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--programs", type=absolute, default=SOURCE / "build/bin", help="a build's or an installed bin")
    parser.add_argument("--tools", type=absolute, default=SOURCE / ".deps", help="what packaging/setup.sh test fetched")
    return parser.parse_args()


if __name__ == "__main__":
    options = parse_arguments(__doc__)
    screenshots = os.environ.get("NPUSCOPE_SCREENSHOTS")
    follow_tutorial(options.programs, options.tools, Path(screenshots).absolute() if screenshots else None)
