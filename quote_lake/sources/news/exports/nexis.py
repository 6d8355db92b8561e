"""Parsers for LexisNexis, where a counter starts each article, and Nexis Uni, where "End of Document" ends it."""

import re
from collections.abc import Sequence

from quote_lake.sources.news.exports import records
from quote_lake.sources.news.exports.records import ExportedArticle, Paragraph
from quote_lake.sources.news.readers.prose import has_sentence_end

COUNTER_PATTERN = re.compile(
    r"(?:FOCUS - )?\d+ (?:of|de|sur|van|von) \d+ DO[CK]UMENT[A-Z]{0,2}|Dokument \d+ von \d+", re.IGNORECASE
)
END_PATTERN = re.compile("End of Document|Einde van (?:het )?document|Ende des Dokuments|Fin du document")
BODY_PATTERN = re.compile("(?:Body|Textkörper|Corps|Hoofdtekst)$")
HEADER_FIELD_PATTERN = re.compile(
    r"(?i:byline|section|length|dateline|highlight|source|edition|auteur|rubrique|longueur|encart|origine-depeche"
    r"|autor|rubrik|länge|lengte|sectie) ?:"
)
TRAILER_PATTERN = re.compile(
    r"(?:LOAD-DATE|Load-Date|LANGUAGE|GRAPHIC|SUBJECT|URL|PUBLICATION-TYPE|CORRECTION(?:-DATE)?|SUJET|DATE-CHARGEMENT"
    r"|LANGUE|GRAPHIQUE|UPDATE|SPRACHE|GRAFIK|TAAL) ?:|(?:Classification|Graphic)$|Copyright \d{4}"
)
MAX_HEADER_PARAGRAPHS = 14
MAX_HEADLINE_PARAGRAPHS = 2


def parse_lexisnexis(paragraphs: Sequence[Paragraph]) -> list[ExportedArticle]:
    """Return the articles of a classic export. Each has its outlet, date, headline and fields, in that order."""
    return [_parse_classic_article(run) for run in records.split_at_markers(paragraphs, COUNTER_PATTERN)[1:]]


def parse_nexis_uni(paragraphs: Sequence[Paragraph]) -> list[ExportedArticle]:
    """Return the articles of a Nexis Uni export. Each has its headline, outlet, date and fields, in that order."""
    runs = records.split_at_markers(paragraphs, END_PATTERN)
    if len(runs) == 1:
        return []
    # The last run has a body only if the file is truncated.
    complete_runs = runs if records.find_index(runs[-1], BODY_PATTERN) < len(runs[-1]) else runs[:-1]
    articles = list(map(_parse_uni_article, complete_runs))
    return articles if any(article.published_on for article in articles) else []


def _parse_classic_article(run: Sequence[Paragraph]) -> ExportedArticle:
    header = run[:MAX_HEADER_PARAGRAPHS]
    date_index = next((index for index, item in enumerate(header) if records.find_header_date(item.text)), -1)
    field_index = records.find_index(header, HEADER_FIELD_PATTERN, date_index + 1)
    if field_index == len(header):
        field_index = min(date_index + 2, len(header))
    field_indices = [index for index, item in enumerate(header) if HEADER_FIELD_PATTERN.match(item.text)]
    body_index = field_index
    for index in field_indices:
        # A wrapped field can leave one continuation paragraph before the next field.
        if index == body_index or (index == body_index + 1 and not has_sentence_end(header[body_index].text)):
            body_index = index + 1
    headline = [
        item
        for item in header[date_index + 1 : field_index]
        if not re.search(r"\bEdition\b|^Correction Appended", item.text)
    ] or header[date_index + 1 : field_index][-1:]
    outlet = header[0].text if date_index > 0 else None
    return _build_article(headline, outlet, header[date_index : date_index + 1], header[:body_index], run[body_index:])


def _parse_uni_article(run: Sequence[Paragraph]) -> ExportedArticle:
    body_index = records.find_index(run, BODY_PATTERN)
    date_indices = (
        index
        for index in reversed(range(max(body_index - MAX_HEADER_PARAGRAPHS, 1), body_index))
        if not HEADER_FIELD_PATTERN.match(run[index].text)
        and not records.COPYRIGHT_PATTERN.match(run[index].text)
        and records.find_header_date(run[index].text)
    )
    if (date_index := next(date_indices, None)) is None:
        return _build_article(run[:1], None, [], run[:body_index], run[body_index + 1 :] or run[1:])
    # The first run also contains the cover page.
    headline = run[0 if date_index <= MAX_HEADLINE_PARAGRAPHS + 1 else date_index - 2 : date_index - 1]
    header = run[date_index:body_index]
    return _build_article(headline, run[date_index - 1].text, header[:1], header, run[body_index + 1 :])


def _build_article(
    headline: Sequence[Paragraph],
    outlet: str | None,
    dateline: Sequence[Paragraph],
    header: Sequence[Paragraph],
    body: Sequence[Paragraph],
) -> ExportedArticle:
    fields = records.parse_fields(header)
    lead = records.build_paragraphs([fields.get("lead", "")])
    return ExportedArticle(
        [*headline, *lead, *body[: records.find_index(body, TRAILER_PATTERN)]],
        " ".join(item.text for item in headline),
        outlet,
        records.find_header_date(dateline[0].text) if dateline else None,
        fields.get("byline"),
        re.sub(r"(?:^|[;,] ?)(?:Pg\.|Blz\.|S\. |Version:).*", "", fields.get("section", "")),
    )
