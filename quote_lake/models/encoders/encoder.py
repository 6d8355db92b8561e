"""Sentence embeddings, as an encoder's sentence-transformers configuration defines them. They run in a worker."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Any

import numpy as np

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.hashing import compute_content_id
from quote_lake.models.encoders import hub, transformer
from quote_lake.models.encoders.onnx_graph import EncoderCheckpoint, build_quantized_graph, create_session
from quote_lake.models.encoders.sentence_config import DEFAULT_MAX_TOKENS, SentenceConfig, read_sentence_config

VERSION = 1
MAX_TOKENS = DEFAULT_MAX_TOKENS

type TokenEncoder = Callable[[list[str]], list[np.ndarray]]


def compute_embeddings(name: str, texts: list[str], ignore_config: bool = False) -> np.ndarray:
    """Return a unit vector for each of `texts`. With `ignore_config`, it is the mean of the token vectors."""
    with hub.translate_load_errors(name):
        directory, config = _resolve_encoder(name, ignore_config)
        encode_texts = _load_encoder(name, directory, config, _hash_files(directory, config))
        # The prompt's last token is the separator, which stays in the pooled part of a full text.
        skipped_count = len(encode_texts([config.prompt])[0]) - 1 if config.prompt and not config.pools_prompt else 0
        vectors = config.combine_tokens(directory, encode_texts([*map(config.prepare_text, texts)]), skipped_count)
        return np.asarray_chkfinite(vectors)


def compute_token_vectors(name: str, texts: list[str]) -> list[np.ndarray]:
    with hub.translate_load_errors(name):
        directory, config = _resolve_encoder(name, ignore_config=True)
        encode_texts = _load_encoder(name, directory, config, _hash_files(directory, config))
        return encode_texts([*map(config.prepare_text, texts)])


def compute_encoder_id(name: str, ignore_config: bool = False) -> str:
    """Return a hash of everything that determines the vectors of the encoder `name`, which its name does not."""
    with hub.translate_load_errors(name):
        directory, config = _resolve_encoder(name, ignore_config)
        return compute_content_id(VERSION, config, _hash_files(directory, config))


def find_encoder_id(name: str) -> str | None:
    """Return `compute_encoder_id` without downloading anything, or None if the encoder cannot be loaded."""
    try:
        return compute_encoder_id(name) if hub.find_encoder_directory(name) else None
    except ModelUnavailableError:
        return None


def _resolve_encoder(name: str, ignore_config: bool) -> tuple[Path, SentenceConfig]:
    if ignore_config:
        return hub.resolve_model_directory(name), SentenceConfig()
    directory = hub.resolve_encoder_directory(name)
    return directory, read_sentence_config(directory)


def _hash_files(directory: Path, config: SentenceConfig) -> str:
    """Return a hash of the weights and the vocabulary. They are read again only when a file's metadata changes."""
    files = [
        file
        for path in (config.input_path, *(layer.path for layer in config.layers if layer))
        for pattern in ("config.json", "model*.safetensors", "tokenizer.json", "vocab.*")
        for file in sorted((directory / path).glob(pattern))
    ]

    def hash_content() -> bytes:
        digests = []
        for file in files:
            with file.open("rb") as stream:
                digests.append(file_digest(stream, "sha256").hexdigest())
        return compute_content_id(*digests).encode()

    signature = compute_content_id(*((file.resolve(), file.stat().st_size, file.stat().st_ctime_ns) for file in files))
    return hub.get_or_build_asset(f"{signature}.hash", hash_content).decode()


@lru_cache(2)
def _load_encoder(name: str, directory: Path, config: SentenceConfig, files_hash: str) -> TokenEncoder:
    checkpoint = EncoderCheckpoint(directory / config.input_path)
    if config.is_static:
        return _load_static_encoder(checkpoint.directory)
    # Importing torch takes seconds, so query it for a GPU only if a driver is installed.
    has_gpu = shutil.which("nvidia-smi") and transformer.is_torch_installed() and transformer.get_device().type != "cpu"
    if checkpoint.is_supported and not has_gpu:
        return _load_onnx_encoder(checkpoint, config.max_tokens, files_hash)
    transformer.require_torch(f"the model {name}")
    return _load_torch_encoder(str(checkpoint.directory), config.max_tokens)


def _load_static_encoder(directory: Path) -> TokenEncoder:
    from safetensors.numpy import load_file

    tokenizer, tensors = _load_tokenizer(directory), load_file(directory / "model.safetensors")
    if len(tensors) != 1:
        raise ValueError(f"expected one table of static token vectors, found {sorted(tensors)}")
    (table,) = tensors.values()
    empty_text_vectors = np.zeros((1, table.shape[1]), np.float32)
    return lambda texts: [
        table[encoding.ids].astype(np.float32) if encoding.ids else empty_text_vectors
        for encoding in tokenizer.encode_batch(texts, add_special_tokens=False)
    ]


def _load_tokenizer(directory: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


def _load_onnx_encoder(checkpoint: EncoderCheckpoint, max_tokens: int, files_hash: str) -> TokenEncoder:
    graph = hub.get_or_build_asset(f"{files_hash}.{VERSION}.onnx", lambda: build_quantized_graph(checkpoint))
    session, tokenizer = create_session(graph), _load_tokenizer(checkpoint.directory)
    tokenizer.enable_truncation(max_tokens)

    def encode_text(text: str) -> Any:
        return session.run(None, checkpoint.build_inputs(tokenizer.encode(text).ids))[0][0]

    def encode_texts(texts: list[str]) -> list[np.ndarray]:
        with ThreadPoolExecutor(int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)) as executor:
            return list(executor.map(encode_text, texts))

    return encode_texts


def _load_torch_encoder(name: str, max_tokens: int = MAX_TOKENS) -> TokenEncoder:
    tokenizer, model = transformer.load_transformer(name)
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    import torch

    def encode_texts(texts: list[str]) -> list[np.ndarray]:
        with torch.inference_mode():
            return [
                vectors[mask.bool()].cpu().numpy()
                for batch in transformer.iter_token_batches(tokenizer, max_tokens, texts)
                for vectors, mask in zip(model(**batch).last_hidden_state, batch["attention_mask"], strict=True)
            ]

    return encode_texts
