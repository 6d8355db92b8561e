"""Load the bundled facts as warehouse rows."""

from collections.abc import Iterator, Sequence

import polars as pl

from quote_lake.facts.loader import FACTS_DIRECTORY, load_fact_file
from quote_lake.formats.file import File
from quote_lake.schemas.reference import (
    BundledParty,
    BundledPeriod,
    BundledPerson,
    BundledSeats,
    BundledTypeRule,
    ExecutiveOffice,
    ForeignWord,
    GenderSeats,
    LocalOffice,
    NameTitle,
    Placeholder,
    TermLimit,
    TypeRule,
)
from quote_lake.sources.base import parse_with_first_match
from quote_lake.sources.reference.tables import READER


def load_bundled_tables() -> dict[type, Sequence[object] | pl.DataFrame]:
    """Return the bundled rows, keyed by row class."""
    return {
        BundledParty: parse_with_first_match(
            [READER], File("reference", ".csv", FACTS_DIRECTORY / "parties.csv")
        ).facts,
        BundledSeats: parse_with_first_match([READER], File("reference", ".csv", FACTS_DIRECTORY / "seats.csv")).facts,
        BundledPerson: pl.read_csv(FACTS_DIRECTORY / "people.csv", infer_schema=False),
        BundledPeriod: pl.read_csv(FACTS_DIRECTORY / "periods.csv", infer_schema=False),
        GenderSeats: pl.read_csv(FACTS_DIRECTORY / "gender_seats.csv", infer_schema=False),
        TermLimit: [TermLimit(*limit) for limit in load_fact_file("terms").items()],
        LocalOffice: [LocalOffice(suffix) for words in load_fact_file("local_offices").values() for suffix in words],
        BundledTypeRule: [*_iter_type_rules("role"), *_iter_type_rules("employer")],
        Placeholder: [Placeholder(word) for words in load_fact_file("placeholders").values() for word in words],
        NameTitle: [
            NameTitle(title, position == "before")
            for position, languages in load_fact_file("titles").items()
            for titles in languages.values()
            for title in titles
        ],
        ExecutiveOffice: [
            ExecutiveOffice(suffix) for suffixes in load_fact_file("executives").values() for suffix in suffixes
        ],
        ForeignWord: [
            ForeignWord(language, word, None if country == "unknown" else country)
            for language, countries in load_fact_file("abroad").items()
            for country, words in countries.items()
            for word in words.split()
        ],
    }


def _iter_type_rules(field: str) -> Iterator[TypeRule]:
    for position, rule in enumerate(load_fact_file(f"{field}s")["rule"]):
        type_name = rule.pop("type")
        for words in " ".join(rule.values()).split():
            yield TypeRule(field, words, type_name, position)
