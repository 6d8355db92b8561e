"""Generate a released dossier as a ZIP archive, and an unreleased e-mail for review."""

import io
import zipfile
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from quote_lake.demo.phrases import DUTCH
from quote_lake.schemas.pages import REDACTION_MARKER

MARGIN_POINTS, LEADING_POINTS, BOX_WIDTH_POINTS = 72, 15, 70


def generate_released_dossier() -> bytes:
    """Return a ZIP archive with a decision letter, an inventory and redacted e-mails."""
    members = {"besluit.pdf": _render_pdf(DUTCH["decision"]), "inventarislijst.csv": DUTCH["inventory"].encode()}
    members |= {
        f"{number}.pdf": _render_email(mail, REDACTION_MARKER) for number, mail in enumerate(DUTCH["released"], 1)
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def generate_unreleased_email() -> bytes:
    """Return an unredacted e-mail as a PDF."""
    return _render_email(DUTCH["under_review"][0], "j.zandvliet")


def _render_email(mail: dict[str, Any], sender: str) -> bytes:
    header = [f"Van: {sender} <info@duinhoven.example>", f"Verzonden: {mail['sent']}", f"Onderwerp: {mail['subject']}"]
    return _render_pdf(["\n".join(header), "Beste collega's,", *mail["body"], f"Met vriendelijke groet,\n{sender}"])


def _render_pdf(paragraphs: list[str]) -> bytes:
    content = io.BytesIO()
    canvas, y = Canvas(content, pagesize=A4, invariant=True), A4[1] - MARGIN_POINTS
    for line in "\n\n".join(paragraphs).split("\n"):
        x = MARGIN_POINTS
        for word in line.split():
            width = BOX_WIDTH_POINTS if word == REDACTION_MARKER else canvas.stringWidth(word, "Helvetica", 11)
            if x + width > A4[0] - MARGIN_POINTS:
                x, y = MARGIN_POINTS, y - LEADING_POINTS
            _draw_word(canvas, word, x, y)
            x += width + 3
        y -= LEADING_POINTS
    canvas.save()
    return content.getvalue()


def _draw_word(canvas: Canvas, word: str, x: float, y: float) -> None:
    canvas.setFillGray(0)
    canvas.setFont("Helvetica", 11)
    if word == REDACTION_MARKER:
        canvas.rect(x, y - 3, BOX_WIDTH_POINTS, 13, stroke=0, fill=1)
        canvas.setFillGray(1)
        canvas.setFont("Helvetica", 8)
        canvas.drawString(x + 3, y, "10.2.e")
    else:
        canvas.drawString(x, y, word)
