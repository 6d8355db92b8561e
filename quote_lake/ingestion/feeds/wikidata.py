"""Rosters of the national parliaments, from the Wikidata Query Service."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from io import StringIO
from pathlib import Path
from string import Template

from pydantic import AliasPath, BaseModel, Field

from quote_lake.core.hashing import compute_content_id
from quote_lake.ingestion.feeds.base import Download, Feed
from quote_lake.ingestion.feeds.errors import FeedError
from quote_lake.schemas.feeds import FeedItem


@dataclass(frozen=True)
class Chamber:
    country: str
    name: str
    language: str
    position: str
    """The Wikidata item of the position "member of this chamber"."""

    @property
    def path(self) -> str:
        return f"reference/feeds/wikidata/{self.country}-{self.position}.csv"


CHAMBERS = (Chamber("DK", "Folketinget", "da", "Q12311817"), Chamber("NL", "Tweede Kamer", "nl", "Q18887908"))
ROSTER_COLUMNS = ("name", "id", "wikidata_id", "gender", "country", "chamber", "party", "from", "to")
GENDERS = {"Q6581072": "female", "Q1052281": "female", "Q6581097": "male", "Q2449503": "male", "Q48270": "other"}
DEFAULT_SINCE = date(2000, 1, 1)
"""Earlier members would be taken for their living namesakes."""
UNLABELLED_PATTERN = re.compile(r"Q\d+|t\d+|http.*")
"""What the label service returns for an item without a label, and for an unknown value."""
DAY_PATTERN = re.compile(r"[12]\d{3}-\d\d-\d\d")


class Statement(BaseModel):
    """One result of wikidata.rq: a party membership if it has `party`, and otherwise a term."""

    person: str = Field(validation_alias=AliasPath("person", "value"))
    name: str = Field(validation_alias=AliasPath("personLabel", "value"))
    gender: str = Field(validation_alias=AliasPath("gender", "value"), default="")
    start: str = Field(validation_alias=AliasPath("start", "value"), default="")
    end: str = Field(validation_alias=AliasPath("end", "value"), default="")
    group: str = Field(validation_alias=AliasPath("groupLabel", "value"), default="")
    party: str = Field(validation_alias=AliasPath("partyLabel", "value"), default="")


class QueryResult(BaseModel):
    statements: list[Statement] = Field(validation_alias=AliasPath("results", "bindings"))


class WikidataFeed(Feed):
    """The version of a roster is the ISO week, so each is queried once a week."""

    def list_items(self) -> Iterator[list[FeedItem]]:
        template = Template(Path(__file__).with_name("wikidata.rq").read_text(encoding="utf-8").partition("\n")[2])
        items = []
        for chamber in CHAMBERS:
            query = " ".join(template.substitute(position=chamber.position, language=chamber.language).split())
            url = str(self.url.update_query(query=query, format="json"))
            item_id = compute_content_id("wikidata", chamber.position)
            items.append(FeedItem(item_id, url, chamber.path, f"{date.today():%G-W%V}"))
        yield items

    def download_item(self, item: FeedItem) -> Download:
        response = self.client.get(item.url, {"Accept": "application/sparql-results+json"})
        chamber = next(chamber for chamber in CHAMBERS if chamber.path == item.path)
        statements = QueryResult.model_validate_json(response.content).statements
        if not (rows := sorted(set(iter_roster_rows(statements, chamber, self.settings.since or DEFAULT_SINCE)))):
            raise FeedError(f"no members of {chamber.name}")
        output = StringIO()
        csv.writer(output).writerows([ROSTER_COLUMNS, *rows])
        return Download(item.item_id, response.url, item.path, output.getvalue().encode())


def iter_roster_rows(statements: list[Statement], chamber: Chamber, since: date) -> Iterator[tuple[str, ...]]:
    """Yield `ROSTER_COLUMNS` for each term that has a start and did not end before `since`."""
    memberships, genders = defaultdict[str, list[Statement]](list), defaultdict[str, set[str]](set)
    for statement in statements:
        if statement.party:
            memberships[statement.person].append(statement)
        else:
            genders[statement.person].add(GENDERS.get(statement.gender.rpartition("/")[2], ""))
    for term in statements:
        start, end = term.start[:10], term.end[:10]
        # An end that is not a date is an "unknown value": the term is over, but it could cover any day.
        is_dated = DAY_PATTERN.fullmatch(start) and (not end or (DAY_PATTERN.fullmatch(end) and end >= start))
        if is_dated and not (term.party or UNLABELLED_PATTERN.fullmatch(term.name) or (end and end < str(since))):
            wikidata_id = term.person.rpartition("/")[2]
            gender = min(genders[term.person]) if len(genders[term.person]) == 1 else ""
            party = term.group or _find_only_party(term, memberships[term.person])
            party = "" if UNLABELLED_PATTERN.fullmatch(party) else party
            yield term.name, wikidata_id, wikidata_id, gender, chamber.country, chamber.name, party, start, end


def _find_only_party(term: Statement, memberships: list[Statement]) -> str:
    """Return the party of the only one of `memberships` that can overlap `term`, if it covers all of `term`."""
    term_end = term.end or "9999"
    overlapping = [other for other in memberships if other.start < term_end and (other.end or "9999") > term.start]
    if len(overlapping) == 1 and overlapping[0].start <= term.start and (overlapping[0].end or "9999") >= term_end:
        return overlapping[0].party
    return ""
