"""Parsers for Factiva: XML, and text in which an accession number ends each article."""

import re
from collections import defaultdict
from collections.abc import Sequence

from quote_lake.formats.html import Element, get_element_text
from quote_lake.sources.news.exports import records
from quote_lake.sources.news.exports.records import ExportedArticle, Paragraph
from quote_lake.sources.news.readers.prose import has_sentence_end
from quote_lake.text.dates import find_first_date

END_PATTERN = re.compile(r"(?:AN )?Do[ck]umento? (?=\w*\d{8})[A-Za-z0-9]{20,27}")
CODED_FIELD_PATTERN = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN|CLM|ART)(?: (.*))?"
)
TIME_PATTERN = re.compile(r"\d\d?:\d\d")
MAX_HEADER_PARAGRAPHS = 10


def parse_factiva_text(paragraphs: Sequence[Paragraph]) -> list[ExportedArticle]:
    """Return the articles of an export with or without field codes such as HD and PD."""
    runs = records.split_at_markers(paragraphs, END_PATTERN)
    if len(runs) == 1:
        return []
    # The last run has a word count only if the file is truncated.
    has_last_article = any(records.WORD_COUNT_PATTERN.fullmatch(item.text.removeprefix("WC ")) for item in runs[-1])
    return [
        _parse_coded_article(run)
        if any(re.match("PD(?: |$)", item.text) for item in run)
        else _parse_plain_article(run)
        for run in (runs if has_last_article else runs[:-1])
    ]


def parse_factiva_xml(root: Element) -> list[ExportedArticle]:
    """Return the articles under `root`, whose namespaces have been removed."""
    return [_parse_xml_article(article) for article in root.xpath("//article[accessionNo or sourceName]")]


def _parse_xml_article(article: Element) -> ExportedArticle:
    title, outlet, day, byline, section = (
        get_element_text(article.find(tag))
        for tag in ("headline", "sourceName", "publicationDate", "byline", "sectionName")
    )
    blocks = article.xpath("leadParagraph | tailParagraphs")
    # Without `paragraph` elements, an indent starts a paragraph.
    texts = (
        text
        for block in blocks
        for text in list(map(get_element_text, block.iter("paragraph")))
        or re.split(r"\n[ \t]", "".join(block.itertext()))
    )
    return ExportedArticle(
        records.build_paragraphs([title, *texts]), title, outlet, find_first_date(day), byline, section
    )


def _parse_coded_article(run: Sequence[Paragraph]) -> ExportedArticle:
    fields: defaultdict[str, list[Paragraph]] = defaultdict(list)
    code = ""
    for paragraph in run:
        match = CODED_FIELD_PATTERN.fullmatch(paragraph.text)
        # A body paragraph can start with a word such as IN, but index values are not sentences.
        if match and match[1] not in fields and (code != "TD" or not has_sentence_end(paragraph.text)):
            code = match[1]
            fields[code].extend([paragraph._replace(text=match[2])] if match[2] else [])
        else:
            fields[code].append(paragraph)
    title, outlet, day, byline, section = (
        " ".join(item.text for item in fields[name]) for name in ("HD", "SN", "PD", "BY", "SE")
    )
    paragraphs = [*fields["HD"], *fields["LP"], *fields["TD"]]
    return ExportedArticle(paragraphs, title, outlet, records.find_header_date(day), byline, section)


def _parse_plain_article(run: Sequence[Paragraph]) -> ExportedArticle:
    """Parse section, headline, byline, word count, date, time, outlet, codes, copyright and body, in that order."""
    count_index = records.find_index(run, records.WORD_COUNT_PATTERN)
    if count_index + 2 >= len(run):
        return ExportedArticle(run)
    above = [item for item in run[max(count_index - 3, 0) : count_index] if item.text not in ("Factiva", "Dow Jones")]
    byline = above.pop().text if len(above) > 1 and _is_byline(above[-1].text, above[-2].text) else None
    outlet_index = count_index + (3 if TIME_PATTERN.match(run[count_index + 2].text) else 2)
    codes = run[outlet_index + 1 : outlet_index + MAX_HEADER_PARAGRAPHS]
    copyright_indices = (
        index for index, item in enumerate(codes, 1) if re.search(r"(?i)copyright|©|\(c\)", item.text[:120])
    )
    code_count = next((index for index, item in enumerate(codes) if has_sentence_end(item.text)), 0)
    body_index = outlet_index + 1 + next((index for index in copyright_indices if index <= code_count + 1), code_count)
    return ExportedArticle(
        [*above[-1:], *run[body_index:]],
        above[-1].text if above else None,
        run[outlet_index].text if outlet_index < len(run) else None,
        records.find_header_date(run[count_index + 1].text),
        byline,
        above[-2].text if len(above) > 1 else None,
    )


def _is_byline(text: str, previous_text: str) -> bool:
    """Return True if `text` is a byline below a headline, and not a headline below a section name."""
    is_name_list = all(word[0].isupper() or word in ("and", "de", "van", "in", "og", "en") for word in text.split())
    return bool(records.BYLINE_PREFIX_PATTERN.match(text)) or (is_name_list and len(previous_text) > len(text))
