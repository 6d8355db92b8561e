"""Tests of the sentence encoder and its vector cache."""

import json
import shutil

import numpy as np
import pytest
from distributed import LocalCluster
from safetensors.numpy import load_file, save_file

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.worker_pool import DaskWorkerPool
from quote_lake.models.encoders import encoder as encoding
from quote_lake.models.encoders import hub
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.features.provider import MEAN_POOLING_ID, FeatureProvider
from quote_lake.settings.models import ModelSettings
from tests.support.models import create_tiny_transformer, generate_statements

TEXTS = ["", "ukendt", "ulve " * 400, *(text for text, _, _ in generate_statements(70))]


@pytest.mark.parametrize("model_type", ["bert", "xlm-roberta"])
def test_quantized_graph_matches_transformers(tmp_path, model_type):
    name = str(create_tiny_transformer(tmp_path / "model", model_type))
    expected = np.array([vectors.mean(axis=0) for vectors in encoding._load_torch_encoder(name)(TEXTS)])
    cosines = (encoding.compute_embeddings(name, TEXTS) * expected).sum(axis=1) / np.linalg.norm(expected, axis=1)
    assert 0.999 < cosines.min() < 1


def test_embedding_is_independent_of_batch_and_worker_pool(encoder):
    settings = ModelSettings(encoder=str(encoder))
    expected = np.vstack([FeatureProvider(settings).embed_texts([text]) for text in TEXTS])
    with (
        LocalCluster(n_workers=2, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as cluster,
        DaskWorkerPool(cluster.scheduler_address) as pool,
    ):
        assert np.array_equal(FeatureProvider(settings, pool=pool).embed_texts(TEXTS), expected)


def write_sentence_config(directory, pooling, kinds=(), prompt=None):
    modules = [("Transformer", ""), ("Pooling", "1_Pooling"), *((kind, f"2_{kind}") for kind in kinds)]
    files = {
        "modules.json": [{"type": f"sentence_transformers.models.{kind}", "path": path} for kind, path in modules],
        "1_Pooling/config.json": pooling,
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
        "sentence_bert_config.json": {"max_seq_length": 6, "do_lower_case": True},
        "config_sentence_transformers.json": {"prompts": {"query": prompt}, "default_prompt_name": prompt and "query"},
    }
    for name, content in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(json.dumps(content))
    return str(directory)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda tokens: tokens[0]),
        ({"pooling_mode": "lasttoken"}, lambda tokens: tokens[-1]),
        ({"pooling_mode_max_tokens": True}, lambda tokens: tokens.max(axis=0)),
        ({"pooling_mode": "mean", "include_prompt": False}, lambda tokens: tokens[2:].mean(axis=0)),
    ],
)
def test_embedding_follows_the_prompt_length_pooling_and_dense_layer(tmp_path, pooling, pool):
    name = write_sentence_config(create_tiny_transformer(tmp_path / "model"), pooling, ["Dense"], prompt="morgen ")
    weight, bias = np.random.default_rng(0).normal(0, 0.2, (8, 32)), np.linspace(-1, 1, 8)
    save_file({"linear.weight": weight, "linear.bias": bias}, tmp_path / "model/2_Dense/model.safetensors")
    (tokens,) = encoding.compute_token_vectors(name, ["morgen vi skal frede"])
    expected = np.tanh(weight @ pool(tokens) + bias)
    (actual,) = encoding.compute_embeddings(name, ["Vi skal FREDE alle ulve"])
    assert actual == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)


def test_model_of_release_0_1_0_keeps_its_mean_pooled_vectors(tmp_path):
    settings = ModelSettings(encoder=str(create_tiny_transformer(tmp_path / "model")))
    expected = FeatureProvider(settings).embed_texts(TEXTS[:5])
    write_sentence_config(tmp_path / "model", {"pooling_mode": "cls"})
    assert np.array_equal(
        FeatureProvider(settings, expected_encoder_id=MEAN_POOLING_ID).embed_texts(TEXTS[:5]), expected
    )


def test_vectors_are_keyed_by_weights_and_not_by_name(lake, tmp_path):
    settings = ModelSettings(encoder=str(create_tiny_transformer(tmp_path / "model")))
    features = FeatureProvider(settings, VectorCache(lake))
    embeddings, encoder_id = features.embed_texts(["ulve"]), features.get_encoder_id()
    copy_settings = ModelSettings(encoder=str(shutil.copytree(tmp_path / "model", tmp_path / "copy")))
    assert list(FeatureProvider(copy_settings, VectorCache(lake)).get_cached_embeddings(["ulve"])) == ["ulve"]

    weights = load_file(file := tmp_path / "model/model.safetensors")
    weights["embeddings.word_embeddings.weight"] *= -1
    file.unlink()
    save_file(weights, file)
    assert not np.allclose(FeatureProvider(settings, VectorCache(lake)).embed_texts(["ulve"]), embeddings, atol=0.05)
    with pytest.raises(ModelUnavailableError, match="other weights"):
        FeatureProvider(settings, expected_encoder_id=encoder_id).embed_texts(["ulve"])


def test_end_of_a_long_text_changes_its_embedding(encoder):
    texts = ["heden " * 200 + ending * 90 for ending in ("skyde ", "frede ")]
    first, second = FeatureProvider(ModelSettings(encoder=str(encoder))).embed_long_texts(texts)
    assert first @ second < 0.99


@pytest.mark.parametrize(
    ("file_name", "content"),
    [
        ("model.safetensors", b"cut"),
        ("tokenizer.json", b"{"),
        ("config.json", b"{"),
        ("modules.json", b"<html>"),
        ("modules.json", b'[{"type": "custom.Router", "path": ""}]'),
    ],
)
def test_error_names_a_model_that_cannot_be_loaded(tmp_path, file_name, content):
    (create_tiny_transformer(tmp_path / "damaged") / file_name).write_bytes(content)
    with pytest.raises(ModelUnavailableError, match="damaged cannot be loaded"):
        FeatureProvider(ModelSettings(encoder=str(tmp_path / "damaged"))).embed_texts(["ulve"])


def test_encoder_that_was_cached_without_its_configuration_is_downloaded_once_more(tmp_path, monkeypatch):
    directory = create_tiny_transformer(tmp_path / "snapshot")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda name, file_name: str(directory / file_name))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, allow_patterns: str(directory))
    assert hub.find_encoder_directory("someone/plain") is None
    assert hub.resolve_encoder_directory("someone/plain") == hub.find_encoder_directory("someone/plain") == directory
