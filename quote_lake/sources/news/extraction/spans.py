"""Detection of quoted spans: text between quotation marks or after a dash."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from quote_lake.sources.news.extraction.clauses import find_attribution_start
from quote_lake.sources.news.extraction.lexicon import NewsLexicon
from quote_lake.sources.news.extraction.quotation_marks import CharRange, QuotationMarks, find_quotation_marks

MAX_UNMARKED_PARAGRAPHS = 6
"""Size of the window of paragraphs that is searched for the closing mark of a multi-paragraph quote."""
ATTRIBUTION_LOOKAHEAD_CHARS = 40
"""Number of characters after a closing mark that are searched for an attribution."""

_PARAGRAPH_PATTERN = re.compile(r"\S[^\n]*(?:\n[ \t]*+[^\n]+)*")
_DASH_CHARACTER_CLASS = r"[-–—−―‐‑]"
_OPENING_DASH_PATTERN = re.compile(rf"[\u200b\ufeff]?{_DASH_CHARACTER_CLASS}{{1,2}}(?!\d)\s*")
_INNER_DASH_PATTERN = re.compile(rf"(?<=[.?!:])\s?{_DASH_CHARACTER_CLASS}\s?(?=[A-ZÆØÅÉ])")
_DASH_AFTER_HEADING_PATTERN = re.compile(rf"[^.,:?!]{{3,70}}?\w( ?{_DASH_CHARACTER_CLASS} )(?=[A-ZÆØÅÉ])")
_SPEAKER_LABEL_PATTERN = re.compile(r"(?P<name>[A-Z][A-Z’'-]{2,20}(?: [A-Z][A-Z’'-]{1,20}){0,2}): +(?=\w)")
_SENTENCE_END_PATTERN = re.compile(r"\w\w[.!?](?= [A-ZÆØÅÉ])")
_WORD_PATTERN = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class QuotedSpan:
    outer_range: CharRange
    """Character range including the quotation marks or the dash."""
    start: int
    end: int
    style: Literal["double", "single", "dash", "indirect"]
    label: str | None = None
    """The uppercase speaker name that starts a transcript turn."""
    is_open: bool = False
    """True if no mark or attribution ends the span, so the quote may continue in the next paragraph."""


@dataclass(frozen=True, slots=True)
class NewsParagraph:
    start: int
    end: int
    spans: Sequence[QuotedSpan]


def parse_paragraphs(text: str, lexicon: NewsLexicon) -> list[NewsParagraph]:
    ranges = [(match.start(), match.start() + len(match[0].rstrip())) for match in _PARAGRAPH_PATTERN.finditer(text)]
    marks = [find_quotation_marks(text, *paragraph_range) for paragraph_range in ranges]
    paragraphs: list[NewsParagraph] = []
    open_span: QuotedSpan | None = None
    for paragraph_index, (start, end) in enumerate(ranges):
        lookahead_marks = marks[paragraph_index : paragraph_index + MAX_UNMARKED_PARAGRAPHS]
        spans = [*_find_marked_spans(text, start, end, lookahead_marks, open_span, lexicon)]
        if lexicon.dash_opens_speech:
            spans += _find_dash_spans(text, start, end, spans, open_span, lexicon)
        paragraphs.append(NewsParagraph(start, end, _select_outermost_spans(text, spans)))
        open_span = next((span for span in paragraphs[-1].spans if span.is_open), None)
    return paragraphs


def _find_marked_spans(
    text: str,
    start: int,
    end: int,
    lookahead_marks: Sequence[QuotationMarks],
    open_span: QuotedSpan | None,
    lexicon: NewsLexicon,
) -> Iterator[QuotedSpan]:
    marks = lookahead_marks[0]
    for opening, closing in marks.double_pairs:
        yield QuotedSpan((opening[0], closing[1]), opening[1], closing[0], "double")
    for opening, closing in marks.single_pairs:
        yield QuotedSpan((opening[0], closing[1]), opening[1], closing[0], "single")
    continues_quote = open_span is not None and open_span.style != "dash"
    if marks.unopened:
        closing = marks.unopened
        if (
            continues_quote
            or find_attribution_start(text, closing[0] - 1, min(end, closing[1] + ATTRIBUTION_LOOKAHEAD_CHARS), lexicon)
            is not None
        ):
            yield QuotedSpan((start, closing[1]), start, closing[0], "double")
    elif continues_quote and marks.is_unmarked and _is_closed_later(lookahead_marks[1:]):
        yield QuotedSpan((start, end), start, end, "double", is_open=True)
    if marks.unclosed:
        opening = marks.unclosed
        is_bullet = text.startswith("» ", opening[0])
        is_reopened = len(lookahead_marks) > 1 and lookahead_marks[1].starts_with_mark
        if (attribution_start := find_attribution_start(text, opening[1], end, lexicon)) is not None:
            yield QuotedSpan((opening[0], attribution_start), opening[1], attribution_start, "double")
        elif (not is_bullet and (is_reopened or _is_speech_start(text, start, opening))) or _is_closed_later(
            lookahead_marks[1:]
        ):
            yield QuotedSpan((opening[0], end), opening[1], end, "double", is_open=True)


def _is_speech_start(text: str, start: int, mark: CharRange) -> bool:
    """Return True if `mark` is a double mark at the paragraph `start` or after a colon, where it must open a quote."""
    return (mark[0] == start or text[mark[0] - 2 : mark[0]] == ": ") and text[slice(*mark)] not in ("'", "‘", "’")


def _is_closed_later(lookahead_marks: Sequence[QuotationMarks]) -> bool:
    return next((bool(marks.unopened) for marks in lookahead_marks if not marks.is_unmarked), False)


def _find_dash_spans(
    text: str,
    start: int,
    end: int,
    marked_spans: Sequence[QuotedSpan],
    open_span: QuotedSpan | None,
    lexicon: NewsLexicon,
) -> list[QuotedSpan]:
    quoted_offsets = {offset for span in marked_spans for offset in range(*span.outer_range)} if marked_spans else set()
    dashes = [
        match.span() for match in _INNER_DASH_PATTERN.finditer(text, start, end) if match.start() not in quoted_offsets
    ]
    if opening := _OPENING_DASH_PATTERN.match(text, start, end):
        # A dash directly before a quotation mark is redundant.
        is_marked = any(span.outer_range[0] == opening.end() and span.style == "double" for span in marked_spans)
        if not is_marked:
            dashes.insert(0, opening.span())
    elif not dashes and start not in quoted_offsets:
        dashes = _infer_missing_dash(text, start, end, quoted_offsets, open_span, lexicon)
    spans = []
    for dash, (limit, _) in zip(dashes, [*dashes[1:], (end, end)], strict=False):
        attribution_start = find_attribution_start(text, dash[1], limit, lexicon)
        span_end = (
            _find_end_before_announcement(text, dash[1], limit, end) if attribution_start is None else attribution_start
        )
        spans.append(QuotedSpan((dash[0], span_end), dash[1], span_end, "dash", is_open=span_end == end))
    return spans


def _find_end_before_announcement(text: str, start: int, limit: int, end: int) -> int:
    """Return the end of a dash quote, excluding a final sentence that introduces the next dash at `limit`.

    In `- Ja. Bo Holm siger: - Nej.` the second sentence is narration.
    """
    if limit == end or text[limit - 1] != ":":
        return limit
    return max((match.end() for match in _SENTENCE_END_PATTERN.finditer(text, start, limit)), default=limit)


def _infer_missing_dash(
    text: str, start: int, end: int, quoted_offsets: set[int], open_span: QuotedSpan | None, lexicon: NewsLexicon
) -> list[CharRange]:
    """Return the dash range of a paragraph whose dash follows a subheading or is omitted after another dash quote.

    The result has at most one range, which is empty if the dash is omitted.
    """
    continues_quote = open_span is not None and open_span.style == "dash" and text[open_span.end - 1] != "?"
    if continues_quote and text[start].islower():
        return [(start, start)]
    heading = _DASH_AFTER_HEADING_PATTERN.match(text, start, end)
    attribution_start = find_attribution_start(text, start, end, lexicon)
    if attribution_start is None or not quoted_offsets.isdisjoint((attribution_start - 1, attribution_start)):
        return []
    if heading and heading.end() < attribution_start:
        return [heading.span(1)]
    is_speech = continues_quote or not quoted_offsets
    return [(start, start)] if is_speech and lexicon.is_first_person(text[start:attribution_start]) else []


def _select_outermost_spans(text: str, spans: list[QuotedSpan]) -> list[QuotedSpan]:
    outermost_spans: list[QuotedSpan] = []
    for span in sorted(spans, key=lambda span: (span.outer_range[0], -span.outer_range[1])):
        is_nested = bool(outermost_spans) and span.outer_range[0] < outermost_spans[-1].outer_range[1]
        if not is_nested and _WORD_PATTERN.search(text, span.start, span.end):
            outermost_spans.append(_trim_span(text, span))
    return outermost_spans


def _trim_span(text: str, span: QuotedSpan) -> QuotedSpan:
    """Return `span` without surrounding whitespace, the comma before its attribution, and any speaker label."""
    span_text = text[span.start : span.end]
    start = span.end - len(span_text.lstrip())
    end = span.start + len(span_text.rstrip().removesuffix(",").rstrip())
    if label := _SPEAKER_LABEL_PATTERN.match(text, start, span.end):
        return replace(span, start=label.end(), end=end, label=label["name"])
    return replace(span, start=start, end=end)
