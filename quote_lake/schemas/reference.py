"""Row types of reference files: rosters, parties, seats, and the types of roles and employers.

The bundled facts use the same columns, in `input.*` tables.
"""

from dataclasses import dataclass
from datetime import date

from quote_lake.schemas.base import declare_table


@declare_table("read.members")
@dataclass(frozen=True, slots=True)
class RosterMember:
    """A row of a roster: a person's affiliations in one period. Both dates are inclusive and optional."""

    name: str
    ref: str | None = None
    """The roster's own id for the person."""
    aliases: tuple[str, ...] = ()
    gender: str | None = None
    country: str | None = None
    scope: str | None = None
    """The council in whose minutes the name is unique, as `Quote.speaker_scope`."""
    party: str | None = None
    chamber: str | None = None
    role: str | None = None
    employer: str | None = None
    organisation_ref: str | None = None
    """A reference to the party, chamber or employer, if another file defines its name."""
    valid_from: date | None = None
    valid_to: date | None = None
    wikidata_id: str | None = None
    term: int | None = None
    """The year of the election that began the term. It bounds the period where `valid_from` or `valid_to` is None."""


@declare_table("read.organisations")
@dataclass(frozen=True, slots=True)
class Organisation:
    ref: str
    country: str | None
    kind: str
    """party, group (a parliamentary group), chamber or employer."""
    name: str


@declare_table("read.parties")
@dataclass(frozen=True, slots=True)
class Party:
    country: str
    party: str
    aliases: tuple[str, ...] = ()
    axis: str | None = None
    language: str | None = None
    """The language of the news in which its abbreviations and nicknames refer to this party."""
    is_incidental: bool = False
    """True if listed by a corpus rather than by the user. A party that the lake already has takes precedence."""
    successor: str | None = None
    """The party that it merged into or was renamed to, which holds its seats from `succeeded_on`."""
    succeeded_on: date | None = None


@declare_table("read.seats")
@dataclass(frozen=True, slots=True)
class PartySeats:
    country: str
    party: str
    seats: int
    elected_on: date
    chamber: str | None = None


@declare_table("read.types")
@dataclass(frozen=True, slots=True)
class TypeRule:
    field: str
    """role or employer."""
    words: str
    type: str
    position: int
    """The priority: the matching rule with the lowest position applies."""


@declare_table("input.parties", asset="facts")
class BundledParty(Party):
    pass


@declare_table("input.seats", asset="facts")
class BundledSeats(PartySeats):
    pass


@declare_table("input.people", asset="facts")
@dataclass(frozen=True, slots=True)
class BundledPerson:
    """A member or minister in the bundled rosters."""

    person_id: str
    name: str
    aliases: str | None
    """Separated by pipes."""
    gender: str | None
    country: str
    refs: str | None
    """ParlaMint's ids, separated by pipes."""
    wikidata_id: str | None
    has_rare_surname: bool
    is_distinctive: bool
    """Whether the full name alone is evidence for this person, because it is rare or the person is prominent."""
    has_unique_name: bool


@declare_table("input.periods", asset="facts")
@dataclass(frozen=True, slots=True)
class BundledPeriod:
    """A party, seat or office of a `BundledPerson`. Both dates are inclusive."""

    person_id: str
    party: str | None
    chamber: str | None
    role: str | None
    valid_from: date | None
    valid_to: date


@declare_table("input.gender_seats", asset="facts")
@dataclass(frozen=True, slots=True)
class GenderSeats:
    """The number of members of each gender who were elected to a country's main chamber."""

    country: str
    elected_on: date
    female: int
    male: int
    other: int


@declare_table("input.term_limits", asset="facts")
@dataclass(frozen=True, slots=True)
class TermLimit:
    country: str
    year_count: int


@declare_table("input.local_offices", asset="facts")
@dataclass(frozen=True, slots=True)
class LocalOffice:
    """The suffix of a word that denotes an office in local or regional government."""

    ending: str


@declare_table("input.types", asset="facts")
class BundledTypeRule(TypeRule):
    pass


@declare_table("input.placeholders", asset="facts")
@dataclass(frozen=True, slots=True)
class Placeholder:
    """A word that is written in place of an unknown name or party."""

    word: str


@declare_table("input.titles", asset="facts")
@dataclass(frozen=True, slots=True)
class NameTitle:
    """An honorific that precedes or follows a name and is not part of it."""

    title: str
    is_before: bool


@declare_table("input.executive_offices", asset="facts")
@dataclass(frozen=True, slots=True)
class ExecutiveOffice:
    """The title suffix of a mayor or governor, who speaks in a council without being a member."""

    ending: str


@declare_table("input.foreign_words", asset="facts")
@dataclass(frozen=True, slots=True)
class ForeignWord:
    """A word in a role or employer that marks a politician as from `country` in news written in `language`."""

    language: str
    word: str
    country: str | None
    """None if the word shows only that the politician is not from the language's own country."""
