"""Builds a graph of a text encoder in ordinary calls: `graph.Add(x, graph.linear(x, name))`."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike
from onnx import TensorProto, helper, numpy_helper

from patentriage.runtime import weights
from patentriage.runtime.encoder import GRAPH
from patentriage.runtime.weights import WEIGHTS, Part, Tensor, WeightsFile

Value = str  # the name of a tensor in the graph
NOTHING: Value = ""  # for an optional input
FUSED = {"MultiHeadAttention", "RotaryEmbedding", "DynamicQuantizeMatMul"}
OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
IR_VERSION = 10


class Graph:
    """Any capitalised method adds that operator. Its inputs are values or constants."""

    ids: Value = "input_ids"
    mask: Value | None = "attention_mask"  # None where texts come one at a time

    def __init__(self, file: WeightsFile, state: dict[str, Tensor]) -> None:
        self.file, self.state = file, state
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        if not operator[0].isupper():
            raise AttributeError(operator)
        return partial(self._add, operator)

    def _add(self, operator: str, *inputs: Any, **attributes: Any) -> Value | list[Value]:
        given = [each if isinstance(each, Value) else self.constant(each) for each in inputs]
        made = [f"v{len(self._nodes)}.{n}" for n in range(attributes.get("num_outputs", 1))]
        domain = "com.microsoft" if operator in FUSED else ""
        self._nodes.append(helper.make_node(operator, given, made, domain=domain, **attributes))
        return made if "num_outputs" in attributes else made[0]

    def constant(self, value: Any, name: str = "") -> Value:
        array = np.asarray(value)
        array = array.astype(self.file.dtype if array.dtype.kind == "f" else np.int64)
        self._constants.append(numpy_helper.from_array(array, name or f"c{len(self._constants)}"))
        return self._constants[-1].name

    def stored(self, part: Part) -> list[Value]:
        names = []
        for tensor, offset in self.file.add(part):
            names.append(f"c{len(self._constants)}")
            kind = helper.np_dtype_to_tensor_dtype(tensor.dtype)
            proto = TensorProto(name=names[-1], data_type=kind, dims=tensor.shape)
            proto.data_location = TensorProto.EXTERNAL
            for key, fact in {
                "location": WEIGHTS,
                "offset": offset,
                "length": tensor.nbytes,
            }.items():
                proto.external_data.add(key=key, value=str(fact))
            self._constants.append(proto)
        return names

    def parameters(self, *modules: str, transposed: bool = False) -> list[Value]:
        """The modules' weight and, if they have one, their bias."""
        found = self.stored(Part([f"{module}.weight" for module in modules], transposed))
        if f"{modules[0]}.bias" in self.state:
            found += self.stored(Part([f"{module}.bias" for module in modules]))
        return found

    def linear(self, x: Value, *modules: str, spiky: bool = False) -> Value:
        """Several modules give their outputs side by side. `spiky`: tokens differ much in size."""
        weight, *bias = self.parameters(*modules, transposed=True)
        product: Value = self.MatMul(x, weight)
        return self.Add(product, *bias) if bias else product

    def norm(self, x: Value, module: str, epsilon: float) -> Value:
        normal: Value = self.LayerNormalization(x, *self.parameters(module), epsilon=epsilon)
        return normal

    def attention(self, qkv: list[Value], heads: int, bias: Value = NOTHING) -> Value:
        padding = self.Cast(self.mask, to=TensorProto.INT32) if self.mask else NOTHING
        mixed: Value = self.MultiHeadAttention(*qkv, NOTHING, padding, bias, num_heads=heads)
        return mixed

    @cached_property
    def positions(self) -> Value:
        counted: Value = self.Range(0, self.Gather(self.Shape(self.ids), 1), 1)
        return counted

    def mean(self, x: Value) -> Value:
        """Over each text's own tokens."""
        if not self.mask:
            return Value(self.ReduceMean(x, [1], keepdims=0))
        counts = self.CastLike(self.Unsqueeze(self.mask, [1]), x)
        return Value(
            self.Squeeze(self.MatMul(self.Div(counts, self.ReduceSum(counts, [2])), x), [1])
        )

    def model(self, result: Value) -> onnx.ModelProto:
        self._nodes.append(helper.make_node("Cast", [result], ["output"], to=TensorProto.FLOAT))
        shape = ["batch" if self.mask else 1, "tokens"]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [
                helper.make_tensor_value_info(name, TensorProto.INT64, shape)
                for name in (self.ids, self.mask)
                if name
            ],
            [helper.make_tensor_value_info("output", TensorProto.FLOAT, [shape[0], "width"])],
            self._constants,
        )
        return helper.make_model(graph, opset_imports=OPSETS, ir_version=IR_VERSION)


Kind = Callable[[WeightsFile, dict[str, Tensor]], Graph]


def write_graph(
    folder: Path,
    state: dict[str, Tensor],
    describe: Callable[[Graph], Value],
    kind: Kind = Graph,
    dtype: DTypeLike = np.float32,
) -> None:
    with weights.writing(folder, state.__getitem__, dtype) as file:
        graph = kind(file, state)
        (folder / GRAPH).write_bytes(graph.model(describe(graph)).SerializeToString())
