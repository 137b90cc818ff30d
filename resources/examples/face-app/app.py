"""Finds a face in each picture of a video, then its landmarks and both irises, and draws them.

The sample models have random weights, so a face is whatever is bright in the picture.

Three functions are slow on purpose. Trace the program to find them, apply the fix in a comment, and trace it again.
"""

from __future__ import annotations

import argparse
import importlib
import itertools
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

WIDTH, HEIGHT = 640, 480
CLIP_FRAMES, CLIP_FPS = 30, 30
FACE_BRIGHTNESS = 160
SMALLEST_FACE = 16
BEST_BOXES = 8
GREEN, RED = (0, 255, 0), (0, 0, 255)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


def import_tflite() -> Any:
    try:
        return importlib.import_module("tflite_runtime.interpreter")
    except ImportError:
        return importlib.import_module("ai_edge_litert.interpreter")


class Model:
    def __init__(self, path: Path, delegate: str | None) -> None:
        tflite = import_tflite()
        delegates = [tflite.load_delegate(delegate)] if delegate else []
        self.interpreter = tflite.Interpreter(model_path=str(path), experimental_delegates=delegates)
        self.interpreter.allocate_tensors()
        self.input = self.interpreter.get_input_details()[0]
        self.outputs = self.interpreter.get_output_details()

    def run(self, picture: Any) -> list[Any]:
        _, height, width, _ = self.input["shape"]
        pixels = cv2.cvtColor(cv2.resize(picture, (width, height)), cv2.COLOR_BGR2RGB)
        self.interpreter.set_tensor(self.input["index"], pixels[np.newaxis].astype(np.float32) / 127.5 - 1)
        self.interpreter.invoke()
        return [self.interpreter.get_tensor(output["index"]) for output in self.outputs]


class App:
    def __init__(self, folder: Path, delegate: str | None) -> None:
        self.detector = Model(folder / "face_detector.tflite", delegate)
        self.landmarks = Model(folder / "face_landmarks.tflite", delegate)
        self.iris = Model(folder / "iris_landmarks.tflite", delegate)

    def process_frame(self, picture: Any) -> bool:
        """Draws on the picture, and says whether it has a face."""
        scores, offsets = sorted(self.detector.run(brighten(picture)), key=np.size)
        report(decode_boxes(scores.reshape(-1), offsets.reshape(scores.size, -1)))
        box = find_face(picture)
        if box is None:
            return False
        x, y, width, height = box
        face = picture[y : y + height, x : x + width]
        mesh = max(self.landmarks.run(face), key=np.size)
        left_eye, right_eye = face[: height // 2, : width // 2], face[: height // 2, width // 2 :]
        self.iris.run(left_eye)
        self.iris.run(cv2.flip(right_eye, 1))
        points = mesh.reshape(-1, 3)[:, :2] % 1 * (width, height) + (x, y)
        for point in points.astype(int).tolist():
            cv2.circle(picture, point, 1, GREEN, -1)
        cv2.rectangle(picture, (x, y), (x + width, y + height), RED, 2)
        return True


def brighten(picture: Any) -> Any:
    # The fix is a table: return cv2.LUT(picture, ((np.arange(256) / 255) ** 0.8 * 255).astype(np.uint8))
    return ((picture / 255) ** 0.8 * 255).astype(np.uint8)


def decode_boxes(scores: Any, offsets: Any) -> list[list[float]]:
    """The likeliest boxes, each with its score first."""
    boxes = []
    # The fix is to decode only the best: for anchor in np.argsort(scores)[-BEST_BOXES:]:
    for anchor in range(len(scores)):
        corners = [float(np.clip(offset, -128, 128)) / 128 for offset in offsets[anchor][:4]]
        boxes.append([0.5 + math.tanh(scores[anchor] / 2) / 2, *corners])
    return sorted(boxes, reverse=True)[:BEST_BOXES]


def report(boxes: list[list[float]]) -> None:
    """Stands for sending the boxes to a server, and waiting for its answer."""
    # The fix is not to wait: remove the next line.
    time.sleep(0.001 * len(boxes))


def find_face(picture: Any) -> Box | None:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    _, bright = cv2.threshold(grey, FACE_BRIGHTNESS, 255, cv2.THRESH_BINARY)
    x, y, width, height = cv2.boundingRect(bright)
    return Box(x, y, width, height) if min(width, height) >= SMALLEST_FACE else None


def write_clip(path: Path) -> None:
    """A face crosses the picture in the first two thirds."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), CLIP_FPS, (WIDTH, HEIGHT))
    for number in range(CLIP_FRAMES):
        picture = np.full((HEIGHT, WIDTH, 3), 60, np.uint8)
        if number < CLIP_FRAMES * 2 // 3:
            x, y = 200 + 12 * number, HEIGHT // 2
            cv2.ellipse(picture, (x, y), (90, 120), 0, 0, 360, (180, 200, 240), -1)
            for side in (-35, 35):
                cv2.ellipse(picture, (x + side, y - 30), (16, 10), 0, 0, 360, (70, 40, 20), -1)
        writer.write(picture)
    writer.release()


def play(app: App, source: str, options: argparse.Namespace) -> None:
    capture = cv2.VideoCapture(int(source)) if source.isdigit() else cv2.VideoCapture(source)
    if not capture.isOpened():
        sys.exit(f"Cannot open {source}.")
    frames = faces = 0
    start = time.monotonic()
    try:
        for number in range(options.frames) if options.frames is not None else itertools.count():
            if options.source is None and number > 0 and number % CLIP_FRAMES == 0:
                capture.set(cv2.CAP_PROP_POS_FRAMES, 0)
            has_picture, picture = capture.read()
            if not has_picture:
                break
            faces += app.process_frame(picture)
            frames += 1
            if options.show:
                cv2.imshow("Faces", picture)
                if cv2.waitKey(1) == ord("q"):
                    break
    except KeyboardInterrupt:
        pass
    finally:
        capture.release()
    print(f"{frames} frames, {faces} with a face, {frames / (time.monotonic() - start):.1f} FPS")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, required=True, metavar="DIR", help="the folder with the three models")
    parser.add_argument("--source", metavar="FILE|INDEX", help="a video or a camera; by default a made-up clip, looped")
    parser.add_argument("--frames", type=int, metavar="N", help="stop after this many frames")
    parser.add_argument("--show", action="store_true", help="show the pictures in a window; Q quits")
    parser.add_argument("--delegate", metavar="PATH", help="a TFLite delegate library")
    options = parser.parse_args()
    app = App(options.models, options.delegate)
    if options.source is not None:
        play(app, options.source, options)
        return
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder) / "clip.avi"
        write_clip(clip)
        play(app, str(clip), options)


if __name__ == "__main__":
    main()
