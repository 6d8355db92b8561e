"""Tests of sentence splitting and scoring for Select."""

import numpy as np
import pytest

from quote_lake.core.errors import LakeError
from quote_lake.settings.models import ModelSettings
from quote_lake.storage.lake import Lake
from quote_lake.workbench.services.sentence_scoring import (
    MAX_SENTENCES,
    TextAnalysis,
    analyse_text,
    select_best_and_worst,
)

WRAPPED_SENTENCE = "Havnen bliver ikke udvidet i år, fordi pengene mangler, forklarer\nBirte Holmskov."


def test_score_is_min_max_scaled_product_of_chosen_probabilities():
    probabilities = {"role": {"expert": np.array([0.5, 0.2, 0.8])}, "emotion": {"joy": np.array([0.4, 0.5, 0.5])}}
    scored = TextAnalysis("Aa. Bb. Cc.", "da", [(0, 3), (4, 7), (8, 11)], probabilities).score_sentences(
        {"role": "expert", "emotion": "joy"}
    )
    assert [sentence.score for sentence in scored] == pytest.approx([1 / 3, 0, 1])
    assert [[sentence.text for sentence in ranking] for ranking in select_best_and_worst(scored)] == [
        ["Cc.", "Aa."],
        ["Bb."],
    ]


@pytest.mark.parametrize(
    ("separator", "sentences"),
    [
        ("\n", ["Overskrift", "Det går\ngodt."]),
        ("\n", [WRAPPED_SENTENCE, "Næste taler"]),
        ("", ["賛成します。", "「反対です。」と言った。"]),
    ],
)
def test_line_break_ends_sentence_unless_it_is_a_soft_wrap(tmp_path, separator, sentences):
    scored = analyse_text(Lake.from_home(tmp_path), ModelSettings(), separator.join(sentences)).score_sentences({})
    assert [sentence.text for sentence in scored] == sentences


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [(" \n12", "no sentence"), ("Ja. " * (MAX_SENTENCES + 1), "more than 3,000")],
    ids=["empty", "long"],
)
def test_empty_or_too_long_text_is_rejected(tmp_path, text, expected_message):
    with pytest.raises(LakeError, match=expected_message):
        analyse_text(Lake.from_home(tmp_path), ModelSettings(), text)
