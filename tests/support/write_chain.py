"""Writes an int8 TFLite model that is one chain of convolutions: write_chain.py FILE LAYERS."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "resources/samples"))
from graph import Graph
from tflite_writer import serialise

graph = Graph(np.random.default_rng(0))
tensor = graph.image(8)
for number in range(int(sys.argv[2])):
    tensor = graph.conv(f"layer{number}", tensor, 8, relu=True)
graph.result("result", tensor)
Path(sys.argv[1]).write_bytes(serialise(graph, "a chain, random weights"))
