"""Writes the three sample models into a folder: generate.py FOLDER.

They have the shapes and roughly the cost of a face detector, a landmark net and an iris net, with float inputs and
outputs around an int8 body. Their weights are random: they are for timing, and detect nothing.
"""

import sys
from pathlib import Path

import numpy as np
from graph import Graph
from tflite_writer import serialise


def residual(graph: Graph, name: str, source: int, depth: int, squeeze: bool = False) -> int:
    """A depthwise-separable block with a shortcut. It halves the map when it changes the depth."""
    shortcut, stride = source, 1
    if depth != graph.shape(source)[3]:
        shortcut = graph.conv(f"{name}/project", graph.max_pool(f"{name}/pool", source), depth)
        stride = 2
    if squeeze:
        source = graph.conv(f"{name}/squeeze", source, depth // 2, relu=True)
    filtered = graph.depthwise(f"{name}/depthwise", source, stride)
    return graph.add_relu(f"{name}/add", graph.conv(f"{name}/pointwise", filtered, depth), shortcut)


def stack(graph: Graph, name: str, source: int, depths: list[int], squeeze: bool = False) -> int:
    for number, depth in enumerate(depths, 1):
        source = residual(graph, f"{name}{number}", source, depth, squeeze)
    return source


def face_detector(graph: Graph) -> None:
    stem = graph.conv("stem", graph.image(128), 24, kernel=5, stride=2, relu=True)
    fine = stack(graph, "block", stem, [24, 24, 48, 48, 48, 88, 88, 88])
    coarse = stack(graph, "coarse", fine, [96, 96, 96, 96])
    for name, width in (("scores", 1), ("boxes", 16)):
        heads = [
            graph.reshape(f"{name}/{level}/rows", graph.conv(f"{name}/{level}", features, anchors * width), width)
            for level, features, anchors in (("fine", fine, 2), ("coarse", coarse, 6))
        ]
        graph.result(name, graph.concatenate_rows(f"{name}/join", heads))


def face_landmarks(graph: Graph) -> None:
    stem = graph.conv("stem", graph.image(192), 16, kernel=3, stride=2, relu=True)
    body = stack(graph, "block", stem, [16, 16, 32, 32, 64, 64, 96, 96, 128, 128, 160])
    features = graph.conv("neck", body, 32, relu=True)
    graph.result("landmarks", graph.conv("landmarks/head", features, 1404, kernel=3, stride=3))
    graph.result("score", graph.conv("score/head", features, 1, kernel=3, stride=3))


def iris_landmarks(graph: Graph) -> None:
    stem = graph.conv("stem", graph.image(64), 64, kernel=3, stride=2, relu=True)
    body = stack(graph, "block", stem, [64, 64, 64, 64, 128, 128, 128, 128, 144], squeeze=True)
    for name, width in (("contour", 213), ("iris", 15)):
        branch = stack(graph, f"{name}/block", body, [144, 144, 160, 160, 176, 176], squeeze=True)
        graph.result(name, graph.conv(f"{name}/head", branch, width, kernel=2, stride=2))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed, design in enumerate((face_detector, face_landmarks, iris_landmarks)):
        graph = Graph(np.random.default_rng(seed))
        design(graph)
        (folder / f"{design.__name__}.tflite").write_bytes(serialise(graph, "npuscope sample, random weights"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
