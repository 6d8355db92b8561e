"""Pre-training on party prediction: the lake's minutes have no stance labels, but every speech has a party."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quote_lake.core.sql_literals import format_sql_string
from quote_lake.models.classifiers.base import Classifier, ModelState
from quote_lake.models.classifiers.heads import TEXT_CLASSIFIER
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.features.blocks import WORD_NGRAMS, DenseBlock
from quote_lake.models.features.provider import FeatureProvider

# Exclude quotes that can get a stance: the model would memorise their party and leak it into the text-only label.
# Other topics are not excluded, so that their labels and search strings do not change this topic's model.
PRETRAINING_SPEECHES_SQL = """
    select quote_id, null::text as target
    from quotes
    anti join (from quote_topics where topic = {scope}) using (quote_id)
    anti join (
        select quote_id from standing_labels left join targets using (target)
        where task = {task} and coalesce({scope_sql}, '') = {scope}
    ) using (quote_id)
    where source = 'minutes' and party is not null and not is_chair and duplicate_of is null and length(text) > 200
"""
MAX_SPEECHES = 10_000
MIN_SPEECHES_PER_PARTY = 20
PARTY_CLASSIFIER = LinearClassifier("who_said", (WORD_NGRAMS,), penalty=3)


@dataclass(frozen=True)
class PartySimilarityBlock(DenseBlock):
    """The score of the pre-trained party classifier for each party."""

    def compute_values(self, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return rows["party_similarity"].to_numpy()


@dataclass(frozen=True)
class PartyPretrainedClassifier(Classifier):
    head: LinearClassifier

    @property
    def uses_speaker(self) -> bool:
        return self.head.uses_speaker

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        (party_state,) = corpus.features.get_or_compute(
            f"{PARTY_CLASSIFIER.name} {corpus.language}",
            [rows["scope"][0]],
            lambda scopes: [_fit_party_classifier(corpus, scope) for scope in scopes],
        )
        return {
            "parties": party_state,
            "head": self.head.fit(_add_party_similarity(party_state, rows, corpus.features), labels, corpus),
        }

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return self.head.predict_scores(
            state["head"], _add_party_similarity(state.get("parties", {}), rows, features), features
        )


def _fit_party_classifier(corpus: TrainingCorpus, scope: str) -> ModelState:
    selection_sql = PRETRAINING_SPEECHES_SQL.format(
        scope=format_sql_string(scope), task=format_sql_string(corpus.task.name), scope_sql=corpus.task.scope_sql
    )
    speeches = corpus.sample_rows(MAX_SPEECHES, selection_sql).filter(pl.len().over("party") >= MIN_SPEECHES_PER_PARTY)
    if len(parties := sorted(set(speeches["party"]))) < 2:
        return {}
    return PARTY_CLASSIFIER.fit(speeches.with_columns(y=pl.col("party").rank("dense") - 1), parties, corpus)


def _add_party_similarity(party_state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> pl.DataFrame:
    similarity = (
        PARTY_CLASSIFIER.predict_scores(party_state, rows, features)
        if party_state
        else np.zeros((len(rows), 1), np.float32)
    )
    return rows.with_columns(party_similarity=pl.Series(similarity))


CANDIDATES = [
    PartyPretrainedClassifier(
        "pretrained_on_speeches",
        replace(TEXT_CLASSIFIER, blocks=(*TEXT_CLASSIFIER.blocks, PartySimilarityBlock(weight=0.5))),
    )
]
