"""Reader for PolStance (Lehmann and Derczynski 2019), with its published columns."""

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult, QuoteLabel
from quote_lake.sources.base import Reader
from quote_lake.sources.labels.examples import LabelFileExample, build_label_result, create_imported_label

REQUIRED_COLUMNS = ("quote", "fan", "subTopic")
COLUMNS = headers.get_column_aliases(
    *REQUIRED_COLUMNS, "quoteID", "party", "date", "falsePositive", "articleID", "topic", politician="name"
)
TOPIC = "immigration"
TARGETS = {"p": "national_policy", "c": "centralization", "": None}
STANCES = {"f": "for", "a": "against", "n": "neutral", "": None}


def read_polstance_labels(file: File) -> ParseResult | None:
    """Parse `file` as PolStance labels, or return None if it lacks the `REQUIRED_COLUMNS`."""
    table = sheets.read_table(file, COLUMNS, REQUIRED_COLUMNS)
    if table is None:
        return None
    examples = (
        LabelFileExample(
            row.number,
            row["quote"],
            _parse_labels(row),
            id=row.get_code("quoteID"),
            language="da",
            country="DK",
            speaker=row["politician"],
            party=row["party"],
            said_on=said_on,
            group=row["articleID"] and f"polstance article {row.get_code('articleID')}",
            topic=TOPIC,
        )
        for row, said_on in zip(table.rows, sheets.parse_row_dates(table.rows, "date", month_first=True), strict=True)
    )
    return build_label_result(examples, table.message)


def _parse_labels(row: sheets.SheetRow) -> list[QuoteLabel]:
    if row.get_code("falsePositive").casefold() in ("1", "true"):
        return [create_imported_label("relevance", "irrelevant", TOPIC)]
    try:
        target, stance = TARGETS[row["subTopic"].casefold()], STANCES[row["fan"].casefold()]
    except KeyError as error:
        raise UnreadableFileError(
            f"row {row.number}: invalid value {error}: expected p or c in subTopic, and f, a or n in fan"
        ) from None
    return [
        create_imported_label("relevance", "relevant", TOPIC),
        create_imported_label("subtopic", target, TOPIC),
        create_imported_label("stance", stance, target),
    ]


READER = Reader(sheets.SUFFIXES, read_polstance_labels)
