"""Reader for DB-Search pages: one element per turn, whose class depends on the site's version."""

import re

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import (
    HTML_SUFFIXES,
    Element,
    find_outermost_by_class,
    get_element_text,
    parse_visible_html,
    render_visible_text,
)
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.transcript import NO_TURN_MESSAGE, parse_transcript
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock

TURN_CLASSES = {"voice-block", "page-text__voice", "voice__textwrap", "voice__text", "js-textwrap-container"}
HEADING_CLASSES = {"command__docname", "command__date", "command__title", "view__title", "view__date"}
TURN_NUMBER_PATTERN = re.compile(r"\A\s*[0-9]{1,5}(?:[:：]|(?=[\s○◯]))")


def read_dbsearch_page(file: File) -> ParseResult | None:
    """Parse `file` as a DB-Search page, or return None if it has no element with one of `TURN_CLASSES`."""
    if not any(class_name in file.text for class_name in TURN_CLASSES):
        return None
    root = parse_visible_html(file.text)
    elements = find_outermost_by_class(root, TURN_CLASSES)
    if not elements:
        return None
    blocks = [_build_block(element) for element in elements]
    header_lines = [
        root.findtext(".//title") or "",
        *map(render_visible_text, find_outermost_by_class(root, HEADING_CLASSES)),
    ]
    for element in elements:
        element.clear(keep_tail=True)
    parse_result = parse_transcript("\n".join([*header_lines, render_visible_text(root)]), blocks)
    if parse_result.status != "ok" and any(block.label for block in blocks):
        raise UnreadableFileError(NO_TURN_MESSAGE)
    return parse_result


def _build_block(turn: Element) -> TranscriptBlock:
    previous_element = turn.getprevious()
    titles = (
        previous_element.xpath("descendant-or-self::*[contains(@class, 'voice__title')]")
        if previous_element is not None
        else []
    )
    label = turn.get("data-voice-title") or get_element_text(next(iter(titles), None)) or None
    return TranscriptBlock(TURN_NUMBER_PATTERN.sub("", render_visible_text(turn)).lstrip(" "), label, is_turn=True)


READER = Reader(HTML_SUFFIXES, read_dbsearch_page)
