"""Merge the published rosters into one record per person."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import groupby
from pathlib import Path
from unicodedata import normalize

from quote_lake.formats.file import File
from quote_lake.formats.html import XML_ID, Element, get_element_text, parse_xml
from quote_lake.schemas.reference import Organisation, Party, RosterMember
from quote_lake.sources.registry import parse_file

COVERAGE_END = {"DK": date(2022, 10, 31), "NL": date(2023, 11, 21), "GB": date(2024, 7, 3)}
"""The day before the first election after each ParlaMint release. Open periods end there."""
FOLKETING_BIOGRAPHIES_END = date(2019, 1, 1)
"""The biographies' open periods end here, and ParlaMint's take over."""
CHAMBERS = {"FT": "Folketinget", "TK": "Tweede Kamer", "EK": "Eerste Kamer"}
OFFICE_NAMES = {"secretary of state": "staatssecretaris"}
HEAD_OFFICES = {"Statsminister", "minister-president", "Prime Minister", "President"}
MAX_SEAT_GAP = timedelta(days=70)
"""A dissolution: consecutive seats and offices are one period."""
MAX_RARE_SURNAME_COUNT = 2


@dataclass
class Person:
    name: str
    country: str
    aliases: set[str] = field(default_factory=set)
    gender: str | None = None
    refs: list[str] = field(default_factory=list)
    wikidata_id: str | None = None
    periods: list[RosterMember] = field(default_factory=list)

    @property
    def surname(self) -> str:
        return compute_name_key(self.name.split()[-1])

    @property
    def roles(self) -> set[str]:
        return {period.role for period in self.periods if period.role}

    def absorb(self, other: Person) -> None:
        """Add the names, ids and periods of `other`, which is another record of the same person."""
        self.aliases |= other.aliases
        self.gender = self.gender or other.gender
        self.refs += other.refs
        self.periods += other.periods


def compute_name_key(name: str) -> str:
    return re.sub(r"\W", "", normalize("NFD", name.casefold()))


def read_facts[T](path: Path, record_type: type[T]) -> list[T]:
    """Return the rows of type `record_type` that the lake's own readers find in `path`."""
    return [fact for fact in parse_file(File("reference", path.suffix, path)).facts if isinstance(fact, record_type)]


def load_people(data_directory: Path, additions_file: Path, parties_file: Path) -> list[Person]:
    """Return everyone in the rosters under `data_directory` and in `additions_file`, with merged periods."""
    directory = data_directory / "extra/reference"
    people = [
        *_read_parlamint(directory, "DK"),
        *_read_parlamint(directory, "GB"),
        *_read_parlamint(data_directory / "inbox/reference", "NL"),
        *_group_members(read_facts(directory / "us_congress_terms_since_2001.csv", RosterMember)),
    ]
    for biography in _group_members(read_facts(directory / "folketing_oda_2019_mps.csv", RosterMember)):
        periods = [
            replace(period, valid_to=period.valid_to or FOLKETING_BIOGRAPHIES_END)
            for period in biography.periods
            # An open period of a substitute can have ended at any time.
            if period.valid_from and (period.valid_to or period.party)
        ]
        _add_person(people, replace(biography, periods=periods))
    for addition in _group_members(read_facts(additions_file, RosterMember)):
        person = _add_person(people, addition)
        person.aliases.add(person.name)
        person.name = addition.name
    party_names = {
        (party.country, compute_name_key(spelling)): party.party
        for party in read_facts(parties_file, Party)
        for spelling in (party.party, *party.aliases)
    }
    for person in people:
        periods = [
            replace(period, party=party_names.get((person.country, compute_name_key(period.party or ""))))
            for period in person.periods
        ]
        person.periods = list(_merge_periods(periods))
    return people


def count_surnames(people: Iterable[Person]) -> Counter[str]:
    return Counter(person.surname for person in people)


def has_rare_surname(person: Person, surname_counts: Counter[str]) -> bool:
    is_patronymic = person.country == "DK" and re.fullmatch(r"\w+sen", person.name.split()[-1])
    return surname_counts[person.surname] <= MAX_RARE_SURNAME_COUNT and not is_patronymic


def is_distinctive(person: Person, surname_counts: Counter[str]) -> bool:
    """Return True if the full name of `person`, with no role or party, most probably denotes them.

    English-language news covers far more people, so a name must be both prominent and rare there.
    """
    is_rare = has_rare_surname(person, surname_counts)
    if person.country in ("DK", "NL"):
        return is_rare or bool(person.roles) or len(re.findall(r"\b[A-ZÆØÅ]", person.name)) > 2
    return bool(person.roles & {*HEAD_OFFICES, "Vice President"} or (is_rare and person.roles - {"Representative"}))


def _group_members(members: Iterable[RosterMember]) -> list[Person]:
    people: dict[str, Person] = {}
    for member in members:
        person = people.setdefault(
            member.ref or member.name, Person(member.name, member.country or "", wikidata_id=member.wikidata_id)
        )
        person.aliases |= {member.name, *member.aliases}
        person.gender = person.gender or member.gender
        person.periods.append(member)
    return list(people.values())


