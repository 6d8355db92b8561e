"""Parse dates in Danish, Dutch, English and Japanese formats."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from quote_lake.core.errors import UnreadableFileError
from quote_lake.languages.loader import load_language_data

_LANGUAGE_DATA = load_language_data("dates").values()
MONTH_NUMBERS = {
    spelling: number
    for language in _LANGUAGE_DATA
    for number, name in enumerate(language.get("months", ()), 1)
    for spelling in (name, name[:3], name[:4])
} | {name: number for language in _LANGUAGE_DATA for name, number in language.get("abbreviations", {}).items()}
ERA_START_YEARS = {name: year for language in _LANGUAGE_DATA for name, year in language.get("eras", {}).items()}
ERA_ALIAS_START_YEARS = ERA_START_YEARS | {
    letter: ERA_START_YEARS[era]
    for language in _LANGUAGE_DATA
    for letter, era in language.get("era_letters", {}).items()
}

_MONTH_REGEX = "|".join(sorted(MONTH_NUMBERS, key=len, reverse=True))
_KANJI_DIGITS = "〇一二三四五六七八九"
_NUMBER_REGEX = rf"[\d{_KANJI_DIGITS}十元]{{1,4}}"
_TEXT_DATE_PATTERNS = [
    re.compile(regex, re.IGNORECASE)
    for regex in (
        r"(?<!\d)(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?<!\d)(?P<day>\d\d?)(?:\.|st|nd|rd|th)?(?: of)?[ -]?(?P<month>{_MONTH_REGEX})\.?,?"
        r"[ -]?(?P<year>\d{4})(?!\d)",
        rf"\b(?P<month>{_MONTH_REGEX})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})(?!\d)",
        rf"(?P<era>{'|'.join(ERA_START_YEARS)})? ?(?P<year>{_NUMBER_REGEX}) ?年 ?"
        rf"(?P<month>{_NUMBER_REGEX}) ?月 ?(?P<day>{_NUMBER_REGEX}) ?日",
    )
]
_CELL_DATE_PATTERNS = [
    re.compile(
        rf"(?P<era>{'|'.join(ERA_ALIAS_START_YEARS)}) ?(?P<year>\d\d?|元)[./年-]"
        r"(?P<month>\d\d?)[./月-](?P<day>\d\d?)日?$"
    ),
    re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)$"),
    re.compile(rf"(?P<day>\d\d?)[ -](?P<month>{_MONTH_REGEX})\.?[ -](?P<year>\d\d)$", re.IGNORECASE),
]
_AMBIGUOUS_ORDER_PATTERN = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
_NUMERIC_DATE_PATTERN = re.compile(r"(?<!\d)(?<!\d[-/.])(\d\d?)([-/.]) ?(\d\d?)(?:\2 ?|[- ])((?:19|20)\d\d)(?!\d)")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def find_dates(text: str) -> Iterator[date]:
    """Yield the unambiguous dates in `text`, in order of occurrence."""
    return filter(None, map(_parse_match, _find_matches(_normalize_text(text), _TEXT_DATE_PATTERNS)))


def find_first_date(text: str) -> date | None:
    """Return the first unambiguous date in `text`, or None."""
    return next(find_dates(text), None)


def iter_dates_with_context(line: str) -> Iterator[tuple[str, date | None, str]]:
    """Yield each date in `line`, including numeric ones, as (preceding text, date, following text).

    The date is None if it is invalid or ambiguous, such as 03/04/2018.
    """
    line = _normalize_text(line)
    matches = _find_matches(line, [*_TEXT_DATE_PATTERNS, _NUMERIC_DATE_PATTERN])
    for index, match in enumerate(matches):
        start = matches[index - 1].end() if index else 0
        end = matches[index + 1].start() if index + 1 < len(matches) else None
        parsed_date = _parse_numeric_match(match) if match.re is _NUMERIC_DATE_PATTERN else _parse_match(match)
        yield line[start : match.start()], parsed_date, line[match.end() : end]


def parse_date_column(cells: Sequence[str], column_name: str, month_first: bool | None = None) -> list[date | None]:
    """Parse `cells` as dates, with None for an empty cell.

    The day-month order of 01/02/2018 is inferred from the other cells, with `month_first` as the fallback. An invalid
    or ambiguous date raises an error that names `column_name`.
    """
    cells = [_normalize_text(cell) for cell in cells]
    numeric_matches = [match for cell in cells if (match := _AMBIGUOUS_ORDER_PATTERN.match(cell))]
    # Danish uses both YY-MM-DD and DD-MM-YY, so 18-03-25 can be in 2018 or in 2025.
    two_digit_matches = [
        match for match in numeric_matches if match[2] == "-" and len(match[1]) == len(match[3]) == len(match[4]) == 2
    ]
    is_year_ambiguous = month_first is None and 0 < len(two_digit_matches) == len(numeric_matches)
    if is_year_ambiguous and all(_try_create_date(2000, int(match[3]), int(match[4])) for match in two_digit_matches):
        raise UnreadableFileError(
            f"column {column_name}: {two_digit_matches[0][0]} could be year first or year last; "
            "write dates as 2018-12-31"
        )
    examples_by_order = {
        int(match[3]) > 12: match[0] for match in numeric_matches if max(int(match[1]), int(match[3])) > 12
    }
    if len(examples_by_order) == 2:
        raise UnreadableFileError(
            f"column {column_name} has both day first ({examples_by_order[False]}) "
            f"and month first ({examples_by_order[True]})"
        )
    month_first = next(iter(examples_by_order), month_first)
    # A date with full stops as separators is always day first.
    ambiguous_cells = [match[0] for match in numeric_matches if int(match[1]) != int(match[3]) and match[2] != "."]
    if month_first is None and ambiguous_cells:
        raise UnreadableFileError(
            f"column {column_name}: {ambiguous_cells[0]} could be day first or month first; write dates as 2018-12-31"
        )
    dates = {cell: _parse_cell(cell, bool(month_first)) for cell in dict.fromkeys(cells)}
    if invalid_cells := [cell for cell, parsed_date in dates.items() if cell and not parsed_date]:
        raise UnreadableFileError(
            f"column {column_name}: {invalid_cells[0][:40]!r} is not a date; write dates as 2018-12-31"
        )
    return [dates[cell] for cell in cells]


def parse_numeral(numeral: str) -> int:
    """Parse Arabic digits, or kanji numerals with or without units: 二十四, 二四, 元."""
    total = current = 0
    for char in numeral:
        if unit := {"十": 10, "百": 100, "千": 1000}.get(char):
            total, current = total + (current or 1) * unit, 0
        else:
            current = current * 10 + (1 if char == "元" else int(unicodedata.numeric(char)))
    return total + current


def _find_matches(text: str, patterns: Sequence[re.Pattern[str]]) -> list[re.Match[str]]:
    return sorted((match for pattern in patterns for match in pattern.finditer(text)), key=re.Match.start)


def _parse_numeric_match(match: re.Match[str]) -> date | None:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    candidates = {
        _try_create_date(year, second, first),
        None if match[2] == "." else _try_create_date(year, first, second),
    } - {None}
    return candidates.pop() if len(candidates) == 1 else None


def _parse_cell(cell: str, month_first: bool) -> date | None:
    if match := _AMBIGUOUS_ORDER_PATTERN.match(cell):
        day, month = (match[3], match[1]) if month_first else (match[1], match[3])
        return _try_create_date(_expand_year(match[4]), int(month), int(day))
    if re.fullmatch(r"\d{5}(\.\d+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(int(cell[:5]))
    return next(
        (_parse_match(match) for pattern in _CELL_DATE_PATTERNS if (match := pattern.match(cell))),
        find_first_date(cell),
    )


def _parse_match(match: re.Match[str]) -> date | None:
    if era := match.groupdict().get("era"):
        year = ERA_ALIAS_START_YEARS[era] + parse_numeral(match["year"]) - 1
    elif match[0].endswith("日") and parse_numeral(match["year"]) < 1000:
        return None
    else:
        year = _expand_year(match["year"])
    month = MONTH_NUMBERS.get(match["month"].casefold()) or parse_numeral(match["month"])
    return _try_create_date(year, month, parse_numeral(match["day"]))


def _expand_year(numeral: str) -> int:
    year = parse_numeral(numeral)
    return year if len(numeral) > 2 else year + (2000 if year < 69 else 1900)


def _try_create_date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None


def _normalize_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())
