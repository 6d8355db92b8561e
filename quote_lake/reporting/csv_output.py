"""CSV output that is safe against formula injection in spreadsheets."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

# A spreadsheet evaluates a cell that starts with one of these characters. With a semicolon delimiter, it also starts a
# new cell after each semicolon and line break. There, only function and DDE calls are escaped, so that lists and
# dashes in ordinary text are preserved.
FORMULA_START_PATTERN = re.compile(r"^(?=[=+\-@\t\r])|(?<=[;\n])(?=[=+\-@][^;\n]*(?:\w\(|\|))")


def write_csv(output: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], line_end: str = "\r\n") -> None:
    csv.writer(output, lineterminator=line_end).writerows(map(_escape_formula, row) for row in chain([header], rows))


def _escape_formula(cell: object) -> object:
    return FORMULA_START_PATTERN.sub("'", cell) if isinstance(cell, str) else cell
