"""Convert the segments of a structured transcript, whose format identifies each speaker, to turns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from quote_lake.core.errors import UnreadableFileError
from quote_lake.languages.loader import load_language_data
from quote_lake.sources.minutes.extraction.patterns import TRANSCRIPT_LANGUAGE
from quote_lake.sources.minutes.extraction.sitting import SittingTurn, TurnSpeaker
from quote_lake.sources.minutes.extraction.stage_directions import extract_stage_directions, separate_asides

TIMESTAMP_DIGITS = 14


@dataclass(frozen=True, slots=True)
class TranscriptSegment:
    speaker: TurnSpeaker | None
    """None for a heading or a procedural note."""
    paragraphs: list[str]
    agenda_item: str | None = None


def build_turns(segments: Iterable[TranscriptSegment], language: str) -> tuple[str, list[SittingTurn]]:
    """Return the preamble and the turns of `segments`. A segment without speech joins the previous turn's asides."""
    preamble: list[str] = []
    turns: list[SittingTurn] = []
    current_asides = preamble
    for segment in segments:
        text, asides = split_speech(segment.paragraphs, language) if segment.speaker else ("", [])
        if segment.speaker and text:
            turns.append(SittingTurn(segment.speaker, text, asides, segment.agenda_item))
            current_asides = asides
        else:
            current_asides.extend(filter(None, segment.paragraphs))
    return "\n".join(preamble), turns


def split_speech(paragraphs: Sequence[str], language: str) -> tuple[str, list[str]]:
    """Return the speech in `paragraphs` and its asides. A `language` without minutes.toml has no asides."""
    text, asides = "\n".join(paragraphs), list[str]()
    if language == TRANSCRIPT_LANGUAGE:
        return separate_asides(text)
    if language in load_language_data("minutes"):
        text, asides = extract_stage_directions(text, language)
    return "\n".join(filter(None, map(str.strip, text.split("\n")))), asides


def require_turns(turns: Sequence[SittingTurn], format_name: str, turn_tag: str) -> None:
    """Raise `UnreadableFileError` if `turns` is empty."""
    if not turns:
        raise UnreadableFileError(f"no turn in this {format_name}: expected a {turn_tag} element with text")


def compute_revision(status_rank: int, timestamps: Iterable[str]) -> int:
    """Return a revision number that orders releases by `status_rank`, and then by the latest of ISO `timestamps`."""
    digits = (re.sub(r"\D", "", timestamp)[:TIMESTAMP_DIGITS] for timestamp in timestamps)
    return int(status_rank * 10**TIMESTAMP_DIGITS) + max(map(int, filter(None, digits)), default=0)
