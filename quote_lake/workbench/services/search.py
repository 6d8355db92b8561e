"""Search quotes by text and by filters, optionally ranked by semantic similarity."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Field

from quote_lake.text.decoding import normalize_newlines_and_accents
from quote_lake.workbench.services.semantic_search import SemanticRanker
from quote_lake.workbench.services.snapshot import SnapshotReader, fold_case_and_width

PAGE_SIZE = 25
MAX_RANKED_QUOTES = 200
"""The number of newest matches that are ranked by semantic similarity."""

FILTER_CONDITIONS_SQL = {
    "speaker_id": "speaker_id = $speaker_id",
    "speaker": "speaker_id in (select speaker_id from speakers where contains(lower(name), lower($speaker)))",
    "party": "party = $party",
    "topic": "list_contains(topics, $topic) and not is_off_topic",
    "source": "source = $source",
    "since": "said_on >= $since",
    "until": "said_on <= $until",
    "target": "list_contains(targets, $target)",
    "stance": "list_contains(stances, $stance)",
}


class QuoteSearch(BaseModel, frozen=True, str_strip_whitespace=True):
    words: str = Field(default="", max_length=500)
    order: Literal["meaning", "date"] = "meaning"
    speaker_id: str | None = None
    speaker: str | None = None
    party: str | None = None
    topic: str | None = None
    source: str | None = None
    since: date | None = None
    until: date | None = None
    target: str | None = None
    stance: str | None = None
    page: int = Field(default=1, ge=1, le=10**6)
    wait: bool = False
    """Whether to wait for the encoder if ranking cannot be done immediately."""

    @property
    def terms(self) -> list[str]:
        """The words and "quoted phrases" of the query. A quote must contain all of them as substrings."""
        matches = re.findall(r'"([^"]+)"|([^"\s]+)', fold_case_and_width(normalize_newlines_and_accents(self.words)))
        return list(dict.fromkeys(phrase or word for phrase, word in matches))


@dataclass(frozen=True)
class QuoteSearchResult:
    total_count: int
    quotes: list[Any]
    is_ranked: bool
    can_be_ranked: bool
    """Whether repeating the search with `wait` would rank the results."""
    has_more: bool


def search_quotes(
    snapshot: SnapshotReader, search: QuoteSearch, ranker: SemanticRanker | None = None
) -> QuoteSearchResult:
    terms = {f"term_{index}": term for index, term in enumerate(search.terms)}
    conditions = [f"contains(folded_text, ${name})" for name in terms]
    conditions += [condition for name, condition in FILTER_CONDITIONS_SQL.items() if getattr(search, name)]
    if search.target and search.stance:
        conditions.append("stances[list_position(targets, $target)] = $stance")
    start = (search.page - 1) * PAGE_SIZE
    may_rank = ranker and terms and search.order == "meaning" and start < MAX_RANKED_QUOTES
    # A single scan computes both the count and the newest matches.
    matches = snapshot.fetch_row(
        f"""select count(*) as total_count, arg_min(position, age, $max_rows) as newest
        from listing where {" and ".join(["true", *conditions])}""",
        **search.model_dump(),
        **terms,
        max_rows=MAX_RANKED_QUOTES if may_rank else min(start + PAGE_SIZE, 999_999),
    )
    quotes = _fetch_quotes(snapshot, (matches.newest or [])[0 if may_rank else start :])
    ranked = ranker.rank_quotes(search.words, quotes, search.wait) if ranker and may_rank else None
    page_quotes = (ranked or quotes)[start : start + PAGE_SIZE] if may_rank else quotes
    can_be_ranked = bool(may_rank and quotes and not ranked and not search.wait)
    return QuoteSearchResult(
        matches.total_count, page_quotes, bool(ranked), can_be_ranked, has_more=start + PAGE_SIZE < matches.total_count
    )


def _fetch_quotes(snapshot: SnapshotReader, positions: list[int]) -> list[Any]:
    if not positions:
        return []
    position_list = ", ".join(map(str, positions))
    rows = snapshot.fetch_rows(
        f"""select q.*, targets, stances
        from (
            select rowid as position, quote_id, text, speaker_id, speaker_name, party, source, said_on
            from quotes where rowid in ({position_list})
        ) q
        join (from listing where position in ({position_list})) using (position)"""
    )
    by_position = {row.position: row for row in rows}
    return [by_position[position] for position in positions]
