"""Detect the lines of a Latin-script transcript in which the clerk reports speech in the third person."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from quote_lake.sources.minutes.extraction.patterns import MinutesPatternSet
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker
from quote_lake.sources.minutes.extraction.speaker_labels import parse_latin_label

MAX_SUBJECT_CHARS = 100
_WORD_AFTER_BRACKET_PATTERN = re.compile(r"(?<=\) )[a-zæøå]+")


def find_summary_indices(lines: Sequence[str], label_indices: Collection[int], patterns: MinutesPatternSet) -> set[int]:
    """Return the indices of the `lines` that start a clerk's summary. `label_indices` are the lines that start a turn.

    A speaker can also open a paragraph with "Mr Roe asks whether". Such a line is a summary only if the transcript has
    an unambiguous one, if it states a party in brackets, or if it follows a one-line turn and its subject has no turn.
    """
    certain_indices: set[int] = set()
    probable_indices: set[int] = set()
    labelled_words = {word for index in label_indices for word in re.findall(r"[\w'’-]+", lines[index].split(":")[0])}

    def has_no_turn(subject: TurnSpeaker) -> bool:
        return bool(subject.name and subject.name.split()[-1] not in labelled_words)

    for previous_index, index in pairwise([-1, *(index for index, line in enumerate(lines) if line.strip())]):
        line, follows_label = " ".join(lines[index].split()), previous_index in label_indices
        is_turn_opening = follows_label and lines[previous_index].rstrip("* ").endswith(":")
        if index in label_indices or is_turn_opening or patterns.first_person.search(line):
            continue
        if patterns.clerk_note.match(line):
            is_certain = True
        elif subject := _find_subject(line, patterns.minuted_verb, patterns):
            is_certain = bool(subject.name) or follows_label
        elif subject := _find_subject(line, patterns.reporting_verb, patterns):
            is_certain = bool(subject.party) or (follows_label and has_no_turn(subject))
        elif subject := _find_subject(line, _WORD_AFTER_BRACKET_PATTERN, patterns):
            is_certain = bool(subject.party) and has_no_turn(subject)
        else:
            continue
        (certain_indices if is_certain else probable_indices).add(index)
    return certain_indices | probable_indices if certain_indices else set()


def _find_subject(line: str, verb_pattern: re.Pattern[str], patterns: MinutesPatternSet) -> TurnSpeaker | None:
    """Return the person or office before the verb with which `line` opens, or None."""
    verb = re.search(rf" {verb_pattern.pattern}\b", line[: 2 * MAX_SUBJECT_CHARS])
    return parse_latin_label(line[: verb.start()], patterns) if verb and verb.start() <= MAX_SUBJECT_CHARS else None
