"""Reader for VOICES pages (gijiroku.com): an anchor named HUID… starts each turn, and tags are not closed."""

import re

from quote_lake.formats.file import File
from quote_lake.formats.html import HTML_SUFFIXES, parse_visible_html, render_visible_text
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.transcript import parse_transcript
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock

TURN_ANCHOR_PATTERN = re.compile(r"(?=<a\s+name=[\"']?HUID\d)", re.IGNORECASE)


def read_voices_page(file: File) -> ParseResult | None:
    """Parse `file` as a VOICES page, or return None if it has no turn anchor."""
    header_text, *parts = (
        render_visible_text(parse_visible_html(f"<p>{part}")) for part in TURN_ANCHOR_PATTERN.split(file.text)
    )
    return parse_transcript(header_text, [TranscriptBlock(part, is_turn=True) for part in parts]) if parts else None


READER = Reader(HTML_SUFFIXES, read_voices_page)
