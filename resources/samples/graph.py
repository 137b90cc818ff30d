"""A small int8 network builder with seeded random weights."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

ACTIVATION_SCALE = 0.05


@dataclass
class Tensor:
    name: str
    shape: tuple[int, ...]
    dtype: str = "INT8"
    scale: float | None = ACTIVATION_SCALE
    data: NDArray[np.generic] | None = None


@dataclass
class Operator:
    kind: str
    inputs: list[int]
    output: int
    stride: int = 1
    relu: bool = False


@dataclass
class Graph:
    """Tensors are referred to by their index. Feature maps are NHWC."""

    random: np.random.Generator
    tensors: list[Tensor] = field(default_factory=list)
    operators: list[Operator] = field(default_factory=list)
    inputs: list[int] = field(default_factory=list)
    outputs: list[int] = field(default_factory=list)

    def shape(self, tensor: int) -> tuple[int, ...]:
        return self.tensors[tensor].shape

    def image(self, size: int) -> int:
        self.inputs.append(self._add(Tensor("image", (1, size, size, 3), "FLOAT32", None)))
        return self._apply("QUANTIZE", self.inputs[-1:], Tensor("image_int8", (1, size, size, 3)))

    def result(self, name: str, source: int) -> None:
        self.outputs.append(self._apply("DEQUANTIZE", [source], Tensor(name, self.shape(source), "FLOAT32", None)))

    def conv(self, name: str, source: int, depth: int, kernel: int = 1, stride: int = 1, relu: bool = False) -> int:
        weights = self._weights(name, (depth, kernel, kernel, self.shape(source)[3]), depth)
        return self._apply("CONV_2D", [source, *weights], self._strided(name, source, stride, depth), stride, relu)

    def depthwise(self, name: str, source: int, stride: int = 1) -> int:
        depth = self.shape(source)[3]
        weights = self._weights(name, (1, 3, 3, depth), depth)
        return self._apply("DEPTHWISE_CONV_2D", [source, *weights], self._strided(name, source, stride, depth), stride)

    def max_pool(self, name: str, source: int) -> int:
        return self._apply("MAX_POOL_2D", [source], self._strided(name, source, 2, self.shape(source)[3]), 2)

    def add_relu(self, name: str, first: int, second: int) -> int:
        return self._apply("ADD", [first, second], Tensor(name, self.shape(first)), relu=True)

    def reshape(self, name: str, source: int, width: int) -> int:
        shape = (1, math.prod(self.shape(source)) // width, width)
        sizes = self._add(Tensor(f"{name}/shape", (3,), "INT32", None, np.array(shape, np.int32)))
        return self._apply("RESHAPE", [source, sizes], Tensor(name, shape))

    def concatenate_rows(self, name: str, sources: list[int]) -> int:
        rows = sum(self.shape(source)[1] for source in sources)
        return self._apply("CONCATENATION", sources, Tensor(name, (1, rows, self.shape(sources[0])[2])))

    def _add(self, tensor: Tensor) -> int:
        self.tensors.append(tensor)
        return len(self.tensors) - 1

    def _apply(self, kind: str, inputs: list[int], output: Tensor, stride: int = 1, relu: bool = False) -> int:
        self.operators.append(Operator(kind, inputs, self._add(output), stride, relu))
        return self.operators[-1].output

    def _strided(self, name: str, source: int, stride: int, depth: int) -> Tensor:
        _, height, width, _ = self.shape(source)
        return Tensor(name, (1, math.ceil(height / stride), math.ceil(width / stride), depth))

    def _weights(self, name: str, shape: tuple[int, ...], depth: int) -> list[int]:
        # Bell-shaped like trained weights, because Vela's compression, and so the DDR traffic, depends on that.
        spread = 30
        values = np.clip(self.random.normal(0, spread, shape).round(), -127, 127).astype(np.int8)
        scale = 1 / (spread * math.sqrt(math.prod(shape) / depth))
        bias = self.random.integers(-500, 500, depth, dtype=np.int32)
        return [
            self._add(Tensor(f"{name}/weights", shape, "INT8", scale, values)),
            self._add(Tensor(f"{name}/bias", (depth,), "INT32", scale * ACTIVATION_SCALE, bias)),
        ]
