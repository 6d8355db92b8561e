"""The seed sentences of languages/<code>/tone.toml as examples. They train a model and never validate one."""

import polars as pl

from quote_lake.core.labels import EMOTIONS
from quote_lake.languages.loader import load_language_data
from quote_lake.models.datasets.schema import conform_to_schema


def load_polarity_seeds() -> pl.DataFrame:
    return conform_to_schema(_load_seed_sentences().select("text", "language", label="polarity"))


def load_emotion_seeds() -> pl.DataFrame:
    pairs = _load_seed_sentences().join(pl.DataFrame({"target": EMOTIONS}), how="cross")
    label = pl.when(pl.col("emotion") == pl.col("target")).then(pl.lit("present")).otherwise(pl.lit("absent"))
    return conform_to_schema(pairs.select("text", "language", "target", label=label))


def _load_seed_sentences() -> pl.DataFrame:
    return pl.DataFrame(
        {"text": text, "language": language, "polarity": polarity, "emotion": emotion}
        for language, tone_data in load_language_data("tone").items()
        for polarity, emotions in tone_data["examples"].items()
        for emotion, lines in emotions.items()
        for text in lines.splitlines()
    )
