"""Generate a media archive's export: many articles in one PDF, with a running header and a legal notice."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from random import Random

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from quote_lake.demo.phrases import DANISH, PEOPLE, fill_random_template, generate_date, generate_statement
from quote_lake.languages.loader import load_language_data

TITLE_STYLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=17, leading=21, spaceAfter=8)
BYLINE_STYLE = ParagraphStyle("byline", fontName="Helvetica", fontSize=9, leading=12, spaceAfter=12)
BODY_STYLE = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14, spaceAfter=9)
LEGAL_NOTICE = "Alt materiale i dette arkiv er opdigtet og må frit kopieres."


@dataclass(frozen=True)
class DemoArticle:
    title: str
    outlet: str
    published_on: date
    paragraphs: list[str]


def generate_article(random: Random) -> DemoArticle:
    paragraphs = [fill_random_template(random, "leads")]
    for politician in random.sample(PEOPLE["politicians"], 3):
        paragraphs += _generate_politician_quotes(random, politician)
    for source_group in random.sample(PEOPLE["sources"], 2):
        index = random.randrange(len(source_group["names"]))
        employers = source_group["employers"]
        attribution = f"{source_group['names'][index]}, {source_group['role']} i {employers[index % len(employers)]}"
        paragraphs.append(
            f"»{random.choice(source_group['says'])}. {fill_random_template(random, 'reasons')},« siger {attribution}."
        )
    return DemoArticle(
        fill_random_template(random, "headlines"), random.choice(PEOPLE["outlets"]), generate_date(random), paragraphs
    )


def generate_archive_export(random: Random, article_count: int) -> bytes:
    """Return a PDF with `article_count` articles, each starting on a new page."""
    flowables = []
    for article in (generate_article(random) for _ in range(article_count)):
        published_on, months = article.published_on, load_language_data("dates")["da"]["months"]
        byline = f"{article.outlet}, {published_on.day}. {months[published_on.month - 1]} {published_on.year}"
        flowables += [Paragraph(article.title, TITLE_STYLE), Paragraph(byline, BYLINE_STYLE)]
        flowables += [
            *(Paragraph(text, BODY_STYLE) for text in article.paragraphs),
            Paragraph(LEGAL_NOTICE, BYLINE_STYLE),
            PageBreak(),
        ]
    content = io.BytesIO()
    SimpleDocTemplate(content, pagesize=A4, invariant=True).build(flowables, _draw_running_header, _draw_running_header)
    return content.getvalue()


def _generate_politician_quotes(random: Random, politician: dict[str, str]) -> Iterator[str]:
    verb, pronoun = random.choice(DANISH["verbs"]), "hun" if politician["gender"] == "female" else "han"
    yield f"- {generate_statement(random, politician).text}, {verb} udlændingeordfører {politician['name']}."
    if random.random() < 0.4:
        yield f"- {generate_statement(random, politician).text}, tilføjer {pronoun}."


def _draw_running_header(canvas: Canvas, document: SimpleDocTemplate) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.drawString(72, A4[1] - 40, "Prøvearkivet - udskrift")
    canvas.drawRightString(A4[0] - 72, 40, f"Side {document.page}")
