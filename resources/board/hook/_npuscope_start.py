"""Sets the hook up, once, when it is imported."""

import os
import sys

import _npuscope_audit
import _npuscope_frame_at
import _npuscope_gstreamer
import _npuscope_imports
import _npuscope_models
import _npuscope_opencv
import _npuscope_picamera
import _npuscope_sampling
import _npuscope_sums
import _npuscope_wrap
import npuscope


def start() -> None:
    npuscope.message("python", sys.version.split()[0])
    frame_at = os.environ.get("NPUSCOPE_FRAME_AT", "")
    is_opencv = frame_at.startswith("cv2.")
    _npuscope_sums.write_at_exit()
    _npuscope_sampling.start(
        {
            "call": _npuscope_wrap.TIMED_CODE,
            "capture": _npuscope_gstreamer.timed_pull.__code__,
            **_npuscope_sums.SUMMED_CODE,
        }
    )
    _npuscope_audit.listen("open", _npuscope_models.note_opened)
    _npuscope_imports.patch_on_import(
        {
            "cv2": lambda cv2: _npuscope_opencv.patch(cv2, frame_at if is_opencv else ""),
            "gi.importer": _npuscope_gstreamer.patch,
            "picamera2.picamera2": _npuscope_picamera.patch,
            **_npuscope_models.PATCHES,
        }
    )
    if frame_at and not is_opencv:
        _npuscope_frame_at.watch(frame_at)


if npuscope.output:
    start()
