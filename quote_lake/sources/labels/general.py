"""Reader for Quote Lake's own label layout: text, task, label and optional columns."""

import re

from quote_lake.core.errors import UnreadableFileError
from quote_lake.core.labels import EMOTIONS, LABELS_BY_TASK
from quote_lake.formats.file import File
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult, QuoteLabel
from quote_lake.sources.base import Reader
from quote_lake.sources.labels.examples import LabelFileExample, build_label_result, create_imported_label

REQUIRED_COLUMNS = ("text", "task", "label")
COLUMNS = headers.get_column_aliases(
    "task", "label", "id", "target", "language", "party", "group", text="quote", speaker="name", date="published_on"
)


def read_general_labels(file: File) -> ParseResult:
    """Parse `file` as a table with the `REQUIRED_COLUMNS`."""
    table = sheets.read_table(file, COLUMNS, REQUIRED_COLUMNS)
    if table is None:
        raise UnreadableFileError(
            "no header with the columns text, task and label, nor PolStance's or PoliInfo4's columns"
        )
    headers.validate_date_column(table)
    examples = (
        LabelFileExample(
            row.number,
            row["text"],
            _parse_labels(row),
            id=row.get_code("id"),
            language=_parse_language(row),
            speaker=row["speaker"],
            party=row["party"],
            said_on=said_on,
            group=row.get_code("group"),
        )
        for row, said_on in zip(table.rows, sheets.parse_row_dates(table.rows, "date"), strict=True)
    )
    return build_label_result(examples, table.message)


def _parse_labels(row: sheets.SheetRow) -> list[QuoteLabel]:
    task, label = _parse_identifier(row, "task"), _parse_identifier(row, "label")
    if task not in LABELS_BY_TASK:
        raise UnreadableFileError(
            f"row {row.number}: task {row['task'][:40]!r} is not one of {', '.join(LABELS_BY_TASK)}"
        )
    if label and LABELS_BY_TASK[task] and label not in LABELS_BY_TASK[task]:
        allowed = ", ".join(LABELS_BY_TASK[task])
        raise UnreadableFileError(f"row {row.number}: {task} label {row['label'][:40]!r} is not one of {allowed}")
    target = _parse_identifier(row, "target")
    if task == "emotion" and (label or target) and target not in EMOTIONS:
        raise UnreadableFileError(
            f"row {row.number}: emotion target {row['target'][:40]!r} is not one of {', '.join(EMOTIONS)}"
        )
    return [create_imported_label(task, label, target)]


def _parse_identifier(row: sheets.SheetRow, column: str) -> str:
    """Return the cell in `column` in snake case: `National Policy` becomes `national_policy`."""
    return "_".join(row.get_code(column).casefold().split())


def _parse_language(row: sheets.SheetRow) -> str:
    if not (match := re.fullmatch(r"([a-z]{2})([-_]\w+)?|", row.get_code("language").casefold())):
        raise UnreadableFileError(
            f"row {row.number}: language {row['language'][:40]!r} is not a two-letter code such as da"
        )
    return match[1] or ""


READER = Reader(sheets.SUFFIXES, read_general_labels)
