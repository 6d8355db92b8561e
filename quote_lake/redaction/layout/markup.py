"""Convert a file without pages to the HTML that is printed for it."""

from collections.abc import Iterable, Sequence
from html import escape

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats import mime
from quote_lake.formats.email import EMAIL_PARSERS, ParsedEmail, parse_email
from quote_lake.formats.file import File
from quote_lake.formats.tabular import sheets
from quote_lake.redaction.layout.html_cleaning import clean_html
from quote_lake.redaction.layout.pictures import build_picture_html
from quote_lake.redaction.layout.word_markup import convert_docx_to_html
from quote_lake.sources.wob.inventory.visible_cells import read_visible_cells

MAX_PRINTED_CELLS = 100_000


def convert_to_html(file: File) -> str:
    if file.suffix in EMAIL_PARSERS:
        return _convert_email(parse_email(file.suffix, file.data))
    if file.suffix == ".docx":
        return convert_docx_to_html(file.data)
    if file.suffix in sheets.WORKBOOK_SUFFIXES:
        return "".join(_convert_sheet(name, grid) for name, grid, _ in read_visible_cells(file))
    if file.suffix in sheets.SUFFIXES:
        return "".join(_convert_sheet("", next(iter(sheet.get_grids()))) for sheet in sheets.iter_raw_sheets(file))
    return clean_html(file.text, {}) if file.suffix in (".htm", ".html") else f"<pre>{escape(file.text)}</pre>"


def _convert_email(message: ParsedEmail) -> str:
    copies = {label: value for label, value in (("Cc", message.cc), ("Bcc", message.bcc)) if value}
    fields = {"From": message.sender, "Sent": message.sent, "To": message.to, **copies, "Subject": message.subject}
    header = "".join(f"<div><b>{label}:</b> {escape(value)}</div>" for label, value in fields.items())
    pictures = mime.extract_inline_images(message.entity)
    body = "".join(
        clean_html(text, pictures) if is_html else f"<pre>{escape(text)}</pre>"
        for text, is_html in mime.iter_body_texts(message.entity)
    )
    # A mail client shows the inline images that no HTML refers to below the text.
    referenced_ids = mime.find_referenced_ids(message.entity)
    unreferenced = (build_picture_html(data) for key, data in pictures.items() if key not in referenced_ids)
    return f"{header}<hr>{body}{''.join(unreferenced)}"


def _convert_sheet(name: str, grid: Iterable[Sequence[str]]) -> str:
    """Return a table of the rows and columns of `grid` that are not empty."""
    rows = [row for row in grid if any(row)]
    columns = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    if len(rows) * len(columns) > MAX_PRINTED_CELLS:
        raise UnreadableFileError(f"a sheet has more than the limit of {MAX_PRINTED_CELLS:,} cells that can be printed")
    cells_by_row = (
        "".join(f"<td>{escape(row[column]) if column < len(row) else ''}</td>" for column in columns) for row in rows
    )
    table = f'<table class="sheet">{"".join(f"<tr>{cells}</tr>" for cells in cells_by_row)}</table>'
    return f"<h3>{escape(name)}</h3>{table}" if rows else ""
