"""Rebuild the rosters in quote_lake/facts: `python -m training.rosters DATA_DIRECTORY`.

docs/speakers.md credits the sources. The CSV files beside this script hold the facts that those sources lack.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path

import polars as pl

from quote_lake.facts.loader import FACTS_DIRECTORY
from quote_lake.schemas.reference import BundledPeriod, BundledPerson, GenderSeats, PartySeats
from training.rosters.people import (
    HEAD_OFFICES,
    Person,
    compute_name_key,
    count_surnames,
    has_rare_surname,
    is_distinctive,
    load_people,
    read_facts,
)

SCRIPT_DIRECTORY = Path(__file__).parent
HOUSE = "House of Representatives"
CONGRESS_START_DATES = [date(year, 1, 3) for year in range(2001, 2026, 2)]
SWEARING_IN_DELAY = timedelta(days=7)
FIRST_UK_ELECTION = date(1997, 5, 1)
PARLGOV_REMAINDERS = ("one seat", "others")


def write_people(people: list[Person]) -> None:
    """Write people.csv and periods.csv."""
    surname_counts = count_surnames(people)
    name_counts = Counter(compute_name_key(person.name) for person in people)
    person_rows, period_rows = [], []
    for person in sorted(people, key=lambda person: (person.country, person.name, person.refs)):
        person_id = person.wikidata_id or f"{person.country}.{min(person.refs, default=compute_name_key(person.name))}"
        if person.roles & HEAD_OFFICES and surname_counts[person.surname] == 1:
            person.aliases.add(person.name.split()[-1])
        person_rows.append(
            BundledPerson(
                person_id,
                person.name,
                "|".join(sorted(person.aliases - {person.name})) or None,
                person.gender,
                person.country,
                "|".join(person.refs) or None,
                person.wikidata_id,
                has_rare_surname(person, surname_counts),
                is_distinctive(person, surname_counts),
                name_counts[compute_name_key(person.name)] == 1,
            )
        )
        period_rows += [
            BundledPeriod(person_id, period.party, period.chamber, period.role, period.valid_from, period.valid_to)
            for period in person.periods
            if period.valid_to
        ]
    pl.DataFrame(person_rows, infer_schema_length=None).write_csv(FACTS_DIRECTORY / "people.csv")
    pl.DataFrame(period_rows, infer_schema_length=None).write_csv(FACTS_DIRECTORY / "periods.csv")


def iter_representatives(people: list[Person], start_date: date) -> Iterator[tuple[Person, str]]:
    """Yield each member of the House that first met on `start_date`, with their party."""
    day = start_date + SWEARING_IN_DELAY
    for person in people:
        periods = [p for p in person.periods if (p.valid_from or date.min) <= day <= (p.valid_to or date.max)]
        if any(period.chamber == HOUSE for period in periods):
            yield person, next((period.party for period in periods if period.party), "Unaffiliated")


def write_seats(people: list[Person], data_directory: Path) -> None:
    """Replace the UK's and US's rows of seats.csv."""
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for result in (
        *read_facts(data_directory / "extra/reference/parlgov_election_dk_nl_gb.csv", PartySeats),
        *read_facts(SCRIPT_DIRECTORY / "added_seats.csv", PartySeats),
    ):
        if result.country == "GB" and result.elected_on >= FIRST_UK_ELECTION:
            party = "Non-affiliated" if result.party in PARLGOV_REMAINDERS else result.party
            counts["GB", "House of Commons", str(result.elected_on), party] += result.seats
    for start_date in CONGRESS_START_DATES:
        counts.update(("US", HOUSE, str(start_date), party) for _, party in iter_representatives(people, start_date))
    kept_rows = pl.read_csv(FACTS_DIRECTORY / "seats.csv").filter(~pl.col("country").is_in(["GB", "US"]))
    new_rows = pl.DataFrame([(*key, count) for key, count in sorted(counts.items())], kept_rows.schema, orient="row")
    pl.concat([kept_rows, new_rows]).write_csv(FACTS_DIRECTORY / "seats.csv")


def write_gender_seats(people: list[Person]) -> None:
    """Write gender_seats.csv: the published counts, and the House of Representatives' from its roster."""
    rows = pl.read_csv(SCRIPT_DIRECTORY / "elected_genders.csv", try_parse_dates=True).to_dicts()
    for start_date in CONGRESS_START_DATES:
        genders = Counter(person.gender for person, _ in iter_representatives(people, start_date))
        rows.append(asdict(GenderSeats("US", start_date, genders["female"], genders["male"], genders["other"])))
    pl.DataFrame(rows).write_csv(FACTS_DIRECTORY / "gender_seats.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path, help="contains extra/reference and inbox/reference")
    data_directory = parser.parse_args().data_directory
    people = load_people(data_directory, SCRIPT_DIRECTORY / "additions.csv", FACTS_DIRECTORY / "parties.csv")
    write_people(people)
    write_seats(people, data_directory)
    write_gender_seats(people)


if __name__ == "__main__":
    main()
