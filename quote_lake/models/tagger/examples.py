"""Tagger examples: attribution clauses as words with BIO tags."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from quote_lake.warehouse.database import Warehouse

SPAN_FIELDS = ("role", "employer", "medium")
BIO_TAGS = ("O", *(f"{prefix}-{field}" for field in SPAN_FIELDS for prefix in "BI"))
CONTEXT_CHARS = 200
"""The maximum number of characters taken from each side of a quote."""
QUOTE_PLACEHOLDER = "…"
type IndexRange = tuple[int, int]
type FieldSpans = Mapping[str, IndexRange]
"""A half-open range of word indices for each field."""

# Adjacent sentences contain other speakers' roles. Requiring three lowercase letters excludes most abbreviations.
_SENTENCE_END_PATTERN = re.compile(r"(?<=[a-zæøå)]{3})[.!?](?!\s*[a-zæøå,])")
_WORD_PATTERN = re.compile(r"\w+|[^\w\s]")

# The text on each side of a quote, bounded by its paragraph and by the adjacent quotes.
_ATTRIBUTIONS_SQL = f"""
with bounded_quotes as (
    select
        quote_id, reading_id, document_id, char_start, char_end, speech_verb, role, employer, medium,
        greatest(char_start - {CONTEXT_CHARS}, lag(char_end, 1, 0) over article) as first,
        least(char_end + {CONTEXT_CHARS}, lead(char_start) over article) as last
    from stage.quotes
    where source = 'news'
    window article as (partition by document_id order by char_start)
),
corrected_quotes as (
    select subject_id as quote_id, list({{'field': task, 'start': char_start, 'end': char_end}}) as corrections
    from stage.decisions
    where kind = 'span' and char_start is not null
    group by subject_id
),
reviewed as (
    select distinct document_id from bounded_quotes semi join corrected_quotes using (quote_id)
),
selected_quotes as (
    select *, document_id in (from reviewed) as is_reviewed
    from bounded_quotes
    left join corrected_quotes using (quote_id)
    where (speech_verb is not null or corrections is not null)
        and (not $1 or quote_id not in (select quote_id from model.tags))
    order by is_reviewed desc, quote_id
    limit $2
)
select
    c.quote_id, c.document_id, c.is_reviewed, c.char_start, c.char_end, c.role, c.employer, c.medium, c.corrections,
    split_part(d.text[c.first + 1 : c.char_start], chr(10), -1) as before,
    if(d.text[c.char_end] = '.', '', split_part(d.text[c.char_end + 1 : c.last], chr(10), 1)) as after
from selected_quotes c
join read.documents d using (reading_id, document_id)
order by c.quote_id
"""


@dataclass(frozen=True)
class TaggerExample:
    quote_id: str
    document_id: str
    is_reviewed: bool
    """Whether a user has marked a span anywhere in its article."""
    text: str
    word_offsets: Sequence[IndexRange]
    """The character range of each word in `text`."""
    rule_spans: FieldSpans
    human_spans: FieldSpans

    @classmethod
    def from_text(cls, quote_id: str, text: str) -> TaggerExample:
        """Return an example without spans, for predicting a `text` that is not in the lake."""
        return cls(quote_id, "", False, text, _find_word_offsets(text), {}, {})

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.word_offsets]

    @property
    def reference_spans(self) -> FieldSpans:
        """The human spans, plus each rule span that no human span overlaps or replaces in the same field."""
        corrections = self.human_spans.values()
        kept_rule_spans = {
            field: span
            for field, span in self.rule_spans.items()
            if not any(_has_overlap(span, correction) for correction in corrections)
        }
        return kept_rule_spans | dict(self.human_spans)

    def get_phrase(self, span: IndexRange | None) -> str | None:
        return self.text[self.word_offsets[span[0]][0] : self.word_offsets[span[1] - 1][1]] if span else None


def load_attributions(warehouse: Warehouse, limit: int, only_untagged: bool = False) -> list[TaggerExample]:
    """Return up to `limit` examples: reviewed articles first, then a sample that is stable as the lake grows."""
    return [
        _build_example(row)
        for row in warehouse.fetch_frame(_ATTRIBUTIONS_SQL, only_untagged, limit).iter_rows(named=True)
    ]


def encode_bio_tags(spans: FieldSpans, word_count: int) -> list[str]:
    tags = ["O"] * word_count
    for field, (start, end) in spans.items():
        tags[start:end] = [f"B-{field}", *[f"I-{field}"] * (end - start - 1)]
    return tags


def decode_bio_tags(tags: Sequence[str]) -> FieldSpans:
    """Return the first span of each field in `tags`."""
    spans: dict[str, IndexRange] = {}
    for index, tag in enumerate(tags):
        prefix, _, field = tag.partition("-")
        if field and field not in spans:
            spans[field] = (index, index + 1)
        elif prefix == "I" and spans[field][1] == index:
            spans[field] = (spans[field][0], index + 1)
    return spans


def _build_example(row: Mapping[str, Any]) -> TaggerExample:
    before, after = _SENTENCE_END_PATTERN.split(row["before"])[-1], _SENTENCE_END_PATTERN.split(row["after"])[0]
    text = f"{before}{QUOTE_PLACEHOLDER}{after}"
    word_offsets = _find_word_offsets(text)
    rule_spans = {
        field: _find_word_range(word_offsets, char_range)
        for field in SPAN_FIELDS
        if (char_range := _find_phrase(row[field], text))
    }
    human_spans = {
        field: _find_word_range(word_offsets, char_range) for field, char_range in _iter_corrections(row, before, after)
    }
    return TaggerExample(
        row["quote_id"],
        row["document_id"],
        row["is_reviewed"],
        text,
        word_offsets,
        {field: span for field, span in rule_spans.items() if span},
        {field: span for field, span in human_spans.items() if span},
    )


def _find_word_offsets(text: str) -> list[IndexRange]:
    return [match.span() for match in _WORD_PATTERN.finditer(text)]


def _find_phrase(phrase: str | None, text: str) -> IndexRange | None:
    """Return the character range of `phrase` in `text`, or None.

    A rule's phrase can come from elsewhere in the article, or lack a suffix such as the genitive.
    """
    if not phrase:
        return None
    is_acronym = phrase.isupper()
    pattern = rf"\b{re.escape(phrase)}s?\b" if is_acronym else rf"(?i)\b{re.escape(phrase)}\w{{0,3}}\b"
    match = re.search(pattern, text)
    return match.span() if match else None


def _iter_corrections(row: Mapping[str, Any], before: str, after: str) -> Iterator[tuple[str, IndexRange]]:
    """Yield each human span, converted from document offsets to offsets in the attribution."""
    for correction in row["corrections"] or ():
        if row["char_start"] - len(before) <= correction["start"] and correction["end"] <= row["char_start"]:
            shift = len(before) - row["char_start"]
        elif row["char_end"] <= correction["start"] and correction["end"] <= row["char_end"] + len(after):
            shift = len(before) + len(QUOTE_PLACEHOLDER) - row["char_end"]
        else:
            continue
        yield correction["field"], (correction["start"] + shift, correction["end"] + shift)


def _find_word_range(word_offsets: Sequence[IndexRange], char_range: IndexRange) -> IndexRange | None:
    indices = [index for index, offsets in enumerate(word_offsets) if _has_overlap(offsets, char_range)]
    return (indices[0], indices[-1] + 1) if indices else None


def _has_overlap(first: IndexRange, second: IndexRange) -> bool:
    return first[0] < second[1] and second[0] < first[1]
