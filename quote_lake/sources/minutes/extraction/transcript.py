"""Parse the text blocks of a transcript into a sitting."""

from collections.abc import Sequence

from quote_lake.core.errors import UnreadableFileError
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.minutes.extraction import heading
from quote_lake.sources.minutes.extraction.bills import normalize_japanese_text
from quote_lake.sources.minutes.extraction.debates import annotate_debates
from quote_lake.sources.minutes.extraction.dialogue import parse_dialogue
from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS, TRANSCRIPT_LANGUAGE
from quote_lake.sources.minutes.extraction.sitting import SittingTurn, build_sitting_document
from quote_lake.sources.minutes.extraction.speakers import resolve_speakers
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock, split_turns

MIN_PROSE_SENTENCES = 3
"""A roster or a summons has fewer sentences than this."""
NO_TURN_MESSAGE = (
    "looks like minutes, but no speaker's turn was found: a turn starts a line with a label such as ○議長（名君）"
)


def parse_transcript(header_text: str, blocks: Sequence[TranscriptBlock]) -> ParseResult:
    """Parse `blocks` as a Japanese transcript, or else as a Latin-script dialogue.

    `header_text` is the page text outside the transcript, starting with its title.
    """
    preamble, turns = split_turns(blocks)
    lines = heading.normalize_heading_lines(f"{header_text}\n{preamble}")
    if not turns:
        # Use the original text: `preamble` has its wrapped lines joined without spaces, which only suits Japanese.
        if document := parse_dialogue("\n".join(block.text for block in blocks)):
            return ParseResult([document])
        has_prose = (
            any(block.is_turn for block in blocks)
            and len(MINUTES_PATTERNS.sentence_mark.findall(preamble)) >= MIN_PROSE_SENTENCES
        )
        if has_prose or MINUTES_PATTERNS.procedure.search(preamble):
            raise UnreadableFileError(NO_TURN_MESSAGE)
        return build_no_speech_result(lines)
    assembly = heading.find_assembly(lines) or _find_assembly_in_speech(turns)
    meeting = next((title for _, title in heading.iter_meeting_titles(lines)), None)
    session = MINUTES_PATTERNS.session.search(meeting or "")
    turns, bills = annotate_debates(preamble, resolve_speakers(turns, assembly))
    sitting = Sitting(assembly, meeting, session and session[0])
    country = MINUTES_PATTERNS.tables["country"]["code"]
    return ParseResult(
        [
            build_sitting_document(
                sitting, heading.find_sitting_date(lines), turns, TRANSCRIPT_LANGUAGE, country, preamble, bills
            )
        ]
    )


def build_no_speech_result(lines: Sequence[str]) -> ParseResult:
    """Return a skipped result with the sitting metadata in `lines`."""
    message = "no speech: a navigation page, a heading or a roster"
    return ParseResult(facts=heading.build_frames(lines), status="skipped", message=message)


def _find_assembly_in_speech(turns: Sequence[SittingTurn]) -> str | None:
    """Return the assembly that the chair names when opening or closing a session, or None."""
    matches = (
        MINUTES_PATTERNS.assembly_in_speech.search(normalize_japanese_text(turn.text))
        for turn in turns
        if turn.speaker.is_chair
    )
    return next((match["assembly"] for match in matches if match), None)
