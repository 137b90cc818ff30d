"""Holds a rewritten TFLite model against its original, with Google's own schema and LiteRT.

check_variant.py ORIGINAL VARIANT identical|runs [PYTHON]   fails with what is wrong
check_variant.py --write FILE                               writes a model with the rarer parts of the format
"""

import io
import sys
import zipfile
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter


def plain(value: Any) -> Any:
    """Any part of an unpacked model, in a form that compares by value."""
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, list):
        return [plain(item) for item in value]
    if hasattr(value, "__dict__"):
        return {key: plain(item) for key, item in vars(value).items()}
    return value


def buffers_of(data: bytes) -> list[tuple[int, bytes]]:
    """Each buffer's position in the file, modulo 16, and its content."""
    model = schema.Model.GetRootAs(data, 0)
    start = np.frombuffer(data, np.uint8).ctypes.data
    found = []
    for buffer in map(model.Buffers, range(model.BuffersLength())):
        if buffer.Offset() > 1:
            found.append((buffer.Offset() % 16, data[buffer.Offset() :][: buffer.Size()]))
        elif buffer.DataLength() > 0:
            found.append(((buffer.DataAsNumpy().ctypes.data - start) % 16, buffer.DataAsNumpy().tobytes()))
        else:
            found.append((0, b""))
    return found


def check_kept(before: bytes, after: bytes, keeps_operators: bool) -> None:
    old, new = (schema.ModelT.InitFromPackedBuf(data, 0) for data in (before, after))
    for part in ("version", "description", "metadata", "metadataBuffer"):
        assert plain(getattr(old, part)) == plain(getattr(new, part)), part
    assert plain(old.subgraphs[1:]) == plain(new.subgraphs[1:]), "other subgraphs"
    assert old.subgraphs[0].name == new.subgraphs[0].name, "subgraph's name"
    assert plain(old.operatorCodes) == plain(new.operatorCodes[: len(old.operatorCodes)]), "operator codes"
    assert buffers_of(before) == buffers_of(after)[: len(old.buffers)], "buffers"
    if zipfile.is_zipfile(io.BytesIO(before)):
        labels = [zipfile.ZipFile(io.BytesIO(data)).read("labels.txt") for data in (before, after)]
        assert labels[0] == labels[1], "appended files"
    if keeps_operators:
        operators = plain(old.subgraphs[0].operators)
        assert all(op in operators for op in plain(new.subgraphs[0].operators)), "operators and their options"


def check_signatures(original: Any, variant: Any) -> None:
    assert original.get_signature_list().keys() == variant.get_signature_list().keys(), "signatures"
    outputs = {detail["name"] for detail in variant.get_output_details()}
    for key in list(original.get_signature_list())[:1]:
        old, new = (model.get_signature_runner(key) for model in (original, variant))
        expected = {alias: d["name"] for alias, d in old.get_output_details().items() if d["name"] in outputs}
        assert expected == {alias: d["name"] for alias, d in new.get_output_details().items()}, "signature's outputs"
        assert old.get_input_details().keys() == new.get_input_details().keys(), "signature's inputs"
        indexes = {detail["index"] for detail in variant.get_input_details()}
        assert indexes == {detail["index"] for detail in new.get_input_details().values()}, "signature's inputs"


def real(values: Any, detail: dict[str, Any]) -> Any:
    scale, zero_point = detail["quantization"]
    return np.float32(scale) * (values.astype(np.float32) - zero_point) if scale else values


def check_outputs(original: Any, variant: Any, code: str) -> None:
    """With `code`, that is what feeds and reads the variant."""
    random = np.random.default_rng(1)
    names: dict[str, Any] = {"np": np, "interpreter": variant}
    pairs = zip(original.get_input_details(), variant.get_input_details(), strict=True)
    for index, (old, new) in enumerate(pairs):
        assert old["name"] == new["name"], "input's name"
        values = random.integers(0, 256, new["shape"]).astype(new["dtype"])
        values = values / np.float32(255) if new["dtype"] == np.float32 else values
        # Half a step more puts every value on a tie, as (pixel - 127.5) / 127.5 does.
        between = values + np.float32(0.5) if code else values
        names[f"x{index}"] = values if old["dtype"] == new["dtype"] else real(between, new)
        original.set_tensor(old["index"], names[f"x{index}"])
        variant.set_tensor(new["index"], np.zeros_like(values) if code and old["dtype"] != new["dtype"] else values)
    original.invoke()
    exec(code or "interpreter.invoke()", names)
    expected = {d["name"]: real(original.get_tensor(d["index"]), d) for d in original.get_output_details()}
    for index, detail in enumerate(variant.get_output_details()):
        values = names.get(f"y{index}", real(variant.get_tensor(detail["index"]), detail))
        assert np.array_equal(values, expected[detail["name"]]), "output " + detail["name"]


