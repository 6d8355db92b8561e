"""Tests of the opinion rules."""

import pytest

from quote_lake.sources.wob.opinion_rules import match_opinion_rules, select_opinion_label


@pytest.mark.parametrize(
    ("sentence", "recall_label", "precision_label"),
    [
        ("Wij raden de aankoop van de pont af.", "advice", "advice"),
        ("Misschien kunnen we tol heffen.", "suggestion", "suggestion"),
        ("De kans is klein dat de raad instemt.", "expectation", "expectation"),
        ("Dat is m.i. te duur.", "opinion", "opinion"),
        ("De planning is niet realistisch.", "opinion", "opinion"),
        ("Een tunnel heeft ook nadelen.", "opinion", "none"),
        ("Ik stel voor om morgen te bellen.", "suggestion", "none"),
        ("De brug is in 1998 gebouwd.", "none", "none"),
    ],
)
def test_high_precision_rules_flag_a_subset_of_high_recall_rules(sentence, recall_label, precision_label):
    rule_matches = match_opinion_rules(sentence)
    assert (select_opinion_label(rule_matches), select_opinion_label(rule_matches, is_precise=True)) == (
        recall_label,
        precision_label,
    )
