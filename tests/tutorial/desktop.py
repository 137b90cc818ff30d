"""A desktop of the test's own: an X server, the buses that a screen reader needs, and an empty home."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

WIDTH, HEIGHT = 1280, 720
PATIENCE_S = 180
# It names no folder of services, so the bus starts nothing of the real desktop's.
BUS_CONFIGURATION = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


@contextlib.contextmanager
def started(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Ends the process afterwards, with all that it has started."""
    with subprocess.Popen(command, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def first_line(process: subprocess.Popen[str]) -> str:
    line = process.stdout.readline().strip() if process.stdout else ""
    if not line:
        raise RuntimeError(f"{process.args} did not start")
    return line


@contextlib.contextmanager
def private_desktop(folder: Path) -> Iterator[None]:
    """Makes this process's environment that of a new user, whose empty home is `folder`/home."""
    for name in ("home", "run"):
        (folder / name).mkdir(mode=0o700)
    (folder / "bus.conf").write_text(BUS_CONFIGURATION.format(folder=folder / "run"))
    kept = {name: value for name, value in os.environ.items() if name == "PATH" or name.endswith("SAN_OPTIONS")}
    os.environ.clear()
    os.environ.update(
        kept,
        HOME=str(folder / "home"),
        XDG_RUNTIME_DIR=str(folder / "run"),
        LANG="C.UTF-8",
        GSETTINGS_BACKEND="memory",
        QT_QPA_PLATFORM="xcb",
        QT_LINUX_ACCESSIBILITY_ALWAYS_ON="1",
    )
    with contextlib.ExitStack() as stack:
        screen = ("-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-dpi", "96")
        xvfb = started("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen, stdout=subprocess.PIPE)
        os.environ["DISPLAY"] = ":" + first_line(stack.enter_context(xvfb))
        bus = started("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address", stdout=subprocess.PIPE)
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = first_line(stack.enter_context(bus))
        stack.enter_context(
            started("/usr/libexec/at-spi-bus-launcher", "--launch-immediately", stdout=subprocess.DEVNULL)
        )
        subprocess.run(["gdbus", "wait", "--session", "--timeout", str(PATIENCE_S), "org.a11y.Bus"], check=True)
        yield
