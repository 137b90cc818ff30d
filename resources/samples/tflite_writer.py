"""Serialises a Graph as a TFLite flatbuffer, through the schema classes that Vela ships."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

import flatbuffers
import numpy as np
from ethosu.vela.tflite.ActivationFunctionType import ActivationFunctionType
from ethosu.vela.tflite.BuiltinOperator import BuiltinOperator
from ethosu.vela.tflite.BuiltinOptions import BuiltinOptions
from ethosu.vela.tflite.TensorType import TensorType
from graph import Graph, Operator, Tensor
from numpy.typing import NDArray

SCHEMA_VERSION = 3
BUFFER_ALIGNMENT = 16

# The first version of each operator that takes int8.
OPERATOR_VERSIONS = {
    "ADD": 2,
    "CONCATENATION": 2,
    "CONV_2D": 3,
    "DEPTHWISE_CONV_2D": 3,
    "DEQUANTIZE": 2,
    "MAX_POOL_2D": 2,
    "QUANTIZE": 1,
    "RESHAPE": 1,
}


@dataclass
class Table:
    kind: str
    fields: Mapping[str, int | str | bytes | NDArray[np.generic] | Table | Sequence[Table]]


def _write(builder: flatbuffers.Builder, table: Table) -> int:
    values: dict[str, int] = {}
    for name, value in table.fields.items():
        if isinstance(value, int):
            values[name] = value
        elif isinstance(value, str):
            values[name] = builder.CreateString(value)
        elif isinstance(value, bytes):
            builder.Prep(BUFFER_ALIGNMENT, len(value))
            values[name] = builder.CreateByteVector(value)
        elif isinstance(value, np.ndarray):
            values[name] = builder.CreateNumpyVector(value)
        elif isinstance(value, Table):
            values[name] = _write(builder, value)
        else:
            children = [_write(builder, child) for child in value]
            builder.StartVector(4, len(children), 4)
            for child in reversed(children):
                builder.PrependUOffsetTRelative(child)
            values[name] = builder.EndVector()

    schema = import_module(f"ethosu.vela.tflite.{table.kind}")
    getattr(schema, f"{table.kind}Start")(builder)
    for name, written in values.items():
        getattr(schema, f"{table.kind}Add{name}")(builder, written)
    return int(getattr(schema, f"{table.kind}End")(builder))


def _integers(values: Sequence[int]) -> NDArray[np.int32]:
    return np.array(values, np.int32)


def _tensor(tensor: Tensor, buffer: int) -> Table:
    table = Table(
        "Tensor",
        {
            "Name": tensor.name,
            "Shape": _integers(tensor.shape),
            "Type": getattr(TensorType, tensor.dtype),
            "Buffer": buffer,
        },
    )
    if tensor.scale is not None:
        scale = np.array([tensor.scale], np.float32)
        quantization = Table("QuantizationParameters", {"Scale": scale, "ZeroPoint": np.zeros(1, np.int64)})
        table.fields = {**table.fields, "Quantization": quantization}
    return table


def _options(operator: Operator) -> Table | None:
    activation = {"FusedActivationFunction": ActivationFunctionType.RELU if operator.relu else 0}
    strides = {"StrideW": operator.stride, "StrideH": operator.stride}
    return {
        "ADD": Table("AddOptions", activation),
        "CONCATENATION": Table("ConcatenationOptions", {"Axis": 1}),
        "CONV_2D": Table("Conv2DOptions", activation | strides),
        "DEPTHWISE_CONV_2D": Table("DepthwiseConv2DOptions", strides | {"DepthMultiplier": 1}),
        "MAX_POOL_2D": Table("Pool2DOptions", strides | {"FilterWidth": 2, "FilterHeight": 2}),
    }.get(operator.kind)


def _operator(operator: Operator, code: int) -> Table:
    table = Table(
        "Operator",
        {"OpcodeIndex": code, "Inputs": _integers(operator.inputs), "Outputs": _integers([operator.output])},
    )
    if options := _options(operator):
        kind = getattr(BuiltinOptions, options.kind)
        table.fields = {**table.fields, "BuiltinOptionsType": kind, "BuiltinOptions": options}
    return table


def _operator_code(kind: str) -> Table:
    code = getattr(BuiltinOperator, kind)
    fields = {"DeprecatedBuiltinCode": code, "BuiltinCode": code, "Version": OPERATOR_VERSIONS[kind]}
    return Table("OperatorCode", fields)


def serialise(graph: Graph, description: str) -> bytes:
    buffers = [Table("Buffer", {})]
    tensors = []
    for tensor in graph.tensors:
        tensors.append(_tensor(tensor, len(buffers)))
        buffers.append(Table("Buffer", {} if tensor.data is None else {"Data": tensor.data.tobytes()}))

    kinds = sorted({operator.kind for operator in graph.operators})
    subgraph = Table(
        "SubGraph",
        {
            "Name": "main",
            "Tensors": tensors,
            "Inputs": _integers(graph.inputs),
            "Outputs": _integers(graph.outputs),
            "Operators": [_operator(operator, kinds.index(operator.kind)) for operator in graph.operators],
        },
    )
    model = Table(
        "Model",
        {
            "Version": SCHEMA_VERSION,
            "Description": description,
            "OperatorCodes": [_operator_code(kind) for kind in kinds],
            "Subgraphs": [subgraph],
            "Buffers": buffers,
        },
    )
    builder = flatbuffers.Builder()
    builder.Finish(_write(builder, model), b"TFL3")
    return bytes(builder.Output())
