"""The task that predicts the polarity of a quote."""

import polars as pl

from quote_lake.models.tasks.base import Task
from quote_lake.models.tasks.tone import seeds
from quote_lake.models.tasks.tone.classifier import TONE_BLOCKS, LexiconBlock, NeutralBiasedClassifier

TASK = Task(
    "polarity",
    "Whether a quote's tone is positive, neutral or negative. Bundled sentences teach it until there are labels.",
    sources=("news",),
    is_multilingual=True,
    load_examples=lambda corpus: pl.concat(
        [corpus.load_labelled_rows(), seeds.load_polarity_seeds()], how="diagonal_relaxed"
    ),
    # `lexicon` is the fallback if the encoder cannot be downloaded.
    candidates=(
        NeutralBiasedClassifier("embedding_and_lexicon", TONE_BLOCKS, penalty=4),
        NeutralBiasedClassifier("lexicon", (LexiconBlock(),)),
    ),
)
