"""Build an 8-bit ONNX graph of a BERT-like encoder from its safetensors, without importing torch.

Plain 8-bit quantisation has ten times the embedding error of this scheme, because a few channels are a hundred times
larger than the rest. Those outliers stay in float32, and the other channels are rescaled to similar ranges first.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

OUTLIER_CHANNEL_COUNT = 4
SUPPORTED_ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")


@dataclass(frozen=True)
class EncoderCheckpoint:
    directory: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.directory / "config.json").read_text(encoding="utf-8")))

    @property
    def is_supported(self) -> bool:
        return (
            self.config.get("model_type") in SUPPORTED_ARCHITECTURES
            and self.config.get("hidden_act") == "gelu"
            and self.config.get("position_embedding_type", "absolute") == "absolute"
            and all((self.directory / name).exists() for name in ("model.safetensors", "tokenizer.json"))
            and self.find_tensor("embeddings.LayerNorm.weight") is not None
        )

    def find_tensor(self, name: str) -> np.ndarray | None:
        """Return the float32 tensor `name`, or None.

        It is memory-mapped: most of a multilingual model is the embedding table, of which a text needs a few rows.
        """
        data, header = self._mapped_safetensors
        entry = next((header[key] for key in (name, f"bert.{name}", f"roberta.{name}") if key in header), None)
        if entry is None or entry["dtype"] != "F32":
            return None
        return data[slice(*entry["data_offsets"])].view(np.float32).reshape(entry["shape"])

    def __getitem__(self, name: str) -> np.ndarray:
        if (tensor := self.find_tensor(name)) is None:
            raise KeyError(name)
        return tensor

    def get_layer_parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def build_inputs(self, token_ids: list[int]) -> dict[str, np.ndarray]:
        first_position = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        positions = self["embeddings.position_embeddings.weight"][first_position : first_position + len(token_ids)]
        tokens = (
            self["embeddings.word_embeddings.weight"][token_ids] + self["embeddings.token_type_embeddings.weight"][0]
        )
        return {"tokens": (tokens + positions)[None]}

    @cached_property
    def _mapped_safetensors(self) -> tuple[np.ndarray, dict[str, Any]]:
        data = np.asarray(np.memmap(self.directory / "model.safetensors", mode="r"))
        header_end = 8 + int.from_bytes(data[:8].tobytes(), "little")
        return data[header_end:], json.loads(data[8:header_end].tobytes())


class OnnxGraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add_node(self, operator: str, *inputs: str | np.ndarray, output_count: int = 1, **attributes: Any) -> Any:
        """Add a node and return its output name, or a list of names if `output_count` is above one."""
        from onnx import helper

        output_names = [f"node{len(self.nodes)}.{index}" for index in range(output_count)]
        domain, _, operator = operator.rpartition(".")
        self.nodes.append(
            helper.make_node(operator, [*map(self._register_input, inputs)], output_names, domain=domain, **attributes)
        )
        return output_names if output_count > 1 else output_names[0]

    def serialize_model(self, outputs: list[str]) -> bytes:
        from onnx import TensorProto, helper

        input_info, *output_infos = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("tokens", *outputs)
        )
        graph = helper.make_graph(self.nodes, "encoder", [input_info], output_infos, self.constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())

    def _register_input(self, value: str | np.ndarray) -> str:
        from onnx import numpy_helper

        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)


def create_session(graph: bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    # ONNX Runtime's fused residual and layer normalisation is slower than the two separate operators.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def build_quantized_graph(checkpoint: EncoderCheckpoint) -> bytes:
    """Return a graph that maps one text's token embeddings to its token vectors.

    It takes a single text, so there is no padding and no text affects the quantisation of another.
    """
    graph, peaks = OnnxGraphBuilder(), iter(_measure_activation_peaks(checkpoint))
    output = _add_encoder_nodes(
        graph, checkpoint, lambda x, weight, bias: _add_quantized_linear(graph, x, weight, bias, next(peaks))
    )
    return graph.serialize_model([output])


def _add_encoder_nodes(
    graph: OnnxGraphBuilder, checkpoint: EncoderCheckpoint, add_linear: Callable[[str, np.ndarray, np.ndarray], str]
) -> str:
    def add_layer_norm(x: str, name: str) -> str:
        epsilon = checkpoint.config["layer_norm_eps"]
        return str(
            graph.add_node(
                "LayerNormalization", x, *checkpoint.get_layer_parameters(f"{name}.LayerNorm"), epsilon=epsilon
            )
        )

    def add_residual(x: str, sublayer_output: str, name: str) -> str:
        return add_layer_norm(
            graph.add_node("Add", x, add_linear(sublayer_output, *checkpoint.get_layer_parameters(f"{name}.dense"))),
            name,
        )

    x, head_count = add_layer_norm("tokens", "embeddings"), checkpoint.config["num_attention_heads"]
    for layer_index in range(checkpoint.config["num_hidden_layers"]):
        layer = f"encoder.layer.{layer_index}"
        weights, biases = zip(
            *(
                checkpoint.get_layer_parameters(f"{layer}.attention.self.{projection}")
                for projection in ("query", "key", "value")
            ),
            strict=True,
        )
        projected = graph.add_node(
            "Split", add_linear(x, np.vstack(weights), np.hstack(biases)), output_count=3, axis=2, num_outputs=3
        )
        attended = graph.add_node("com.microsoft.MultiHeadAttention", *projected, num_heads=head_count)
        x = add_residual(x, attended, f"{layer}.attention.output")
        intermediate = graph.add_node(
            "com.microsoft.Gelu", add_linear(x, *checkpoint.get_layer_parameters(f"{layer}.intermediate.dense"))
        )
        x = add_residual(x, intermediate, f"{layer}.output")
    return x


def _measure_activation_peaks(checkpoint: EncoderCheckpoint) -> list[np.ndarray]:
    """Return the peak magnitude of each input channel of each linear layer.

    The peaks are a property of the model, so random tokens suffice for calibration.
    """
    graph, inputs = OnnxGraphBuilder(), []

    def add_linear(x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        inputs.append(x)
        return str(graph.add_node("Add", graph.add_node("MatMul", x, weight.T), bias))

    _add_encoder_nodes(graph, checkpoint, add_linear)
    float_session = create_session(graph.serialize_model(inputs))
    activations = [
        float_session.run(None, checkpoint.build_inputs(token_ids))
        for token_ids in _generate_calibration_inputs(checkpoint)
    ]
    return [np.abs(np.hstack(layer)).max(axis=(0, 1)) for layer in zip(*activations, strict=True)]


def _generate_calibration_inputs(checkpoint: EncoderCheckpoint) -> list[list[int]]:
    from tokenizers import Tokenizer

    tokenizer, rng = Tokenizer.from_file(str(checkpoint.directory / "tokenizer.json")), np.random.default_rng(0)
    tokenizer.no_padding()
    tokenizer.enable_truncation(64)
    # Low ids are the common tokens.
    draws = [tokenizer.get_vocab_size() ** rng.uniform(0.1, 0.9, size) for size in (5, 10, 10, 20, 20, 30, 40, 50)]
    return [tokenizer.encode(tokenizer.decode(draw.astype(int).tolist()) + ".").ids for draw in draws]


def _add_quantized_linear(
    graph: OnnxGraphBuilder, x: str, weight: np.ndarray, bias: np.ndarray, peaks: np.ndarray
) -> str:
    outliers = np.argsort(-peaks)[: OUTLIER_CHANNEL_COUNT * (peaks.max() > 4 * np.median(peaks))]
    channel_scales = np.sqrt(np.maximum(peaks, np.median(peaks)) + 1e-9)
    scaled_weight, inverse_scales = weight.T * channel_scales[:, None], 1 / channel_scales
    scaled_weight[outliers], inverse_scales[outliers] = 0, 0
    # Without VNNI, a CPU adds two neighbouring products in 16 bits, so each pair of weights has to fit in 8.
    pairs = scaled_weight.reshape(-1, 2, scaled_weight.shape[1])
    quantization_step = (
        np.maximum(pairs.clip(min=0).sum(axis=1), -pairs.clip(max=0).sum(axis=1)).max(axis=0) / 127 + 1e-12
    )
    quantized_weight = np.round(scaled_weight / quantization_step).astype(np.int8)
    y = graph.add_node(
        "com.microsoft.DynamicQuantizeMatMul",
        graph.add_node("Mul", x, inverse_scales),
        quantized_weight,
        quantization_step,
        "",
        bias,
    )
    if outliers.size:
        y = graph.add_node(
            "Add", y, graph.add_node("MatMul", graph.add_node("Gather", x, outliers, axis=2), weight.T[outliers])
        )
    return str(y)
