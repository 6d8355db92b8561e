"""Rebuild the weights of the pretrained opinion model, and print its scores on held-out dossiers.

Usage: python training/opinion/train.py [--test] LAKE_FILE...

The lakes hold the files that labels.csv names. The labels were made by a language model on the sentences of release
0.1.0, so a lake of that release matches them all. A label finds its sentence by file name and digest.
"""

import argparse
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
from scipy.sparse import hstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from quote_lake.core.hashing import compute_content_id
from quote_lake.models.classifiers.base import ModelState
from quote_lake.models.features.blocks import Matrix
from quote_lake.models.tasks.opinion import pretrained
from quote_lake.models.tasks.opinion.context import CONTEXT_SQL
from quote_lake.models.tasks.opinion.task import compute_strict_and_flexible_metrics, read_example_file
from quote_lake.sources.wob.opinion_rules import NO_OPINION_LABEL

DIRECTORY = Path(__file__).parent
INVERSE_PENALTY = 2.0
FOLD_COUNT = 4
DIGEST_CHARS = 8
SENTENCES_SQL = f"""
    select parse_filename(f.path) as file, q.text, q.passage_id, q.char_start, c.* exclude (quote_id)
    from ({CONTEXT_SQL}) c join quotes q using (quote_id) join documents d using (document_id)
    join files f on f.file_id = d.file_id
    order by f.path, d.first_page, q.char_start
"""


def load_labelled_sentences(lake_files: list[str]) -> pl.DataFrame:
    sentences = pl.concat(duckdb.connect(file, read_only=True).sql(SENTENCES_SQL).pl() for file in lake_files)
    digests = [compute_content_id(text)[:DIGEST_CHARS] for text in sentences["text"]]
    sentences = sentences.with_columns(digest=pl.Series(digests)).unique(["file", "digest"], keep="first")
    labels = pl.read_csv(DIRECTORY / "labels.csv", infer_schema=False).select("file", "digest", "label")
    rows = labels.join(sentences, ["file", "digest"], maintain_order="left")
    print(f"Found {len(rows):,} of {len(labels):,} labelled sentences")
    return rows.join(pl.read_csv(DIRECTORY / "dossiers.csv"), "file", maintain_order="left")


class Trainer:
    """Fits the three regressions on subsets of `rows`, whose features it computes once."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.invented_rows = read_example_file(DIRECTORY / "invented_examples.txt")
        self.texts = pretrained.list_distinct_texts(pl.concat([rows, self.invented_rows], how="diagonal"))
        self.features = pretrained.build_sentence_features(self.texts)

    def fit_weights(self, rows: pl.DataFrame) -> ModelState:
        """Fit on `rows`. The context weights are fitted on sentence scores from other dossiers."""
        context_features, is_opinion = [], []
        for training_indices, test_indices in GroupKFold(FOLD_COUNT).split(rows, groups=rows["dossier"]):
            weights = self._fit_sentence_weights(rows[training_indices])
            context_features.append(self._build_context_features(rows[test_indices], weights))
            is_opinion += (rows[test_indices]["label"] != NO_OPINION_LABEL).to_list()
        context_model = LogisticRegression(fit_intercept=False).fit(np.vstack(context_features), is_opinion)
        opinion_rows = pl.concat([rows, self.invented_rows], how="diagonal").filter(pl.col("label") != NO_OPINION_LABEL)
        kind_weights = [
            _fit_regression(self._get_features(opinion_rows), opinion_rows["label"] == kind)
            for kind in pretrained.OPINION_KINDS
        ]
        return {
            "sentence": self._fit_sentence_weights(rows),
            "context": context_model.coef_[0],
            # Rounded, so that the file compresses well.
            "kind": np.column_stack(kind_weights).round(2),
        }

    def predict_labels(self, rows: pl.DataFrame, weights: ModelState) -> pl.DataFrame:
        """Return `rows` with `predicted`, which only distinguishes an opinion from `none`."""
        log_odds = self._build_context_features(rows, weights["sentence"]) @ weights["context"]
        is_flagged = log_odds > pretrained.PRETRAINED_CLASSIFIER.threshold
        return rows.with_columns(predicted=np.where(is_flagged, "opinion", NO_OPINION_LABEL))

    def _fit_sentence_weights(self, rows: pl.DataFrame) -> np.ndarray:
        examples = pl.concat([rows, self.invented_rows], how="diagonal")
        # This column absorbs the higher share of opinions among the invented examples, and is then dropped.
        is_invented = examples["dossier"].is_null().to_numpy()[:, None].astype(float)
        features = hstack([self._get_features(examples), is_invented], format="csr")
        return _fit_regression(features, examples["label"] != NO_OPINION_LABEL)[:-1]

    def _build_context_features(self, rows: pl.DataFrame, sentence_weights: np.ndarray) -> np.ndarray:
        scores = self.features @ sentence_weights.astype(float)
        return pretrained.build_context_features(rows, dict(zip(self.texts, scores, strict=True)))

    def _get_features(self, rows: pl.DataFrame) -> Matrix:
        indices = rows["text"].replace_strict(self.texts, range(len(self.texts)), return_dtype=pl.Int64)
        return self.features[indices.to_numpy()]


def _fit_regression(features: Matrix, targets: pl.Series) -> np.ndarray:
    model = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", fit_intercept=False, random_state=0)
    return model.fit(features, targets.to_numpy()).coef_[0].astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lake_files", nargs="+")
    parser.add_argument("--test", action="store_true", help="first fit without the test dossiers, and score those")
    arguments = parser.parse_args()
    rows = load_labelled_sentences(arguments.lake_files)
    trainer = Trainer(rows)
    if arguments.test:
        predictions = trainer.predict_labels(rows.filter("is_test"), trainer.fit_weights(rows.filter(is_test=False)))
        print(f"Test dossiers, {len(predictions):,} sentences:", compute_strict_and_flexible_metrics(predictions))
    np.savez_compressed(pretrained.WEIGHTS_FILE, **trainer.fit_weights(rows))


if __name__ == "__main__":
    main()
