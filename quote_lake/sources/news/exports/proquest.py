"""Parser for ProQuest, where labelled fields surround each article's full text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from quote_lake.sources.news.exports import records
from quote_lake.sources.news.exports.records import ExportedArticle, Paragraph

HEADER_PATTERN = re.compile(
    "(?:Author|Publication info|Abstract(?: \\(\\w+\\))?|Links|Full text):|ProQuest document link"
)
FULL_TEXT_PATTERN = re.compile("Full text: ?")
TRAILER_PATTERN = re.compile(
    "(?:Subject|Business indexing term|Location|People|Company / organization|Title|Publication title|Credit"
    "|Publication date|ProQuest document ID):"
)
ID_PATTERN = re.compile("ProQuest document ID:")


def parse_proquest(paragraphs: Sequence[Paragraph]) -> list[ExportedArticle]:
    """Return the articles in `paragraphs`. The headline precedes the first header field after each document id."""
    start_indices: list[int] = []
    id_index = -1
    while (header_index := records.find_index(paragraphs, HEADER_PATTERN, id_index + 1)) < len(paragraphs):
        id_index = records.find_index(paragraphs, ID_PATTERN, header_index)
        if start_indices or id_index < len(paragraphs):
            start_indices.append(max(header_index - 1, 0))
    return [_parse_article(paragraphs[start:end]) for start, end in pairwise([*start_indices, len(paragraphs)])]


def _parse_article(run: Sequence[Paragraph]) -> ExportedArticle:
    body_index = records.find_index(run, FULL_TEXT_PATTERN)
    end_index = records.find_index(run, TRAILER_PATTERN, body_index)
    fields = records.parse_fields([*run[1:body_index], *run[end_index:]])
    body = (item._replace(text=item.text.removeprefix("Full text:").strip()) for item in run[body_index:end_index])
    return ExportedArticle(
        [run[0], *(item for item in body if item.text)],
        run[0].text,
        fields.get("outlet", "").partition(";")[0].strip(),
        records.find_header_date(fields.get("date", "")),
        fields.get("byline"),
        fields.get("section"),
        fields.get("url"),
    )
