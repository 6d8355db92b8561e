"""Quote and document signatures."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.text.minhash import compute_document_signature, compute_quote_signature


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("da", "det er acceptabelt", "det er uacceptabelt"),
        ("da", "tre millioner", "fire millioner"),
        ("da", "ikke skat men afgift", "skat men ikke afgift"),
        ("nl", "dat is een oplossing", "dat is geen oplossing"),
        ("en", "we can pay", "we can't pay"),
        (None, "1,5 procent", "15 procent"),
    ],
)
def test_negation_or_different_number_changes_pivots(language, one, other):
    assert compute_quote_signature(one, language).pivots != compute_quote_signature(other, language).pivots


@given(st.lists(st.text("abcæøå123", min_size=1, max_size=9), min_size=1, max_size=40), st.sampled_from([", ", " – "]))
def test_signatures_ignore_case_and_punctuation(words, separator):
    plain, punctuated = " ".join(words), f"»{separator.join(words).upper()}«"
    assert compute_quote_signature(plain, "da") == compute_quote_signature(punctuated, "da")
    assert compute_document_signature(plain) == compute_document_signature(punctuated)
