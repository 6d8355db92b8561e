"""Paragraph reconstruction for plain text, and parsing of files that contain one article."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise

from quote_lake.core.errors import NoContentError
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.news.extraction.article import extract_article
from quote_lake.text.datelines import find_document_date

MAX_WRAP_WIDTH_CHARS = 120
MAX_HEADLINE_CHARS = 120
BYLINE_SEARCH_PARAGRAPHS = 4
FULL_LINE_WIDTH_RATIO = 0.85
"""Minimum length of a wrapped line plus the next word, relative to the longest line."""

_BLANK_LINE_PATTERN = re.compile(r"\n[^\S\n]*+\n")
_INVISIBLE_CHARACTER_PATTERN = re.compile("[\u00ad\u200b\ufeff]")
_SENTENCE_END_PATTERN = re.compile(r"[.!?:…][\"”“«»’')]{0,2}$")
_DASH_QUOTE_PATTERN = re.compile(r"[-–—] ?[A-ZÆØÅ]")


def reflow_paragraphs(text: str) -> list[str]:
    """Split `text` into paragraphs, whether they are separated by blank lines, one per line, or hard-wrapped."""
    blocks = _BLANK_LINE_PATTERN.split(_INVISIBLE_CHARACTER_PATTERN.sub("", text))
    lines = ([" ".join(words) for line in block.split("\n") if (words := line.split())] for block in blocks)
    return [paragraph for block in lines if block for paragraph in _join_wrapped_lines(block)]


def has_sentence_end(text: str) -> bool:
    return bool(_SENTENCE_END_PATTERN.search(text[-3:]))


def find_byline_date(lines: Iterable[str]) -> date | None:
    """Return the publication date in `lines`, or None. Full sentences are ignored, since they date events."""
    short_lines = (line for line in lines if len(line) <= MAX_HEADLINE_CHARS)
    return find_document_date(
        [line for line in short_lines if line.endswith(":") or not has_sentence_end(line)], "published"
    )


def parse_single_article(paragraphs: Sequence[str]) -> ParseResult:
    """Parse `paragraphs` as one article that starts with an optional headline and byline."""
    if not paragraphs:
        raise NoContentError("the file has no text")
    first_paragraph = paragraphs[0]
    is_headline = (
        len(paragraphs) > 1
        and len(first_paragraph) <= MAX_HEADLINE_CHARS
        and not _DASH_QUOTE_PATTERN.match(first_paragraph)
    )
    published_on = find_byline_date(paragraphs[is_headline:BYLINE_SEARCH_PARAGRAPHS])
    return ParseResult(
        [
            extract_article(
                "\n\n".join(paragraphs), title=first_paragraph if is_headline else None, published_on=published_on
            )
        ]
    )


def _join_wrapped_lines(lines: Sequence[str]) -> Iterator[str]:
    width = max(map(len, lines))
    paragraph = [lines[0]]
    for line, next_line in pairwise(lines):
        if _is_paragraph_break(line, next_line, width):
            yield " ".join(paragraph)
            paragraph = []
        paragraph.append(next_line)
    yield " ".join(paragraph)


def _is_paragraph_break(line: str, next_line: str, width: int) -> bool:
    if next_line[0].islower():
        return False
    if width > MAX_WRAP_WIDTH_CHARS:
        return True
    # A wrapped line is full: the next word did not fit on it.
    is_full = len(line) + len(next_line.partition(" ")[0]) >= FULL_LINE_WIDTH_RATIO * width
    opens_speech = bool(_DASH_QUOTE_PATTERN.match(next_line)) or next_line[0] in '"“„»‘'
    return not is_full or (opens_speech and line[-1] != ":" and has_sentence_end(line))
