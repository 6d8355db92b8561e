"""The task that predicts which emotions a quote shows."""

import polars as pl

from quote_lake.core.labels import EMOTIONS
from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.tasks.base import Task
from quote_lake.models.tasks.tone import seeds
from quote_lake.models.tasks.tone.classifier import TONE_BLOCKS, LexiconBlock

TASK = Task(
    "emotion",
    "Which of Plutchik's eight emotions a quote shows. Bundled sentences teach it until there are labels.",
    sources=("news",),
    is_multilingual=True,
    targets=EMOTIONS,
    load_examples=lambda corpus: pl.concat(
        [corpus.load_labelled_rows(), seeds.load_emotion_seeds()], how="diagonal_relaxed"
    ),
    # `lexicon` is the fallback if the encoder cannot be downloaded.
    candidates=(
        LinearClassifier("embedding_and_lexicon", TONE_BLOCKS, penalty=15),
        LinearClassifier("lexicon", (LexiconBlock(),)),
    ),
)
