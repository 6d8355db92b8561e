"""A synthetic debate on wolves and tiny random transformers, so that model tests are fast and download nothing."""

import csv
import io
import json
import random
from contextlib import contextmanager

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from quote_lake.models.context import ModelContext
from quote_lake.models.inference import update_predictions
from quote_lake.models.tracking.champions import sync_champions
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.models.training import TrainingRequest, train_task
from quote_lake.warehouse.database import Warehouse

CUES = {"for": "vi skal skyde flere ulve", "against": "vi skal frede alle ulve", "neutral": "vi tæller stadig ulve"}
FILLER_TEXT = (
    "heden skoven marken gården bakken åen mosen engen klitten fjorden sommer vinter forår efterår morgen aften"
)
FILLER_WORDS = FILLER_TEXT.split()
PARTIES = {"for": "Venstre", "against": "Enhedslisten", "neutral": "Socialdemokratiet"}
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", *sorted({*FILLER_WORDS, *" ".join(CUES.values()).split()})]
TOPIC_TOML = """
[topics.wolves]
search = "ulv*"
language = "da"
[topics.wolves.targets.culling]
for_means = "wants wolves shot"
against_means = "wants wolves protected"
"""


def generate_statements(count, seed=0):
    """Yield text, label and party. One text in eight has a random cue, and one row in three a random party."""
    rng, labels = random.Random(seed), list(CUES)
    for index in range(count):
        label = labels[index % 3]
        cue = CUES[rng.choice(labels) if index % 8 == 7 else label]
        party = PARTIES[rng.choice(labels) if rng.random() < 0.33 else label]
        yield " ".join([*rng.sample(FILLER_WORDS, 2), cue, *rng.sample(FILLER_WORDS, 2)]), label, party


def build_stance_label_csv(rows, target="culling"):
    writer = csv.writer(buffer := io.StringIO())
    writer.writerow(["text", "task", "label", "target", "language", "party", "speaker"])
    writer.writerows([text, "stance", label, target, "da", party, f"Bo {party}sen"] for text, label, party in rows)
    return buffer.getvalue()


def create_tiny_transformer(directory, model_type="bert"):
    directory.mkdir(parents=True)
    hidden_size, rng = 32, np.random.default_rng(0)
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(VOCABULARY)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    special_tokens = [("[CLS]", 2), ("[SEP]", 3)]
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", "[CLS] $A [SEP] $B [SEP]", special_tokens
    )
    tokenizer.save(str(directory / "tokenizer.json"))
    tokenizer_config = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "[PAD]", "unk_token": "[UNK]"}
    (directory / "tokenizer_config.json").write_text(json.dumps(tokenizer_config))
    labels = ["contradiction", "entailment", "neutral"]
    config = {
        **{
            "model_type": model_type,
            "vocab_size": len(VOCABULARY),
            "hidden_size": hidden_size,
            "intermediate_size": hidden_size,
        },
        **{"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 200, "type_vocab_size": 2},
        **{"hidden_act": "gelu", "layer_norm_eps": 1e-12, "pad_token_id": 0},
        **{"id2label": dict(enumerate(labels)), "label2id": {name: index for index, name in enumerate(labels)}},
    }
    (directory / "config.json").write_text(json.dumps(config))
    sizes = {"word": (len(VOCABULARY), 1.0), "position": (200, 0.2), "token_type": (2, 0.2)}
    weights = {
        f"embeddings.{name}_embeddings.weight": rng.normal(0, std, (row_count, hidden_size))
        for name, (row_count, std) in sizes.items()
    }
    layer = "encoder.layer.0"
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(hidden_size), f"{name}.LayerNorm.bias": np.zeros(hidden_size)}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (
        *(f"{layer}.{suffix}" for suffix in (*attention, "intermediate.dense", "output.dense")),
        "pooler.dense",
    ):
        weights |= {
            f"{name}.weight": rng.normal(0, 0.2, (hidden_size, hidden_size)),
            f"{name}.bias": rng.normal(0, 0.1, hidden_size),
        }
    # Simulate the outlier channels of real encoders.
    weights[f"{layer}.intermediate.dense.bias"][3] = 200
    weights[f"{layer}.output.dense.weight"][:, 3] /= 200
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, directory / "model.safetensors")
    return directory


def write_model_settings(lake, encoder, extra_settings=""):
    lake.settings_file.write_text(
        f"[run]\nworkers = 1\n[models]\nencoder = '{encoder}'\n{extra_settings}\n{TOPIC_TOML}"
    )
    return lake


@contextmanager
def open_model_context(lake, pool=None):
    with Warehouse.open(lake) as warehouse:
        yield ModelContext(warehouse, MlflowStore.from_lake(lake), pool)


def run_stance_pipeline(context, request=TrainingRequest()):  # noqa: B008
    """Run the nightly job's stance steps without Dagster. Return the trained languages and the prediction count."""
    trained_languages = train_task(context, "stance", request)
    sync_champions(context)
    return trained_languages, update_predictions(context)
