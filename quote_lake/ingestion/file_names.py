"""Find the dates in the names of news files."""

import re
from collections.abc import Iterable
from datetime import date
from pathlib import PurePosixPath

from quote_lake.schemas.inputs import Arrival, FileNameDate
from quote_lake.text.dates import iter_dates_with_context

YEAR_PATTERN = re.compile(r"(?:19|20)\d\d|年")
YEAR_FIRST_PATTERN = re.compile(r"(?<![^\W_])((?:19|20)\d\d)([-_ ]?)(\d\d)\2(\d\d)(?![^\W_T])")
WORD_SEPARATOR_PATTERN = re.compile(r"_|(?<=[^\W\d])-|-(?=[^\W\d])")


def find_file_name_dates(arrivals: Iterable[Arrival]) -> list[FileNameDate]:
    """Return the rows of input.file_name_dates. A date after the file's arrival is taken for a serial number."""
    return [
        FileNameDate(arrival.file_id, day)
        for arrival in arrivals
        if arrival.source == "news"
        and (day := parse_file_name_date(arrival.path))
        and (day - arrival.arrived_at.date()).days <= 1
    ]


def parse_file_name_date(path: str) -> date | None:
    """Return the date in the last component of `path`, or None if it has none, several or an ambiguous one."""
    if not YEAR_PATTERN.search(path):
        return None
    name = YEAR_FIRST_PATTERN.sub(r" \1-\3-\4 ", PurePosixPath(path).stem)
    name = WORD_SEPARATOR_PATTERN.sub(" ", re.sub(r"(?<=\d)_(?=\d)", "-", name))
    dates = {day for _, day, _ in iter_dates_with_context(name)}
    return dates.pop() if len(dates) == 1 else None
