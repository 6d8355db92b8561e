"""Reader for DiscussNet (ssp.kaigiroku.net): the JSON response from which its page is rendered."""

from typing import Any

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import parse_visible_html, render_visible_text
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.transcript import parse_transcript
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock

ROSTER_CODE, HEADING_CODE, CHAIR_CODE, QUESTION_CODE, ANSWER_CODE = "23456"


def read_discussnet_json(file: File) -> ParseResult | None:
    """Parse the `tenant_minutes` array in `file` as a sitting, or return None if it has no such key."""
    if '"tenant_minutes"' not in file.text:
        return None
    data = file.parse_json()
    if not isinstance(data, dict) or "tenant_minutes" not in data:
        raise NoContentError("no speech: JSON without DiscussNet's tenant_minutes, such as a list of sittings")
    if not data["tenant_minutes"]:
        raise UnreadableFileError("DiscussNet's tenant_minutes is empty: save it again with a sitting open")
    return parse_transcript("", [_build_block(minute) for minute in data["tenant_minutes"]])


def _build_block(minute: dict[str, Any]) -> TranscriptBlock:
    code = str(minute.get("minute_type_code"))
    text = render_visible_text(parse_visible_html(f"<pre>{minute.get('body') or ''}</pre>"))
    label = minute.get("title") if code in (CHAIR_CODE, QUESTION_CODE, ANSWER_CODE) else None
    is_speech = code not in (ROSTER_CODE, HEADING_CODE)
    return TranscriptBlock(text, label, is_chair=code == CHAIR_CODE, is_speech=is_speech, is_turn=is_speech)


READER = Reader((".json",), read_discussnet_json)
