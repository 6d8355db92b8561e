"""Score the sentences of a text by how well they match the chosen labels. No part of the text is stored."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import PurePath

import numpy as np
import polars as pl

from quote_lake.core.errors import LakeError
from quote_lake.formats.file import File
from quote_lake.formats.pages.loader import PAGED_SUFFIXES, count_pages
from quote_lake.languages.loader import detect_language
from quote_lake.models.artifact import TrainedModel
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.serving import load_champion
from quote_lake.settings.models import ModelSettings
from quote_lake.sources.registry import SOURCES, parse_file
from quote_lake.sources.wob.sentences import iter_sentence_spans
from quote_lake.storage.lake import Lake

SCORING_TASKS = ("role", "employer", "polarity", "emotion")
MAX_SENTENCES = 3000
MAX_PAGES = 100
MAX_LISTED_SENTENCES = 10
NO_KEYWORD_FACTOR = 0.05
"""The score factor of a sentence without any keyword. It is above 0 so that such sentences are still ranked."""
HARD_BREAK_PATTERN = re.compile(
    r"""\n(?=[\n\-–•])                             # Before a blank line, a dash or a bullet.
    | \n(?<![^\n]{55}[\w,]\n)(?![a-zà-ÿ])        # Not a soft wrap: after a full line, or before lower case.
    | (?<=[。！？])(?![」』）。！？])                # Japanese has no space after a sentence.
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class ScoredSentence:
    index: int
    separator: str
    """The text between the previous sentence and this one."""
    text: str
    score: float
    relative_rank: float
    """The rank scaled from 0 to 1. It sets the colour, because most scores are near 0 and would look alike."""


@dataclass(frozen=True)
class TextAnalysis:
    """All model predictions for a text, so that it can be rescored without running a model."""

    text: str
    language: str
    spans: list[tuple[int, int]]
    probabilities: dict[str, dict[str, np.ndarray]]
    """The probability of each sentence, by task and label. Tasks without a model are omitted."""

    def score_sentences(self, choices: Mapping[str, str], keywords: str = "") -> list[ScoredSentence]:
        """Score each sentence as the product of the probabilities of `choices`, min-max scaled within the text.

        `choices` maps tasks to labels. The product is weighted by the share of `keywords` that the sentence contains.
        """
        texts = [self.text[start:end] for start, end in self.spans]
        product = np.ones(len(texts))
        for task, label in choices.items():
            product *= self._get_probabilities(task, label)
        if terms := re.findall(r"[^\s,;、]+", keywords.casefold()):
            keyword_shares = np.array([np.mean([word in text.casefold() for word in terms]) for text in texts])
            product *= NO_KEYWORD_FACTOR + (1 - NO_KEYWORD_FACTOR) * keyword_shares
        scores = (product - product.min()) / np.ptp(product) if np.ptp(product) else np.full(len(texts), 0.5)
        ranks = np.searchsorted(np.sort(scores), scores)
        relative_ranks = ranks / ranks.max() if ranks.max() else scores
        ends = [0, *(end for _, end in self.spans)]
        return [
            ScoredSentence(
                index, self.text[ends[index] : start], texts[index], float(scores[index]), float(relative_ranks[index])
            )
            for index, (start, _) in enumerate(self.spans)
        ]

    def _get_probabilities(self, task: str, label: str) -> np.ndarray:
        if task not in self.probabilities:
            raise LakeError(
                f"This lake has no {task} model for the language {self.language}. `quote-lake run` trains them."
            )
        if label not in self.probabilities[task]:
            raise LakeError(f"Invalid {task} label {label!r}: expected one of {', '.join(self.probabilities[task])}.")
        return self.probabilities[task][label]


def select_best_and_worst(sentences: list[ScoredSentence]) -> tuple[list[ScoredSentence], list[ScoredSentence]]:
    """Return the highest-scoring and the lowest-scoring of `sentences`, as two disjoint lists."""
    ranked = sorted(sentences, key=lambda sentence: -sentence.score)
    count = min(MAX_LISTED_SENTENCES, (len(ranked) + 1) // 2)
    return ranked[:count], ranked[count:][::-1][:MAX_LISTED_SENTENCES]


def analyse_text(
    lake: Lake, settings: ModelSettings, text: str, tasks: tuple[str, ...] = SCORING_TASKS
) -> TextAnalysis:
    spans = list(islice(_iter_sentence_spans(text), MAX_SENTENCES + 1))
    if not spans:
        raise LakeError("The text contains no sentence.")
    if len(spans) > MAX_SENTENCES:
        raise LakeError(f"The text has more than {MAX_SENTENCES:,} sentences. Submit a part of it.")
    language, features = detect_language(text[spans[0][0] :]), FeatureProvider(settings)
    rows = pl.DataFrame({"text": [text[start:end] for start, end in spans], "language": language})
    models = {task: model for task in tasks if (model := load_champion(lake, task, language))}
    return TextAnalysis(
        text, language, spans, {task: _predict_probabilities(model, rows, features) for task, model in models.items()}
    )


def extract_file_text(file_name: str, content: bytes) -> str:
    """Return the visible text of a file. A suffix that no `wob` reader accepts is decoded as plain text."""
    file = File("wob", PurePath(file_name).suffix.lower(), content)
    if file.suffix == ".txt" or not any(file.suffix in reader.suffixes for reader in SOURCES["wob"].readers):
        return file.text
    if file.suffix in PAGED_SUFFIXES and count_pages(file) > MAX_PAGES:
        raise LakeError(f"The file {file_name!r} has more than {MAX_PAGES} pages. Submit a part of it.")
    return "\n\n".join(document.text for document in parse_file(file).documents)


def _predict_probabilities(model: TrainedModel, rows: pl.DataFrame, features: FeatureProvider) -> dict[str, np.ndarray]:
    def predict_by_label(rows: pl.DataFrame) -> dict[str, np.ndarray]:
        predictions = model.predict(rows, features).drop_nulls("labels")
        if predictions.is_empty():
            return {}
        return dict(zip(predictions["labels"][0], np.array(predictions["probabilities"].to_list()).T, strict=True))

    if not model.task.targets:
        return predict_by_label(rows)
    by_target = {target: predict_by_label(rows.with_columns(target=pl.lit(target))) for target in model.task.targets}
    return {target: probabilities["present"] for target, probabilities in by_target.items() if probabilities}


def _iter_sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for match in chain(HARD_BREAK_PATTERN.finditer(text), [None]):
        end = match.start() if match else len(text)
        yield from iter_sentence_spans(text, start, end)
        start = end
