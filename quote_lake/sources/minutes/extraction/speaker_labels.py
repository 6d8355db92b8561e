"""Parse Latin-script speaker labels of the form `Office Name (Party), office`. Every part is optional."""

import re
from collections.abc import Sequence

from quote_lake.languages.loader import load_language_data
from quote_lake.sources.minutes.extraction.patterns import MinutesPatternSet
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker

NAME_PARTICLES = {
    word for language in load_language_data("news").values() for word in language["words"]["particles"].split()
}
MAX_NAME_WORDS = 6

_BRACKETS_PATTERN = re.compile(r" ?[(\[]((?:[^()\[\]]|\([^()]*+\))*+)[)\]]")
_NAME_WORD_PATTERN = re.compile(r"(?:[^\W\d_]{1,3}\.-?)*+(?:[^\W\d_]|['’-])*+")
_ABBREVIATION_PATTERN = re.compile(r"[A-ZÆØÅ]|\S*[A-ZÆØÅ\d]\S*[A-ZÆØÅ\d]\S*")
_NAME_AND_BRACKET_PATTERN = re.compile(r"([^(\[]+)[(\[][A-ZÆØÅ]")
_SENTENCE_BREAK_PATTERN = re.compile(r"[^\W\d]{6}\. |[!?] ")
"""A full stop after a shorter word may end an abbreviated title."""
_NAME_LIKE_PATTERN = re.compile(
    r"""[A-ZÀ-Þ]\S*(?:\ [A-ZÀ-Þ]|\ ?[(\[])  # Ib Juhl, or Juhl (
    | [(\[][A-ZÀ-Þ][^()]*[)\]](?:$|,)       # a party at the end
    | ^[A-ZÀ-Þ]\S*(?:\ \d+)?$               # Juhl, or Taler 2
    """,
    re.VERBOSE,
)


def parse_latin_label(label: str, patterns: MinutesPatternSet, is_recurring: bool = False) -> TurnSpeaker | None:
    """Return the speaker that `label` names, or None if it is ambiguous.

    A single word without an office or a party is accepted as a name only if `is_recurring`.
    """
    office, remainder = _split_prefix(patterns.office, _BRACKETS_PATTERN.sub("", label))
    name_text, _, apposition = (part.strip() for part in remainder.partition(","))
    notes = [part for note in (*_BRACKETS_PATTERN.findall(label), apposition) for part in _split_note(note, patterns)]
    name = _parse_name(name_text, patterns)
    if (name_text and not name) or not all(
        _is_description(part, patterns) for part in _split_note(apposition, patterns)
    ):
        return None
    if not (name or office) or any(map(patterns.spoken.search, (office, apposition))):
        return None
    if not name:
        # Formanden (Ib Juhl), but not Borgmesteren (V) or Borgmesteren (Dansk Folkeparti).
        names = (_parse_name(note, patterns) for note in notes if " " in note and not _is_description(note, patterns))
        name = next(filter(None, names), None)
        notes = [note for note in notes if _is_description(note, patterns)]
    elif (
        name_text == name
        and " " not in name
        and not (office or is_recurring or any(_is_party(note, patterns) for note in notes))
    ):
        return None
    office = office or next(filter(patterns.office.fullmatch, notes), "")
    return TurnSpeaker(
        label,
        name,
        office or None,
        _select_party(notes, patterns),
        is_chair=bool(patterns.chair.fullmatch(office)),
        gender=_get_title_gender(name_text, patterns),
    )


def _get_title_gender(name_text: str, patterns: MinutesPatternSet) -> str | None:
    titles = {"female": patterns.female_title, "male": patterns.male_title}
    return next((gender for gender, title in titles.items() if _split_prefix(title, name_text)[0]), None)


def is_probable_label(label: str, patterns: MinutesPatternSet) -> bool:
    """Return True if `label`, which `parse_latin_label` rejected, may still start another speaker's turn."""
    if (match := _NAME_AND_BRACKET_PATTERN.match(label)) and _parse_name(match[1].strip(), patterns):
        return True
    if label.endswith(")") and _is_party(label[:-1].rpartition("(")[2], patterns):
        return not patterns.spoken.match(label) and not patterns.first_person.search(label)
    if _SENTENCE_BREAK_PATTERN.search(label):
        return False
    is_titled = _split_prefix(patterns.office, label)[0] or _split_prefix(patterns.title, label)[0]
    return not patterns.spoken.search(label) and bool(is_titled or _NAME_LIKE_PATTERN.search(label))


def _split_prefix(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    """Split `text` into the leading whole words that `pattern` matches, and the remainder."""
    match = re.match(rf"{pattern.pattern}(?![^ ,])", text)
    return (match[0], text[match.end() :].strip()) if match else ("", text)


def _parse_name(text: str, patterns: MinutesPatternSet) -> str | None:
    if peer := patterns.peerage.fullmatch(text):
        return peer["name"]
    name = _split_prefix(patterns.title, text)[1]
    words = name.split()
    if not 0 < len(words) <= MAX_NAME_WORDS or words[-1].islower() or patterns.spoken.search(name):
        return None
    is_name = all(
        word in NAME_PARTICLES or (_NAME_WORD_PATTERN.fullmatch(word) and word != word.lower()) for word in words
    )
    return name if is_name else None


def _split_note(note: str, patterns: MinutesPatternSet) -> list[str]:
    parts = [note] if patterns.office.fullmatch(note) else re.split(r"[,;()]", note)
    return [part.strip() for part in parts if part.strip()]


def _is_party(note: str, patterns: MinutesPatternSet) -> bool:
    is_other = patterns.office.fullmatch(note) or patterns.remark.search(note) or not any(map(str.isalpha, note))
    return not is_other and bool(_ABBREVIATION_PATTERN.fullmatch(note) or patterns.party.search(note))


def _is_description(note: str, patterns: MinutesPatternSet) -> bool:
    return bool(_is_party(note, patterns) or patterns.office.fullmatch(note) or patterns.remark.search(note))


def _select_party(notes: Sequence[str], patterns: MinutesPatternSet) -> str | None:
    """Return the party in `notes`. A local list can have any name, so a single unknown capitalised note qualifies."""
    unknown_notes = [note for note in notes if note[0].isupper() and not _is_description(note, patterns)]
    return next(
        (note for note in notes if _is_party(note, patterns)), unknown_notes[0] if len(unknown_notes) == 1 else None
    )
