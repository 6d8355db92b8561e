"""The student's training data: model-labelled passages, and passages of speeches with their party."""

from pathlib import Path

import polars as pl

from quote_lake.models.datasets.passages import split_passages

LABELS_PATH = Path(__file__).with_name("danish.csv")
"""Each passage's file, Parquet row and character offsets, and its label on each target. A large language model
labelled them by the guidelines in facts/topics.toml, without the speaker or the party.
"""
SPEECHES_FILE = "extra/folketing_immigration_speeches.parquet"
POSITIONS_BY_PARTY = {
    "DF": 1.0,
    "NB": 1.0,
    "KF": 0.7,
    "V": 0.6,
    "LA": 0.5,
    "S": 0.3,
    "SF": -0.8,
    "RV": -1.0,
    "EL": -1.0,
    "ALT": -1.0,
}
"""An approximate position on tightening immigration policy at the time of the speeches, from -1 (against) to 1."""


def load_labelled_passages(data_directory: Path) -> pl.DataFrame:
    """Return the rows of `LABELS_PATH` with their `text`."""
    labels, speeches = pl.read_csv(LABELS_PATH), pl.read_parquet(data_directory / SPEECHES_FILE)["text"]
    texts = [
        (speeches[row] if file == SPEECHES_FILE else (data_directory / file).read_text(encoding="utf-8"))[start:end]
        for file, row, start, end in labels.select("file", "row", "start", "end").rows()
    ]
    return labels.with_columns(text=pl.Series(texts))


def load_speech_passages(data_directory: Path) -> pl.DataFrame:
    """Return the `text` of each passage of the speeches, with the `position` of the speaker's party."""
    speeches = pl.read_parquet(data_directory / SPEECHES_FILE)
    position = pl.col("party").replace_strict(POSITIONS_BY_PARTY, default=None, return_dtype=pl.Float64)
    passages = pl.Series([split_passages(text) for text in speeches["text"]])
    return speeches.select(text=passages, position=position).explode("text").drop_nulls()
