"""The stance task for Japanese debate speeches."""

from dataclasses import replace

import polars as pl

from quote_lake.models.classifiers.debate_stance import DebateStanceClassifier
from quote_lake.models.features.blocks import CrossedBlock, NgramBlock
from quote_lake.models.tasks import stance
from quote_lake.sources.minutes.extraction import masking

LANGUAGE = "ja"
# Each kind of target has separate weights, because the same complaint opposes a bill and supports a petition.
PHRASE_BLOCK = CrossedBlock("kind", (NgramBlock("char", (2, 4)), NgramBlock("char", (2, 4), "closing", weight=0.7)))


def mask_stance_phrases(rows: pl.DataFrame) -> pl.DataFrame:
    """Mask the words from which a bill's label was derived. An already masked row keeps its data set's masking."""

    def mask_text(text: str, scope: str) -> str:
        mask = masking.mask_as_published if masking.STANCE_MASK in text else masking.mask_stance_words
        return text if scope else mask(text, LANGUAGE)

    return rows.with_columns(
        text=pl.Series([mask_text(*row) for row in rows.select("text", "scope").rows()], dtype=pl.String)
    )


TASK = replace(
    stance.TASK,
    description="Whether a debate speech is for or against a bill, with the words that say so masked.",
    languages=(LANGUAGE,),
    excluded_languages=(),
    scope_sql="topic",  # Bills have no topic, so they share one head.
    prepare_rows=mask_stance_phrases,
    validation_origins=("human", "imported", "rule"),
    group_columns=("assembly", "story"),
    candidates=("characters", DebateStanceClassifier("cues_and_characters", (PHRASE_BLOCK,), language=LANGUAGE)),
    uses_speaker=False,
)
