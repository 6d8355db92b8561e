"""Reader for rules that assign a type to roles or employers."""

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular import headers, sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import TypeRule
from quote_lake.sources.reference.cells import PERSON_NAME_COLUMNS, get_required_cell, has_person_names

RULE_FIELDS = ("role", "employer")
COLUMNS = headers.get_column_aliases(*RULE_FIELDS, "type", *PERSON_NAME_COLUMNS)


def read_type_rules(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as type rules, or return None if it has another layout."""
    table = sheets.read_sheet(sheet, COLUMNS, ["type"])
    if table is None or has_person_names(table):
        return None
    return ParseResult(facts=[_parse_rule(row) for row in table.rows], message=table.message)


def _parse_rule(row: sheets.SheetRow) -> TypeRule:
    fields = [field for field in RULE_FIELDS if row[field]]
    if len(fields) != 1:
        raise UnreadableFileError(f"row {row.number} needs either a role or an employer")
    words = get_required_cell(row, fields[0])
    if any("*" in word.strip("*") or word.count("*") > 1 for word in words.split()):
        raise UnreadableFileError(
            f"row {row.number}: in {words[:40]!r}, a word can have one *, at its start or its end"
        )
    return TypeRule(fields[0], words, "_".join(get_required_cell(row, "type").casefold().split()), row.number)
