"""Factories for synthetic Wob dossier files, and accessors for the parsed documents."""

import io
import zipfile
from email.message import EmailMessage

from reportlab.pdfgen.canvas import Canvas

from tests.support.lakes import parse_file_documents

PROSE_LINES = [
    "De werkgroep heeft de plannen voor de nieuwe fietsbrug over het kanaal besproken en daarbij",
    "ook gekeken naar de kosten van het onderhoud in de eerste twintig jaar na de oplevering ervan.",
]
DECISION_LINES = [
    "Datum 3 mei 2021",
    "Betreft Besluit op uw Wob-verzoek",
    "Geachte heer Kwakernaak,",
    "In uw brief heeft u met een beroep op de Wet openbaarheid van bestuur informatie gevraagd.",
    "Ik vind dat het belang van de privacy zwaarder moet wegen.",
]
LAW_LINES = [
    "Bijlage 1 Relevante artikelen uit de Wob",
    "Artikel 10",
    "Het verstrekken van informatie blijft achterwege.",
]
INVENTORY_HEADER = ["Nr.", "Documentnaam", "Datum", "Beoordeling", "Wob"]


def build_printed_email(subject, *body, sender="Ada Vlinder <ada@zeedorp.nl>", sent="maandag 1 maart 2021 09:15"):
    return [f"Van: {sender}", f"Verzonden: {sent}", "Aan: Bram Eik", f"Onderwerp: {subject}", "", *body]


def build_page(lines=(), stamp=None, footer=None, table=None, is_ruled=True, black_out=None, bold=None):
    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        for index, line in enumerate(lines):
            canvas.setFont("Helvetica-Bold" if line == bold else "Helvetica", 10)
            canvas.drawString(60, 720 - 14 * index, line)
            if black_out and black_out in line:
                left = 60 + canvas.stringWidth(line.partition(black_out)[0])
                canvas.rect(left, 717 - 14 * index, canvas.stringWidth(black_out), 12, fill=1)
        if stamp:
            canvas.drawRightString(560, 810, stamp)
        if footer:
            canvas.drawCentredString(300, 30, footer)
        if table:
            edges = [55, 95, 270, 350, 460, 540]
            for index, cells in enumerate(table):
                for left, cell in zip(edges, cells, strict=False):
                    for line_index, part in enumerate(cell.split("\n")):
                        canvas.drawString(left + 4, 660 - 34 * index - 12 * line_index, part)
            if is_ruled:
                canvas.grid(edges, [674 - 34 * index for index in range(len(table) + 1)])

    return draw


def build_pdf(*pages):
    canvas = Canvas(buffer := io.BytesIO(), pagesize=(595, 842), invariant=True)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def build_eml(
    body, sender="Ada Vlinder <ada@zeedorp.nl>", subtype="plain", sent="Tue, 2 Mar 2021 10:30:00 +0100", attach=()
):
    message = EmailMessage()
    for name, value in {"From": sender, "To": "bram@zeedorp.nl", "Subject": "Fietsbrug", "Date": sent}.items():
        message[name] = value
    message.set_content(body, subtype=subtype)
    for name, content in attach:
        message.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return message.as_bytes()


def build_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def parse_single_document(suffix, content):
    (document,) = parse_file_documents("wob", suffix, content)
    return document


def get_attributed_quotes(document):
    return [(quote.speaker_name, quote.text) for quote in document.quotes]


def get_facts(document, fact_type):
    return [fact for fact in document.facts if isinstance(fact, fact_type)]
