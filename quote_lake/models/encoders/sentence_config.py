"""An encoder's sentence-transformers configuration: how a text is prepared, and how its token vectors are combined."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

DEFAULT_MAX_TOKENS = 128
"""The sequence length of a model without a sentence-transformers configuration."""
POOLING_FUNCTIONS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "cls": lambda vectors, positions: vectors[0],
    "max": lambda vectors, positions: vectors.max(axis=0),
    "mean": lambda vectors, positions: vectors.mean(axis=0),
    "mean_sqrt_len_tokens": lambda vectors, positions: vectors.sum(axis=0) / np.sqrt(len(vectors)),
    "weightedmean": lambda vectors, positions: np.average(vectors, axis=0, weights=positions + 1),
    "lasttoken": lambda vectors, positions: vectors[-1],
}
"""In the order in which older configurations, which have a flag per mode, concatenate them."""
ACTIVATION_FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Identity": lambda vectors: vectors,
    "Tanh": np.tanh,
    "ReLU": lambda vectors: vectors.clip(min=0),
}


def normalize_vectors(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


@dataclass(frozen=True)
class DenseLayer:
    path: str
    activation: str

    def apply(self, directory: Path, vectors: np.ndarray) -> np.ndarray:
        from safetensors.numpy import load_file

        weights = load_file(directory / self.path / "model.safetensors")
        outputs = vectors @ weights["linear.weight"].T + weights.get("linear.bias", 0)
        return ACTIVATION_FUNCTIONS[self.activation](outputs)


@dataclass(frozen=True)
class SentenceConfig:
    """The defaults describe a plain transformer, whose token vectors are averaged."""

    input_path: str = ""
    """The subdirectory with the tokenizer and the weights."""
    is_static: bool = False
    """Whether token vectors are looked up in a table instead of computed by a transformer."""
    max_tokens: int = DEFAULT_MAX_TOKENS
    is_lowercased: bool = False
    prompt: str = ""
    pools_prompt: bool = True
    pooling_modes: tuple[str, ...] = ("mean",)
    layers: tuple[DenseLayer | None, ...] = ()
    """The layers after pooling. None is a normalisation."""
    dimension_count: int | None = None

    def prepare_text(self, text: str) -> str:
        text = self.prompt + text[: 12 * self.max_tokens]
        return text.lower() if self.is_lowercased else text

    def combine_tokens(self, directory: Path, token_vectors: list[np.ndarray], skipped_count: int) -> np.ndarray:
        """Return a unit vector for each matrix in `token_vectors`, without its first `skipped_count` tokens."""
        vectors = np.array(
            [
                np.hstack(
                    [
                        POOLING_FUNCTIONS[mode](matrix[skipped_count:], np.arange(skipped_count, len(matrix)))
                        for mode in self.pooling_modes
                    ]
                )
                for matrix in token_vectors
            ]
        )
        for layer in self.layers:
            vectors = layer.apply(directory, vectors) if layer else normalize_vectors(vectors)
        return normalize_vectors(vectors[:, : self.dimension_count])


def read_modules(directory: Path) -> list[tuple[str, str]]:
    """Return the class name and the subdirectory of each module in modules.json. A plain model has none."""
    modules = _read_json(directory / "modules.json")
    return [(module["type"].rpartition(".")[2], module["path"]) for module in modules]


def read_sentence_config(directory: Path) -> SentenceConfig:
    """Read the configuration in `directory`. Raise ValueError if it has a module that is not implemented here."""
    if not (modules := read_modules(directory)):
        return SentenceConfig()
    model_options = _read_json(directory / "config_sentence_transformers.json")
    prompt_name = model_options.get("default_prompt_name")
    config = SentenceConfig(
        prompt=model_options["prompts"][prompt_name] if prompt_name else "",
        dimension_count=model_options.get("truncate_dim"),
    )
    for kind, path in modules:
        config = _apply_module(config, kind, directory, path)
    # The result is always normalised, so a final normalisation changes nothing.
    return replace(config, layers=config.layers[:-1]) if config.layers[-1:] == (None,) else config


def _apply_module(config: SentenceConfig, kind: str, directory: Path, path: str) -> SentenceConfig:
    options = _read_json(directory / path / "config.json")
    match kind:
        case "Transformer":
            text_options = _read_json(directory / path / "sentence_bert_config.json")
            max_tokens = text_options.get("max_seq_length") or min(
                _read_json(directory / path / "tokenizer_config.json").get("model_max_length", 512),
                options.get("max_position_embeddings", 512),
            )
            is_lowercased = text_options.get("do_lower_case", False)
            return replace(config, input_path=path, max_tokens=int(max_tokens), is_lowercased=is_lowercased)
        case "StaticEmbedding":
            return replace(config, input_path=path, is_static=True, max_tokens=100_000)
        case "Pooling" if options:
            modes = options.get("pooling_mode") or [
                mode
                for mode in POOLING_FUNCTIONS
                if any(options.get(f"pooling_mode_{mode}{suffix}") for suffix in ("", "_token", "_tokens"))
            ]
            return replace(
                config,
                pooling_modes=(modes,) if isinstance(modes, str) else tuple(modes or ["mean"]),
                pools_prompt=options.get("include_prompt", True),
            )
        case "Dense" if options:
            activation = options.get("activation_function", "Tanh").rpartition(".")[2]
            is_plain = options.get("module_input_name") != "token_embeddings" and not options.get("use_residual")
            if is_plain and activation in ACTIVATION_FUNCTIONS:
                return replace(config, layers=(*config.layers, DenseLayer(path, activation)))
        case "Normalize":
            return replace(config, layers=(*config.layers, None))
    raise ValueError(f"its sentence-transformers module {kind} in {path!r} is incomplete or not supported")


def _read_json(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.exists() else {}
