"""Reader for ParlaMint's `listPerson` and `listOrg`, in separate files or in a corpus's root file."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from quote_lake.core.errors import UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import XML_ID, XML_LANG, Element, get_element_text, parse_xml
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.reference import Organisation, Party, RosterMember
from quote_lake.sources.base import Reader

GENDERS = {"F": "female", "M": "male", "O": "other"}
ORGANISATION_KINDS = {
    "politicalParty": "party",
    "parliamentaryGroup": "group",
    "parliament": "chamber",
    "ministry": "employer",
}
OFFICES = {"minister": "minister", "deputyMinister": "deputy minister", "secretaryOfState": "secretary of state"}
AXES = dict.fromkeys(("FL", "LLF", "L", "CLL", "CL"), "left") | dict.fromkeys(("FR", "RRF", "R", "CRR", "CR"), "right")


def read_parlamint_reference(file: File) -> ParseResult:
    """Parse the members, organisations and parties in `file`."""
    root = parse_xml(file.text)
    corpus_match = re.match(r"ParlaMint-([A-Z]{2})", root.get(XML_ID, ""))
    country, language = corpus_match[1] if corpus_match else None, root.get(XML_LANG)
    facts = [
        *(fact for person in root.iter("{*}person") for fact in _parse_person(person, country, language)),
        *(fact for org in root.iter("{*}org") for fact in _parse_organisation(org, country, language)),
    ]
    if not facts:
        raise UnreadableFileError("not ParlaMint's listPerson or listOrg; sittings go in inbox/minutes")
    return ParseResult(facts=facts)


def _parse_person(person: Element, country: str | None, language: str | None) -> Iterator[RosterMember]:
    # A person can have several names over time. The one without a `to` attribute is current.
    name_elements = sorted(
        _find_children_by_language(person, "persName", language), key=lambda name: "to" in name.attrib
    )
    names = [name for name in map(_format_name, name_elements) if name]
    if not names:
        return
    sex = person.find("{*}sex")
    gender = None if sex is None else GENDERS.get(sex.get("value"))
    links = " ".join(map(get_element_text, person.iterfind("{*}idno")))
    wikidata_id = next(iter(re.findall(r"wikidata\.org/\w+/(Q\d+)", links)), None)
    member = RosterMember(names[0], person.get(XML_ID), tuple(names[1:]), gender, country, wikidata_id=wikidata_id)
    yield member
    for affiliation in person.iterfind("{*}affiliation"):
        ref = affiliation.get("ref", "").removeprefix("#")
        offices = _find_children_by_language(affiliation, "roleName", language)
        yield replace(
            member,
            # The id is usually the party's abbreviation, which is the fallback until listOrg is ingested.
            party=ref.removeprefix("party.") if ref.startswith("party.") else None,
            role=get_element_text(offices[0]) if offices else OFFICES.get(affiliation.get("role")),
            organisation_ref=ref or None,
            valid_from=_parse_period_bound(affiliation, "from"),
            valid_to=_parse_period_bound(affiliation, "to"),
        )


def _parse_organisation(org: Element, country: str | None, language: str | None) -> Iterator[Organisation | Party]:
    name_elements = sorted(
        _find_children_by_language(org, "orgName", language), key=lambda name: name.get("full") == "abb"
    )
    names, kind = [get_element_text(name) for name in name_elements], ORGANISATION_KINDS.get(org.get("role"))
    if names and kind:
        yield Organisation(org.get(XML_ID, ""), country, kind, names[0])
    if names and kind in ("party", "group") and country:
        orientations = (state.get("ana", "").partition("#orientation.")[2] for state in org.iter("{*}state"))
        axis = AXES.get(next(filter(None, orientations), ""))
        yield Party(country, names[0], tuple(names[1:]), axis, language, is_incidental=True)


def _find_children_by_language(parent: Element, tag: str, language: str | None) -> list[Element]:
    """Return the `tag` children of `parent`, with those in `language` first."""
    return sorted(parent.iterfind("{*}" + tag), key=lambda child: child.get(XML_LANG, language) != language)


def _format_name(name: Element) -> str:
    parts = [*name.iter("{*}forename"), *name.iter("{*}nameLink", "{*}surname")] or [name]
    return " ".join(filter(None, map(get_element_text, parts)))


def _parse_period_bound(affiliation: Element, attribute: str) -> date | None:
    """Parse the `from` or `to` attribute. A year or month means its first day in `from` and its last in `to`."""
    if not (value := affiliation.get(attribute)):
        return None
    try:
        return _get_period_bounds(*map(int, value[: len("YYYY-MM-DD")].split("-")[:3]))[attribute == "to"]
    except ValueError:
        raise UnreadableFileError(
            f"line {affiliation.sourceline}: {attribute}={value[:40]!r} is not a date: "
            "expected YYYY, YYYY-MM or YYYY-MM-DD"
        ) from None


def _get_period_bounds(year: int, month: int | None = None, day: int | None = None) -> tuple[date, date]:
    if month is None:
        return date(year, 1, 1), date(year, 12, 31)
    first_day, last_day = (1, monthrange(year, month)[1]) if day is None else (day, day)
    return date(year, month, first_day), date(year, month, last_day)


READER = Reader((".xml",), read_parlamint_reference)
