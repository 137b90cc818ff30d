"""Tells a camera from a file, and finds out why one gives no pictures."""

from __future__ import annotations

import os

import npuscope
from _npuscope_wrap import quietly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INDEXES_PER_BACKEND = 100  # OpenCV lets a program add a backend's number, such as 200, to a camera's index.
LIVE_ELEMENTS = (
    "v4l2src",
    "camerasrc",
    "camsrc",
    "autovideosrc",
    "pipewiresrc",
    "rtspsrc",
    "rtmpsrc",
    "udpsrc",
    "srtsrc",
    "tcpclientsrc",
    "tcpserversrc",
    "souphttpsrc",
    "ximagesrc",
)
LIVE_SETTINGS = ("is-live=true", "is-live=1", "is-live=yes")


class Source:
    """What the application gave to cv2.VideoCapture."""

    def __init__(self, given: Any) -> None:
        if isinstance(given, (str, bytes, os.PathLike)):
            text = os.fsdecode(given)
        elif hasattr(given, "__index__"):
            text = f"/dev/video{max(int(given), 0) % INDEXES_PER_BACKEND}"
        else:
            text = "stream"
        is_pipeline = "!" in text and " " in text and not os.path.exists(text)
        words = text.replace("!", " ").split() if is_pipeline else [text]
        self.device = pipeline_device(words) if is_pipeline else text if text.startswith("/dev/") else None
        self.is_camera = bool(self.device) or any(is_stream(word) or (is_pipeline and is_live(word)) for word in words)
        self.name = " ".join(map(without_password, text.split(" ")))
        short_name = self.device or (words[0] if is_pipeline and words else self.name)
        self.short_name = npuscope.field((short_name if self.is_camera else os.path.basename(short_name)) or "unknown")

    def fault(self, is_open: bool) -> tuple[str, str]:
        """The key and text of a message."""
        if not self.is_camera:
            return "file-unreadable", self.name
        if self.device:
            root = os.environ.get("NPUSCOPE_SYSROOT", "").rstrip("/")
            if not os.path.exists(root + self.device):
                return "camera-missing", self.device
            if holder := quietly(find_holder, root, self.device, os.getpid() if is_open else None):
                return "camera-busy", f"{self.device} {holder}"
        return "camera-unusable", self.name


def is_stream(word: str) -> bool:
    return "://" in word and "file://" not in word


def is_live(word: str) -> bool:
    return word.endswith(LIVE_ELEMENTS) or word.lower() in LIVE_SETTINGS


def pipeline_device(words: list[str]) -> str | None:
    if not any(word.endswith("v4l2src") for word in words):
        return None
    devices = (word.partition("=")[2].strip("\"'") for word in words if word.startswith("device="))
    return next(devices, "/dev/video0")


def without_password(word: str) -> str:
    """A trace is saved and shared, and a network camera's address often holds its login."""
    if word.startswith("user-pw="):
        return "user-pw=..."
    scheme, separator, rest = word.partition("://")
    return scheme + separator + rest.rpartition("@")[2] if is_stream(word) else word


def find_holder(root: str, device: str, ignored_pid: int | None) -> str | None:
    paths = {device, root + device, os.path.realpath(root + device)}
    for pid in os.listdir(f"{root}/proc"):
        if not pid.isdigit() or int(pid) == ignored_pid:
            continue
        folder = f"{root}/proc/{pid}"
        descriptors = quietly(os.listdir, f"{folder}/fd") or []
        if any(quietly(os.readlink, f"{folder}/fd/{each}") in paths for each in descriptors):
            return f"{quietly(process_name, folder) or 'unknown'} (process {pid})"
    return None


def process_name(folder: str) -> str:
    with open(f"{folder}/comm", encoding="utf-8", errors="replace") as file:
        return file.read().strip()
