"""Sorts OpenCV's functions into capture, preprocessing, drawing and display, and times them."""

from __future__ import annotations

import _npuscope_capture
import npuscope
from _npuscope_sums import summed
from _npuscope_wrap import hide_frame, preceded, quietly, replace, timed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _npuscope_wrap import Function

DISPLAY = ("imshow", "waitKey", "waitKeyEx", "pollKey", "imwrite", "imencode")
DRAWING_PREFIXES = ("draw", "fill", "ellipse")
DRAWING = (
    "addText",
    "addWeighted",
    "applyColorMap",
    "arrowedLine",
    "circle",
    "getTextSize",
    "line",
    "polylines",
    "putText",
    "rectangle",
)
# Settings, queries, factories and windows are no work on a picture, and some of them call back into Python.
UNTIMED_PREFIXES = (
    "_",
    "CV_",
    "create",
    "current",
    "destroy",
    "display",
    "empty_",
    "get",
    "have",
    "read",
    "redirect",
    "select",
    "set",
    "use",
)
UNTIMED_PARTS = ("Window", "_create", "Video", "Layer", "UMat")
ASSERTION_FAILED = -215


def summed_kind(name: str) -> str | None:
    if name in DRAWING or name.startswith(DRAWING_PREFIXES):
        return "drawing"
    if name != "getRectSubPix" and (name.startswith(UNTIMED_PREFIXES) or any(part in name for part in UNTIMED_PARTS)):
        return None
    return "preprocessing"


def patch_functions(module: Any, prefix: str) -> None:
    for name, function in list(vars(module).items()):
        if not isinstance(function, type(len)):
            continue
        if name == "imread":
            replace(module, name, timed, b"capture imread")
        elif name in DISPLAY:
            replace(module, name, timed, f"display {prefix}.{name}".encode())
        elif kind := summed_kind(name):
            replace(module, name, summed, kind, f"{prefix}.{name}")


def reporting_no_display(function: Function, opencv_error: type[Exception], reported: set[str]) -> Function:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            hide_frame(error)
            if isinstance(error, opencv_error):
                text = str(error).strip()
                # A failed assertion or a bad argument is about the picture.
                if text not in reported and f"({ASSERTION_FAILED}:" not in text and "Bad argument" not in text:
                    reported.add(text)
                    npuscope.message("no-display", text)
            raise

    return wrapper


def start_frames_at(cv2: Any, qualified_name: str) -> None:
    _, *owners, name = qualified_name.split(".")
    owner = cv2
    for part in owners:
        owner = getattr(owner, part)
    if not isinstance(getattr(owner, name), type):
        replace(owner, name, preceded, npuscope.frame)


def patch(cv2: Any, frame_at: str) -> None:
    patch_functions(cv2, "cv2")
    if hasattr(cv2, "dnn"):
        patch_functions(cv2.dnn, "cv2.dnn")
    for name in ("imshow", "namedWindow"):
        replace(cv2, name, reporting_no_display, getattr(cv2, "error", Exception), set())
    if hasattr(cv2, "VideoCapture"):
        quietly(_npuscope_capture.patch, cv2.VideoCapture)
    if hasattr(cv2, "VideoWriter"):
        quietly(replace, cv2.VideoWriter, "write", timed, b"display cv2.VideoWriter.write")
    if frame_at:
        start_frames_at(cv2, frame_at)
