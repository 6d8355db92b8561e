"""Reader for NTCIR-17 PoliInfo4's masked speeches, with the columns of its formal run or its sample."""

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.labels.examples import LabelFileExample, build_label_result, create_imported_label

UNUSED_COLUMNS = {"prefecture": ["pref"], "meeting": [], "class": []}
COLUMNS = (
    headers.get_column_aliases(
        "id", "assembly", "date", "party", "target", "stance", speaker="name", utterance="masked"
    )
    | UNUSED_COLUMNS
)
STANCES = {"賛成": "for", "反対": "against", "": None}


def read_poliinfo4_labels(file: File) -> ParseResult | None:
    """Parse `file` as PoliInfo4 labels, or return None if it lacks the utterance and stance columns."""
    table = sheets.read_table(file, COLUMNS, ("utterance", "stance"))
    if table is None:
        return None
    if invalid_row := next((row for row in table.rows if row["stance"] not in STANCES), None):
        raise UnreadableFileError(
            f"row {invalid_row.number}: invalid stance {invalid_row['stance'][:40]!r}: expected 賛成, 反対 or empty"
        )
    examples = (
        LabelFileExample(
            row.number,
            row["utterance"],
            [create_imported_label("stance", STANCES[row["stance"]], row["target"])],
            id=row.get_code("id"),
            language="ja",
            country="JP",
            speaker=row["speaker"],
            speaker_scope=row["assembly"],
            party=row["party"],
            said_on=said_on,
            group=row["assembly"],
        )
        for row, said_on in zip(table.rows, sheets.parse_row_dates(table.rows, "date"), strict=True)
    )
    return build_label_result(examples, table.message)


READER = Reader(sheets.SUFFIXES, read_poliinfo4_labels)
