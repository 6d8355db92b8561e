"""Accuracy, recall by gender and calibration of the speaker ranker on labelled articles."""

from collections.abc import Sequence

import polars as pl

from quote_lake.models.speakers.fitting import is_same_name
from quote_lake.sources.news.extraction.quotes import attribute_speech
from quote_lake.sources.news.extraction.ranker import FeatureWeights
from training.speakers.corpora import LabelledArticle

PROBABILITY_BIN_BOUNDS = (0.8, 0.9, 0.97)


def print_figures(articles: Sequence[LabelledArticle], weights: FeatureWeights) -> None:
    """Print the share of named speakers that are right, and the share of all utterances that get a wrong name."""
    rows, indirect_rows = [], []
    for article in articles:
        speech = attribute_speech(article.parsed, weights)
        records = [*speech.quotes, *speech.statements]
        rows += [
            {
                "language": article.language,
                "is_direct": index < len(speech.quotes),
                "gender": label.gender,
                "is_named": label.name is not None,
                "is_right": is_same_name(records[index].speaker_name, label.name),
                "probability": records[index].speaker_probability,
            }
            for index, label in article.labels.items()
        ]
        indirect_rows += [
            {
                "gender": label.gender,
                "is_found": any(is_same_name(statement.speaker_name, label.name) for statement in speech.statements),
            }
            for label in article.indirect_only_sources
        ]
    frame, is_right = pl.from_dicts(rows, infer_schema_length=None), pl.col("is_right")
    figures = {
        "utterances": pl.len(),
        "named": pl.col("is_named").sum(),
        "right": is_right.filter("is_named").mean(),
        "wrong": (pl.col("probability").is_not_null() & ~is_right).mean(),
    }
    probability_bin = pl.col("probability").cut(PROBABILITY_BIN_BOUNDS).alias("bin")
    tables = (
        frame.group_by("language", "is_direct").agg(**figures),
        frame.drop_nulls("gender").group_by("language", "gender").agg(**figures),
        frame.drop_nulls("probability").group_by(probability_bin).agg(pl.len(), pl.mean("probability", "is_right")),
        pl.from_dicts(indirect_rows).group_by("gender").agg(indirect_only=pl.len(), found=pl.sum("is_found")),
    )
    for table in tables:
        print(table.sort(table.columns[:2]).write_csv(separator="\t", float_precision=3))
