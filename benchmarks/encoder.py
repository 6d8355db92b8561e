"""Compare encoder inference with the same model run through transformers, in float32 and batches of 32.

python -m benchmarks.encoder LAKE [TEXTS]

Embeds a published lake's news quotes in document order, and compares the labels that the lake's champions predict from
both sets of vectors. Times are CPU seconds on one thread, excluding model loading.
"""

import os
import sys
import time
from collections import defaultdict
from functools import cache

import numpy as np
import polars as pl

from quote_lake.models import serving
from quote_lake.models.encoders import encoder, transformer
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake

BATCH_SIZE = 32
QUOTES_SQL = "select text, language from quotes where source = 'news' order by document_id, char_start limit ?"
CHAMPION_TASKS_SQL = "select distinct task from model_scores where is_champion and task <> 'opinion' order by 1"

load_cached_transformer = cache(transformer.load_transformer)


def embed_with_transformers(name: str, texts: list[str]) -> np.ndarray:
    import torch

    tokenizer, model = load_cached_transformer(name)
    batch = tokenizer(texts, padding=True, truncation=True, max_length=encoder.MAX_TOKENS, return_tensors="pt")
    with torch.inference_mode():
        sums = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(dim=1)
    return torch.nn.functional.normalize(sums).numpy()


def predict_labels(lake: Lake, task: str, quotes: pl.DataFrame, vectors: np.ndarray) -> list[str]:
    settings = Settings.from_lake(lake).models
    vector_cache = {encoder.compute_encoder_id(settings.encoder): dict(zip(quotes["text"], vectors, strict=True))}
    labels = []
    for (language,), rows in quotes.group_by("language", maintain_order=True):
        if model := serving.load_champion(lake, task, language, "text_only" if task == "stance" else "champion"):
            if model.task.targets:
                rows = rows.join(pl.DataFrame({"target": model.task.targets}), how="cross")
            labels += model.predict(rows, FeatureProvider(settings, memo=vector_cache))["predicted"].to_list()
    return labels


def main(home: str, quote_count: str = "640") -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    lake = Lake.from_home(home)
    name = Settings.from_lake(lake).models.encoder
    with lake.connect() as db:
        quotes = db.sql(QUOTES_SQL, params=[int(quote_count)]).pl()
        tasks = [task for (task,) in db.sql(CHAMPION_TASKS_SQL).fetchall()]
    backends = {"transformers": embed_with_transformers, "quote lake": encoder.compute_embeddings}
    seconds, vectors = defaultdict(float), defaultdict(list)
    for embed in backends.values():
        embed(name, ["Warming up."])
    # Alternate the backends, so that machine load affects both equally.
    for texts in quotes.iter_slices(BATCH_SIZE):
        for backend, embed in backends.items():
            start = time.process_time()
            vectors[backend].append(embed(name, texts["text"].to_list()))
            seconds[backend] += time.process_time() - start
    for backend in backends:
        print(f"{backend:13} {len(quotes) / seconds[backend]:6.1f} quotes per CPU second")
    print(f"speed-up      {seconds['transformers'] / seconds['quote lake']:6.2f}")
    baseline_vectors, quote_lake_vectors = (np.vstack(vectors[backend]) for backend in backends)
    print(f"mean cosine   {(baseline_vectors * quote_lake_vectors).sum(axis=1).mean():.5f}")
    matches_by_task = {
        task: np.equal(
            predict_labels(lake, task, quotes, baseline_vectors), predict_labels(lake, task, quotes, quote_lake_vectors)
        )
        for task in tasks
    }
    for task, matches in (matches_by_task | {"all": np.concatenate(list(matches_by_task.values()))}).items():
        if matches.size:
            print(f"{task:13} {matches.mean():7.2%} of {matches.size:,} labels unchanged")


if __name__ == "__main__":
    main(*sys.argv[1:])
