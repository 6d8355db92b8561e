"""Few-shot stance classifiers that use the language file's cues and seeds, and pre-training on the lake's speeches."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from quote_lake.languages.loader import load_language_data
from quote_lake.models.classifiers.base import Classifier, ModelState, append_examples
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.classifiers.party_similarity import PartyPretrainedClassifier, PartySimilarityBlock
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.features.blocks import (
    CHARACTER_NGRAMS,
    CategoryBlock,
    CrossedBlock,
    EmbeddingBlock,
    FeatureBlock,
    NgramBlock,
)
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.spec import TaskSpec


@dataclass(frozen=True)
class CueCountBlock(FeatureBlock):
    """Log counts of each category of cue word, such as demands, scorn and procedural terms."""

    def fit(self, rows: pl.DataFrame, features: FeatureProvider) -> ModelState:
        """Store the patterns in the state, so that an edit to the language file cannot change the feature columns."""
        cues = load_language_data("stance").get(rows["language"][0], {}).get("cues", {})
        state = {"patterns": np.array(list(cues.values()), dtype=str)}
        values = _count_cue_matches(state, rows)
        return state | {"mean": values.mean(axis=0), "spread": (values.std(axis=0) + 0.01) * np.sqrt(len(cues))}

    def transform(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return np.asarray((_count_cue_matches(state, rows) - state["mean"]) * self.weight / state["spread"])


def _count_cue_matches(state: ModelState, rows: pl.DataFrame) -> np.ndarray:
    counts = [rows["text"].str.count_matches(f"(?i){pattern}") for pattern in state["patterns"]]
    return np.log1p(np.array(counts, np.float32).reshape(-1, len(rows)).T)


def load_stance_seeds(language: str) -> pl.DataFrame:
    """Return the synthetic statements in the stance file of `language` as training examples."""
    statements = [
        (line, target, label)
        for target, seeds_by_label in load_language_data("stance").get(language, {}).get("seeds", {}).items()
        for label, lines in seeds_by_label.items()
        for line in lines.splitlines()
    ]
    return conform_to_schema(
        pl.DataFrame(statements, dict.fromkeys(("text", "target", "label"), pl.String), orient="row")
    )


@dataclass(frozen=True)
class SeedAugmentedClassifier(Classifier):
    """A wrapper that adds the language file's synthetic statements on each target to the training rows."""

    base_classifier: Classifier

    @property
    def uses_speaker(self) -> bool:
        return self.base_classifier.uses_speaker

    def adapt_to_task(self, task: TaskSpec) -> Classifier | None:
        return super().adapt_to_task(task) if task.name == "stance" else None

    def fit(self, rows: pl.DataFrame, labels: list[str], corpus: TrainingCorpus) -> ModelState:
        seed_rows = load_stance_seeds(corpus.language).join(rows, on="target", how="semi", maintain_order="left")
        return self.base_classifier.fit(append_examples(rows, seed_rows, labels), labels, corpus)

    def predict_scores(self, state: ModelState, rows: pl.DataFrame, features: FeatureProvider) -> np.ndarray:
        return self.base_classifier.predict_scores(state, rows, features)


GUIDED_TEXT_BLOCKS = (
    CHARACTER_NGRAMS,
    NgramBlock("word", (1, 2), weight=0.7),
    EmbeddingBlock(),
    CueCountBlock(weight=0.55),
    PartySimilarityBlock(weight=0.45),
    CategoryBlock("target", weight=0.5),
)
# The same words mean different things from different parties, so each party gets additional text weights.
GUIDED_SPEAKER_BLOCKS = (
    CategoryBlock("party", weight=1.4),
    CategoryBlock("speaker", weight=0.7),
    CrossedBlock("party", GUIDED_TEXT_BLOCKS, weight=1.2),
)

CANDIDATES = [
    SeedAugmentedClassifier(name, PartyPretrainedClassifier(name, LinearClassifier(name, blocks)))
    for name, blocks in {
        "guided_text": GUIDED_TEXT_BLOCKS,
        "guided_text_by_party": (*GUIDED_TEXT_BLOCKS, *GUIDED_SPEAKER_BLOCKS),
    }.items()
]