def check_runs(variant: Any) -> None:
    """The runtime works every shape out for itself, and must agree with the file."""
    stored = {detail["index"]: list(detail["shape"]) for detail in variant.get_tensor_details()}
    variant.allocate_tensors()
    variant.invoke()
    for detail in variant.get_tensor_details():
        assert list(detail["shape"]) == stored.get(detail["index"], list(detail["shape"])), "shape of " + detail["name"]


def check(original_file: str, variant_file: str, kind: str, code: str = "") -> None:
    check_kept(Path(original_file).read_bytes(), Path(variant_file).read_bytes(), kind == "identical")
    original, variant = Interpreter(original_file), Interpreter(variant_file)
    check_signatures(original, variant)
    check_runs(variant)
    if kind == "identical":
        original.allocate_tensors()
        check_outputs(original, variant, code)


def made(kind: Any, **fields: Any) -> Any:
    table = kind()
    vars(table).update(fields)
    return table


def rare_model(weights_offset: int, weights_size: int) -> bytes:
    """float → QUANTIZE → CONV_2D → swish → HARD_SWISH → MEAN, with the last two as float outputs."""

    def tensor(name: str, shape: list[int], scale: float = 0, zero_point: int = 0, buffer: int = 0) -> Any:
        quantization = made(schema.QuantizationParametersT, scale=[scale], zeroPoint=[zero_point]) if scale else None
        kind = {0: 9 if scale else 0, 1: 9}.get(buffer, 2)
        return made(schema.TensorT, name=name, shape=shape, type=kind, buffer=buffer, quantization=quantization)

    def names(**indexes: int) -> list[Any]:
        return [made(schema.TensorMapT, name=name, tensorIndex=index) for name, index in indexes.items()]

    size = [1, 32, 32, 4]
    tensors = [tensor("image", [1, 32, 32, 3]), tensor("quantised", [1, 32, 32, 3], 0.01, -20)]
    tensors += [tensor("weights", [4, 1, 1, 3], 0.01, 0, 1), tensor("bias", [4], 0.0001, 0, 2)]
    tensors += [tensor("conv", size, 0.02), tensor("gate", size, 1 / 256, -128), tensor("swish", size, 0.02)]
    tensors += [tensor("hard", size, 0.02, 5), tensor("axes", [2], buffer=3), tensor("mean", [1, 4], 0.01)]
    tensors += [tensor("map", size), tensor("scores", [1, 4])]
    convolution = made(schema.Conv2DOptionsT, strideW=1, strideH=1, padding=1)
    steps = [(114, 2, [0], 1, 0, None), (3, 3, [1, 2, 3], 4, 1, convolution), (14, 2, [4], 5, 0, None)]
    steps += [(18, 2, [4, 5], 6, 21, schema.MulOptionsT()), (117, 1, [6], 7, 0, None)]
    steps += [(40, 2, [7, 8], 9, 27, schema.ReducerOptionsT()), (6, 2, [7], 10, 0, None), (6, 2, [9], 11, 0, None)]
    codes = [made(schema.OperatorCodeT, deprecatedBuiltinCode=s[0], builtinCode=s[0], version=s[1]) for s in steps]
    operators = [
        made(schema.OperatorT, opcodeIndex=i, inputs=s[2], outputs=[s[3]], builtinOptionsType=s[4], builtinOptions=s[5])
        for i, s in enumerate(steps)
    ]
    buffers = [schema.BufferT(), made(schema.BufferT, offset=weights_offset, size=weights_size)]
    buffers += [made(schema.BufferT, data=np.array(v, np.int32).view(np.uint8)) for v in ([9, 0, -9, 99], [1, 2], [7])]
    graph = made(schema.SubGraphT, name="main", tensors=tensors, operators=operators, inputs=[0], outputs=[10, 11])
    signature = made(schema.SignatureDefT, signatureKey="go", inputs=names(x=0), outputs=names(dense=10, pooled=11))
    model = made(schema.ModelT, version=3, description="rare", operatorCodes=codes, buffers=buffers)
    model.subgraphs = [graph, made(schema.SubGraphT, name="spare", tensors=[tensor("lone", [1])], operators=[])]
    model.subgraphs[1].inputs = model.subgraphs[1].outputs = [0]
    model.metadata = [made(schema.MetadataT, name="note", buffer=4)]
    model.signatureDefs = [signature]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def write_rare_model(file: str) -> None:
    """Its weights lie after the FlatBuffer, and an archive of labels after them."""
    weights, offset = bytes(range(10, 130, 10)), 4096
    Path(file).write_bytes(rare_model(offset, len(weights)).ljust(offset, b"\0") + weights)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("labels.txt", "cat\ndog\n")


if __name__ == "__main__":
    if sys.argv[1] == "--write":
        write_rare_model(sys.argv[2])
    else:
        check(*sys.argv[1:])
