"""Parser for Europresse's HTML, in the current layout with `article` elements and the earlier one with tables."""

import re

from quote_lake.formats.html import Element, get_element_text, render_visible_text
from quote_lake.sources.news.exports import records
from quote_lake.sources.news.exports.records import ExportedArticle

END_PATTERN = re.compile(r"©|Illustration\(s\)|Note\(s\)|Numéro de document")
ISSUE_PATTERN = re.compile(r",? no\. .*")
MAX_BYLINE_WORDS = 6


def parse_europresse(root: Element) -> list[ExportedArticle]:
    """Return an article for each publication name under `root`."""
    return [_parse_article(outlet) for outlet in root.xpath("//*[@class='DocPublicationName']")]


def _parse_article(outlet: Element) -> ExportedArticle:
    container = (outlet.xpath("ancestor::*[self::article or self::td][1]") or [outlet.getparent()])[-1]
    dateline = " ".join(map(get_element_text, container.xpath(".//*[@class='DocHeader']")))
    title = " ".join(map(get_element_text, container.xpath(".//*[contains(@class, 'itreArticleVisu')]")))
    if sections := container.xpath("section"):
        body = records.build_paragraphs("\n".join(map(render_visible_text, sections)).split("\n"))
        byline = get_element_text(
            next(iter(container.xpath("header/*[@class='titreArticle']/following-sibling::div")), None)
        )
    else:
        lines = records.build_paragraphs(render_visible_text(container).split("\n"))
        body_index = next((index for index, line in enumerate(lines, 1) if line.text == title), 2)
        body = lines[body_index : records.find_index(lines, END_PATTERN, body_index)]
        has_byline = len(body) > 1 and body[0].text[-1].isalpha() and len(body[0].text.split()) <= MAX_BYLINE_WORDS
        byline = body.pop(0).text if has_byline else ""
    first_field = dateline.partition(",")[0]
    return ExportedArticle(
        [*records.build_paragraphs([title]), *body],
        title,
        ISSUE_PATTERN.sub("", get_element_text(outlet)),
        records.find_header_date(dateline),
        byline,
        None if records.find_header_date(first_field) else first_field,
    )