def _add_person(people: list[Person], added: Person) -> Person:
    """Merge `added` into the first of `people` with one of its names, or append it. Return the resulting person."""
    keys = set(map(compute_name_key, added.aliases))
    for person in people:
        if person.country == added.country and not keys.isdisjoint(map(compute_name_key, person.aliases)):
            person.absorb(added)
            return person
    people.append(added)
    return added


def _read_parlamint(directory: Path, country: str) -> list[Person]:
    people_file = directory / f"ParlaMint-{country}-listPerson.xml"
    organisations = {
        organisation.ref: organisation
        for organisation in read_facts(directory / f"ParlaMint-{country}-listOrg.xml", Organisation)
    }
    elements = {element.get(XML_ID): element for element in parse_xml(people_file.read_text("utf-8")).iter("{*}person")}
    people: dict[tuple[object, ...], Person] = {}
    for person in _group_members(read_facts(people_file, RosterMember)):
        ref = person.periods[0].ref or ""
        person.refs.append(ref)
        person.periods = [_resolve_affiliation(period, organisations) for period in person.periods]
        if country == "GB":
            _add_british_names_and_offices(person, elements[ref])
        person.periods = [
            replace(period, valid_to=period.valid_to or COVERAGE_END[country]) for period in person.periods
        ]
        # ParlaMint has a second record for someone who changed their surname.
        birth_date = elements[ref].xpath("string(*[local-name() = 'birth']/@when)")
        key = (birth_date, person.name.split()[0]) if len(birth_date) == len("YYYY-MM-DD") else (ref,)
        if people.setdefault(key, person) is not person:
            people[key].absorb(person)
    return list(people.values())


def _resolve_affiliation(period: RosterMember, organisations: dict[str, Organisation]) -> RosterMember:
    organisation = organisations.get(period.organisation_ref or "")
    if organisation and organisation.kind == "chamber":
        return replace(period, chamber=CHAMBERS.get(organisation.ref, organisation.name))
    if organisation and organisation.kind in ("party", "group"):
        return replace(period, party=organisation.name)
    return replace(period, role=OFFICE_NAMES.get(period.role or "", period.role))


def _add_british_names_and_offices(person: Person, element: Element) -> None:
    """Shorten the legal name of `person`, add the given name in their account names, and name government posts."""
    forenames = " ".join(map(get_element_text, element.iter("{*}forename"))).split()
    surname = " ".join(map(get_element_text, element.iter("{*}surname")))
    person.name = f"{forenames[0]} {surname}"
    links = " ".join(map(get_element_text, element.iter("{*}idno")))
    for given_name in re.findall(rf"\.com/([A-Z][a-z]+)[_.]?{re.escape(surname)}", links):
        if given_name[0] in (forename[0] for forename in forenames) and given_name not in ("Mr", "Dr", "Lord", "Sir"):
            person.aliases.add(f"{given_name} {surname}")
    person.aliases.add(person.name)
    # The reader returns the person's own row, then one per affiliation.
    for index, affiliation in enumerate(element.iterfind("{*}affiliation"), 1):
        if affiliation.get("ref") == "#GoGB":
            role = "Prime Minister" if affiliation.get("role") == "head" else "Minister"
            person.periods[index] = replace(person.periods[index], role=role)
    if "Prime Minister" in person.roles:
        starts = {period.valid_from for period in person.periods if period.role == "Prime Minister"}
        person.periods = [p for p in person.periods if p.role != "Minister" or p.valid_from not in starts]


def _merge_periods(periods: list[RosterMember]) -> Iterator[RosterMember]:
    """Yield one row per uninterrupted party, seat or office in `periods`."""
    spans: defaultdict[tuple[str, str], list[tuple[date, date]]] = defaultdict(list)
    for period in periods:
        for column in ("party", "chamber", "role"):
            if (value := getattr(period, column)) and period.valid_to:
                spans[column, value].append((period.valid_from or date.min, period.valid_to))
    has_one_party = sum(column == "party" for column, _ in spans) == 1
    for (column, value), bounds in sorted(spans.items()):
        # Between two terms for the only party that someone has had, they remain its member.
        max_gap = timedelta.max if column == "party" and has_one_party else MAX_SEAT_GAP
        # A party without a start date must not absorb dated periods, whose later start decides an overlap.
        for _, group in groupby(sorted(bounds), key=lambda span: span[0] == date.min and not has_one_party):
            merged: list[tuple[date, date]] = []
            for start, end in group:
                if merged and start - merged[-1][1] <= max_gap:
                    merged[-1] = merged[-1][0], max(merged[-1][1], end)
                else:
                    merged.append((start, end))
            for start, end in merged:
                row = RosterMember("", valid_from=None if start == date.min else start, valid_to=end)
                yield replace(row, **{column: value})  # type: ignore[arg-type]
