import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.articles import extract_speech


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Ann Roe said that the bridge is safe.", [("that the bridge is safe", "Ann Roe")]),
        ("en", "Ann Roe said on Monday the bridge is safe.", [("the bridge is safe", "Ann Roe")]),
        ("en", "Ann Roe told reporters that it is safe.", [("that it is safe", "Ann Roe")]),
        ("en", "The bridge is safe, Ann Roe said.", [("The bridge is safe", "Ann Roe")]),
        ("en", "According to Ann Roe, the bridge is safe.", [("the bridge is safe", "Ann Roe")]),
        ("en", "The bridge is safe, according to Ann Roe.", [("The bridge is safe", "Ann Roe")]),
        ("en", "Ann Roe is back. She said the bridge is safe.", [("the bridge is safe", "Ann Roe")]),
        ("en", "Ann Roe is back. Engineers say the bridge is safe.", [("the bridge is safe", None)]),
        (
            "en",
            "Ann Roe said it is safe and added that it is new.",
            [("it is safe", "Ann Roe"), ("that it is new", "Ann Roe")],
        ),
        ("da", "Anna Holm siger til Ritzau, at broen er sikker.", [("at broen er sikker", "Anna Holm")]),
        ("da", "Samtidig mener Anna Holm, at broen er dyr.", [("at broen er dyr", "Anna Holm")]),
        ("da", "Ifølge lektor Anna Holm er broen sikker.", [("er broen sikker", "Anna Holm")]),
        ("da", "Broen er ifølge Anna Holm sikker.", [("Broen er ifølge Anna Holm sikker", "Anna Holm")]),
        ("da", "Broen er helt sikker, oplyser Anna Holm.", [("Broen er helt sikker", "Anna Holm")]),
        ("da", "Broen er helt sikker.\n\nDet siger Anna Holm.", [("Broen er helt sikker", "Anna Holm")]),
        ("da", "Anna Holm kalder planen for en fejl.", [("planen for en fejl", "Anna Holm")]),
        ("nl", "Bram Mol zegt dat de brug veilig is.", [("dat de brug veilig is", "Bram Mol")]),
        ("nl", "Bram Mol laat weten dat de brug veilig is.", [("dat de brug veilig is", "Bram Mol")]),
        ("nl", "Volgens Bram Mol is de brug veilig.", [("is de brug veilig", "Bram Mol")]),
        ("nl", "De brug is veilig, aldus Bram Mol.", [("De brug is veilig", "Bram Mol")]),
    ],
)
def test_indirect_speech_has_its_content_and_speaker(language, text, expected):
    speech = extract_speech(language, text)
    assert [(statement.text, statement.speaker_name) for statement in speech.statements] == expected
    assert speech.quotes == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", '"The bridge is safe," Ann Roe said on Monday in the town hall.'),
        ("en", 'Ann Roe said that the bridge is "as safe as any other".'),
        ("en", "Ann Roe did not say that the bridge is safe."),
        ("en", "Ann Roe declined to say whether the bridge is safe."),
        ("en", "Has Ann Roe said that the bridge is safe?"),
        ("en", "Ann Roe called the office in the morning."),
        ("da", "Anna Holm siger ikke, at broen er sikker."),
        ("da", "Anna Holm fortsætter med at bygge broer."),
        ("da", "- Bo Dam siger, at broen er sikker, siger Anna Holm."),
        ("nl", "Bram Mol zegt niet dat de brug veilig is."),
    ],
)
def test_direct_speech_negation_and_other_verbs_give_no_statement(language, text):
    assert extract_speech(language, text).statements == []


TEXT_FRAGMENTS = [*'",.:-', "\n\n", "said", "siger", "zegt", "that", "at", "dat", "ifølge", "according to", "Det"]
TEXT_FRAGMENTS += ["Bo Holm", "she", "hun", "and", "the bridge is safe"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=30), st.sampled_from(["da", "en", "nl"]))
def test_statements_equal_their_spans_and_overlap_no_quote_or_statement(pieces, language):
    text, end = " ".join(pieces), 0
    speech = extract_speech(language, text)
    for record in sorted([*speech.quotes, *speech.statements], key=lambda record: record.char_start):
        assert end <= record.char_start < record.char_end
        assert record.text == text[record.char_start : record.char_end]
        assert record.speaker_name is None or 0.5 < record.speaker_probability <= 1
        end = record.char_end
