"""Usage: export_model.py OWNER/MODEL FOLDER. Fills FOLDER with a BERT sentence model and its onnx/model.onnx.

It stands in for the published file where a mirror of the hub has only safetensors. test_reference.py compares the
result with a published network.
"""

import json
import sys
from pathlib import Path

import numpy
import onnx
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file


class Bert:
    def __init__(self, config, weights):
        self.config, self.weights, self.nodes, self.constants = config, weights, [], []

    def constant(self, value):
        self.constants.append(onnx.numpy_helper.from_array(numpy.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind, *inputs, **attributes):
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(onnx.helper.make_node(kind, names, [f"value{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def dense(self, name, value):
        return self.op("Add", self.op("MatMul", value, self.weights[f"{name}.weight"].T), self.weights[f"{name}.bias"])

    def normed_sum(self, name, *values):
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op(
            "LayerNormalization", self.op("Sum", *values), scale, bias, epsilon=self.config["layer_norm_eps"]
        )

    def attention(self, name, state, mask):
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]

        def by_head(part, order):
            split = self.op("Reshape", self.dense(f"{name}.{part}", state), [0, 0, heads, width // heads])
            return self.op("Transpose", split, perm=order)

        scores = self.op("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        scores = self.op("Add", self.op("Mul", scores, numpy.float32((width // heads) ** -0.5)), mask)
        mixed = self.op("MatMul", self.op("Softmax", scores), by_head("value", [0, 2, 1, 3]))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, width])

    def model(self):
        positions = self.op("Range", 0, self.op("Gather", self.op("Shape", "input_ids"), 1), 1)
        tables = {"word": "input_ids", "position": positions, "token_type": "token_type_ids"}
        rows = [
            self.op("Gather", self.weights[f"embeddings.{key}_embeddings.weight"], at) for key, at in tables.items()
        ]
        state = self.normed_sum("embeddings", *rows)
        padding = self.op("Cast", self.op("Sub", 1, "attention_mask"), to=onnx.TensorProto.FLOAT)
        mask = self.op("Unsqueeze", self.op("Mul", padding, numpy.float32(-1e9)), [1, 2])
        for layer in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            mixed = self.dense(f"{name}.attention.output.dense", self.attention(f"{name}.attention.self", state, mask))
            state = self.normed_sum(f"{name}.attention.output", mixed, state)
            inner = self.op("Gelu", self.dense(f"{name}.intermediate.dense", state))
            state = self.normed_sum(f"{name}.output", self.dense(f"{name}.output.dense", inner), state)

        describe = onnx.helper.make_tensor_value_info
        names = ("input_ids", "attention_mask", "token_type_ids")
        inputs = [describe(name, onnx.TensorProto.INT64, ["text", "token"]) for name in names]
        output = describe(state, onnx.TensorProto.FLOAT, ["text", "token", self.config["hidden_size"]])
        graph = onnx.helper.make_graph(self.nodes, "bert", inputs, [output], self.constants)
        return onnx.helper.make_model(graph, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 20)])


if __name__ == "__main__":
    folder = Path(snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=["*.json", "model.safetensors"]))
    bert = Bert(json.loads((folder / "config.json").read_text()), load_file(folder / "model.safetensors"))
    (folder / "onnx").mkdir(exist_ok=True)
    onnx.save(bert.model(), folder / "onnx/model.onnx")
