"""Parse Latin-script transcripts, in which a turn starts a line with `Name (Party):`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from quote_lake.languages.loader import detect_any_language, load_language_data
from quote_lake.schemas.documents import Document
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.minutes.extraction.heading import normalize_heading_lines
from quote_lake.sources.minutes.extraction.patterns import MinutesPatternSet, load_pattern_set
from quote_lake.sources.minutes.extraction.sitting import (
    SittingTurn,
    TurnSpeaker,
    assign_passages,
    build_sitting_document,
)
from quote_lake.sources.minutes.extraction.speaker_labels import is_probable_label, parse_latin_label
from quote_lake.sources.minutes.extraction.stage_directions import extract_stage_directions
from quote_lake.sources.minutes.extraction.summaries import find_summary_indices
from quote_lake.text.datelines import find_document_date

# A label can be preceded by a bullet, emphasis markup or a timestamp.
_LABEL_PREFIX_REGEX = r"[-–•*_#>\s]{0,20}+(?:[(\[]?(?i:kl\.? ?)?\d\d?(?:[:.]\d\d){1,2}[)\]]?[-–\s]{1,3})?"
_BRACKETED_REGEX = r"\((?:[^()]|\([^()]{0,40}\)){0,80}+\)"
_BEFORE_COLON_REGEX = rf"\w(?:[^():*]|{_BRACKETED_REGEX}|(?<=\d):(?=\d)){{0,140}}+"
LABEL_PATTERN = re.compile(rf"{_LABEL_PREFIX_REGEX}(?P<label>{_BEFORE_COLON_REGEX})\**+\s?:(?!//)\**")
MALFORMED_LABEL_PATTERN = re.compile(
    _LABEL_PREFIX_REGEX + r"(?P<label>\w[^():]{1,80}+\([^():]{1,40}+[):])\**+\s*+(?:$|[-–—;]|(?=[A-ZÀ-Þ]))"
)
"""Matches a label that lacks its colon or its closing bracket."""
SENTENCE_END_PATTERN = re.compile(r"[.?!…—,:;][\"”’«)]?$")
INVISIBLE_CHAR_PATTERN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
MAX_HEADING_CHARS = 80
MIN_TURN_COUNT = 3


@dataclass(frozen=True, slots=True)
class _DialogueSegment:
    """The lines from one label to the next."""

    speaker: TurnSpeaker | None
    """None for the clerk's notes."""
    lines: list[str]
    """The original lines, including the label."""
    first_line_text: str = ""
    """The text after the label on its line."""

    @property
    def text(self) -> str:
        return "\n".join([self.first_line_text, *self.lines[1:]]).strip()


def parse_dialogue(text: str) -> Document | None:
    """Parse `text` as a sitting, or return None if it is not a dialogue.

    At least one speaker must have several turns, which excludes addresses and key-value lists.
    """
    lines = INVISIBLE_CHAR_PATTERN.sub("", text).split("\n")
    first_label_index = next((index for index, line in enumerate(lines) if LABEL_PATTERN.match(line)), None)
    language = "" if first_label_index is None else detect_any_language("\n".join(lines[first_label_index:]))
    if "clerk" not in load_language_data("minutes").get(language, ()):
        return None
    patterns = load_pattern_set("minutes", language)
    segments = _split_segments(lines, patterns)
    first_turn_index = next(
        (index for index, segment in enumerate(segments) if _is_first_turn(segment, patterns)), len(segments)
    )
    preamble = "\n".join(line for segment in segments[:first_turn_index] for line in segment.lines).strip()
    heading = normalize_heading_lines(preamble)
    assembly, scope = _find_assembly_and_scope(heading, patterns)
    turns = _build_turns(segments[first_turn_index:], scope, language)
    speakers = [identifier for turn in turns if (identifier := turn.speaker.name or turn.speaker.office)]
    if len(speakers) < MIN_TURN_COUNT or not 1 < len(set(speakers)) < len(speakers):
        return None
    sitting = Sitting(assembly, preamble.partition("\n")[0] or None)
    return build_sitting_document(
        sitting, find_document_date(heading, "held"), assign_passages(turns), language, None, preamble
    )


def can_start_turn(previous_line: str, line: str) -> bool:
    """Return True if the wrapped `line` may start with a label, and so must not be joined to `previous_line`."""
    match = LABEL_PATTERN.match(line)
    return bool(
        previous_line.endswith((".", "?", "!"))
        or (match and (SENTENCE_END_PATTERN.search(previous_line) or "(" in match["label"]))
    )


def _split_segments(lines: Sequence[str], patterns: MinutesPatternSet) -> list[_DialogueSegment]:
    label_counts = Counter(_normalize_label(match) for line in lines if (match := LABEL_PATTERN.match(line)))
    prose_indices = _find_prose_label_indices(lines, patterns)
    segment_starts = {
        index: segment
        for index, line in enumerate(lines)
        if (segment := _try_start_segment(line, label_counts, patterns))
        and not (segment.speaker and index in prose_indices)
    }
    label_indices = {index for index, segment in segment_starts.items() if segment.speaker}
    for index in find_summary_indices(lines, label_indices, patterns):
        segment_starts[index] = _DialogueSegment(None, [lines[index]])
    segments = [_DialogueSegment(None, [])]
    for index, line in enumerate(lines):
        if index in segment_starts:
            segments.append(segment_starts[index])
        else:
            segments[-1].lines.append(line)
    return segments


