"""The entry of npuscope's hook. Python runs it at start-up, because the agent puts this folder first on PYTHONPATH."""

import os
import sys


def start_tracing() -> None:
    try:
        import _npuscope_start  # noqa: F401
    except Exception:
        # The application may start any Python, also one too old for the hook, and that must run as usual.
        return


def run_shadowed() -> None:
    """Imports the sitecustomize that Python would have found without this folder."""
    folder = os.path.dirname(os.path.abspath(__file__))
    places = [(index, entry) for index, entry in enumerate(sys.path) if os.path.abspath(entry) == folder]
    for index, _ in reversed(places):
        del sys.path[index]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)
        for index, entry in places:
            sys.path.insert(index, entry)


if os.environ.get("NPUSCOPE_TRACE"):
    start_tracing()
run_shadowed()
