"""Readers for rosters in their publishers' own layouts: the Folketing's open data and congress-legislators."""

import re
from collections.abc import Iterator
from dataclasses import replace

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.tabular import sheets
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import RosterMember
from quote_lake.sources.reference.cells import get_optional_cell, get_required_cell, parse_choice_cell
from quote_lake.sources.reference.roster import GENDERS, parse_periods, parse_wikidata_id
from quote_lake.text.dates import find_first_date

FOLKETING_PERIOD_COLUMNS = ("memberships", "substitute", "minister")
FOLKETING_COLUMNS = dict.fromkeys(("oda_id", "name", "party", "gender", *FOLKETING_PERIOD_COLUMNS), ())
FOLKETING_PERIOD_PATTERN = re.compile(r"(?P<office>.+?) fra (?P<start>\d.*?)(?: til (?P<end>\d.*))?")
FOLKETING_PARTY_PATTERN = re.compile(r"medlem for (.*?) ?\bi\b")
CONGRESS_COLUMNS = dict.fromkeys(
    ("first_name", "last_name", "nickname", "official_full", "gender", "type", "party"), ()
) | {"wikidata_id": ("wikidata",), "from": ("start",), "to": ("end",)}
CONGRESS_OFFICES = {
    "rep": ("Representative", "House of Representatives"),
    "sen": ("Senator", "Senate"),
    "prez": ("President", None),
    "viceprez": ("Vice President", None),
}


def read_folketing_members(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as the Folketing's biographies, whose periods are prose, or return None for another layout."""
    table = sheets.read_sheet(sheet, FOLKETING_COLUMNS, ("oda_id", "name", "memberships"))
    if table is None:
        return None
    return ParseResult(facts=[member for row in table.rows for member in _parse_biography(row)], message=table.message)


def read_congress_terms(sheet: sheets.RawSheet) -> ParseResult | None:
    """Parse `sheet` as one row per term in the US Congress or presidency, or return None for another layout."""
    table = sheets.read_sheet(sheet, CONGRESS_COLUMNS, ("official_full", "first_name", "last_name", "type", "from"))
    if table is None:
        return None
    terms = [
        replace(_parse_congress_term(row), valid_from=valid_from, valid_to=valid_to)
        for row, (valid_from, valid_to) in zip(table.rows, parse_periods(table.rows), strict=True)
    ]
    return ParseResult(facts=terms, message=table.message)


def _parse_biography(row: sheets.SheetRow) -> Iterator[RosterMember]:
    person = RosterMember(
        get_required_cell(row, "name").partition(" (")[0],
        ref=row.get_code("oda_id") or None,
        gender=parse_choice_cell(row, "gender", GENDERS),
        country="DK",
    )
    # The party column has no dates, so it yields to the periods below.
    yield replace(person, party=get_optional_cell(row, "party"))
    for column in FOLKETING_PERIOD_COLUMNS:
        for period_text in filter(None, map(str.strip, row[column].split("|"))):
            period = FOLKETING_PERIOD_PATTERN.fullmatch(period_text)
            if not period or not (valid_from := find_first_date(period["start"])):
                raise UnreadableFileError(f"row {row.number}: {column} {period_text[:60]!r} has no 'fra <date>'")
            member = replace(person, valid_from=valid_from, valid_to=find_first_date(period["end"] or ""))
            if column == "minister":
                yield replace(member, role=period["office"])
            else:
                party_match = FOLKETING_PARTY_PATTERN.search(period["office"])
                yield replace(member, party=(party_match and party_match[1]) or None, chamber="Folketinget")


def _parse_congress_term(row: sheets.SheetRow) -> RosterMember:
    if row["type"] not in CONGRESS_OFFICES:
        raise UnreadableFileError(
            f"row {row.number}: type {row['type'][:40]!r} is not one of {', '.join(CONGRESS_OFFICES)}"
        )
    role, chamber = CONGRESS_OFFICES[row["type"]]
    last_name = get_required_cell(row, "last_name")
    given_names = filter(None, (row["nickname"], get_required_cell(row, "first_name")))
    name, *other_names = (f"{given_name} {last_name}" for given_name in given_names)
    wikidata_id = parse_wikidata_id(row)
    return RosterMember(
        name,
        ref=wikidata_id,
        aliases=tuple(alias for alias in (*other_names, row["official_full"]) if alias not in ("", name)),
        gender=parse_choice_cell(row, "gender", GENDERS),
        country="US",
        party=get_optional_cell(row, "party"),
        chamber=chamber,
        role=role,
        wikidata_id=wikidata_id,
    )