def _find_prose_label_indices(lines: Sequence[str], patterns: MinutesPatternSet) -> set[int]:
    """Return the indices of the `lines` whose words before the colon are speech, as in "Two: we lack the money".

    Such words name nobody and are always followed by lower case, in a transcript whose turns start with a capital.
    """
    matches = {index: match for index, line in enumerate(lines) if (match := LABEL_PATTERN.match(line))}
    capitalized_labels = [
        _normalize_label(match) for match in matches.values() if not match.string[match.end() :].lstrip()[:1].islower()
    ]
    if 2 * len(capitalized_labels) <= len(matches):
        return set()
    known_words = {word for label in set(capitalized_labels) for word in (label, *label.split())}
    return {
        index
        for index, match in matches.items()
        if (label := _normalize_label(match)) not in known_words
        and "(" not in label
        and not parse_latin_label(label, patterns)
    }


def _try_start_segment(line: str, label_counts: Counter[str], patterns: MinutesPatternSet) -> _DialogueSegment | None:
    """Return the segment that starts at `line`, or None. An unparsable label starts an unnamed speaker's segment."""
    match = LABEL_PATTERN.match(line)
    normalized_line = " ".join(line.split()).strip("*# ")
    label = _normalize_label(match) if match else normalized_line
    if not label[:1].islower() and (patterns.clerk.fullmatch(label) or patterns.item.fullmatch(normalized_line)):
        return _DialogueSegment(None, [line])
    if match and (speaker := parse_latin_label(label, patterns, label_counts[label] > 1)):
        return _DialogueSegment(speaker, [line], line[match.end() :])
    if match and is_probable_label(label, patterns):
        return _DialogueSegment(TurnSpeaker(label), [line], line[match.end() :])
    if (match := MALFORMED_LABEL_PATTERN.match(line)) and parse_latin_label(
        f"{_normalize_label(match)[:-1]})", patterns
    ):
        return _DialogueSegment(TurnSpeaker(_normalize_label(match)), [line], line[match.end() :])
    return None


def _normalize_label(match: re.Match[str]) -> str:
    return " ".join(match["label"].split()).rstrip("_")


def _is_first_turn(segment: _DialogueSegment, patterns: MinutesPatternSet) -> bool:
    """Return True if `segment` is speech and not a heading field such as `Voorzitter: Jan Bos`."""
    speaker, line = segment.speaker, segment.text.partition("\n")[0].strip()
    if (
        not speaker
        or not (speaker.name or speaker.office)
        or not line
        or _find_assembly_and_scope([speaker.name or ""], patterns)[0]
    ):
        return False
    is_attendance = len(line) <= MAX_HEADING_CHARS and parse_latin_label(line.rstrip("."), patterns)
    return not is_attendance and bool(SENTENCE_END_PATTERN.search(line) or len(line.split()) > 2)


def _find_assembly_and_scope(heading: Sequence[str], patterns: MinutesPatternSet) -> tuple[str | None, str | None]:
    """Return the assembly name in `heading`, and the scope in which speaker names are unique.

    The scope is None for a parliament, whose members are identified across the whole lake.
    """
    for line in heading:
        if council := patterns.council.search(line):
            return council[0], council[0]
        if parliament := patterns.parliament.search(line):
            return parliament["name"], None
    return None, None


def _build_turns(segments: Sequence[_DialogueSegment], scope: str | None, language: str) -> list[SittingTurn]:
    turn_fields: list[tuple[TurnSpeaker, str, list[str]]] = []
    for segment in segments:
        text, asides = _separate_asides(segment.text, language) if segment.speaker else ("", [])
        if segment.speaker and text:
            turn_fields.append((replace(segment.speaker, scope=scope), text, asides))
        elif turn_fields:
            turn_fields[-1][2].extend(filter(None, map(str.strip, segment.lines)))
    return [SittingTurn(*fields) for fields in turn_fields]


def _separate_asides(text: str, language: str) -> tuple[str, list[str]]:
    """Split `text` into speech and asides. The first line is always speech, with or without a full stop."""
    text, asides = extract_stage_directions(text, language)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    end = len(lines)
    while end > 1 and _is_heading(lines[end - 1], load_pattern_set("minutes", language)):
        end -= 1
    return "\n".join(lines[:end]), [*lines[end:], *asides]


def _is_heading(line: str, patterns: MinutesPatternSet) -> bool:
    is_speech = line[0].islower() or SENTENCE_END_PATTERN.search(line) or patterns.first_person.search(line)
    return not is_speech and len(line) <= MAX_HEADING_CHARS
