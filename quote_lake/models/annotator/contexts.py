"""The text around a quote, with the names that would reveal its speaker or party masked."""

from collections.abc import Collection, Iterable
from functools import lru_cache

import regex

from quote_lake.languages.loader import load_language_data
from quote_lake.models.annotator.codebook import DATA_SET_SOURCE
from quote_lake.warehouse.database import Warehouse

CONTEXT_CHARS = 500
MARGIN_CHARS = 100
"""Masked along with the context and then cut off, so that a name at the boundary is not left half visible."""
MAX_ABBREVIATION_CHARS = 3
SOURCE_DESCRIPTIONS = {
    "news": "news article",
    "minutes": "minutes of an assembly",
    "wob": "government document",
    "labels": DATA_SET_SOURCE,
}
CONTEXT_RELATIONS = ("quotes", "documents", "turns", "speakers", "parties")
# In minutes, the adjacent text is a speaker label or the chair's call, so the previous speech is the context.
CONTEXTS_SQL = f"""
with selected as (from quotes where quote_id in (select unnest(?::text[]))),
document_names as (
    select document_id, list_sort(list_distinct(flatten(list([s.name] || s.aliases)))) as names
    from (select distinct document_id, speaker_id from quotes semi join selected using (document_id))
    join speakers s using (speaker_id)
    group by document_id
),
speeches as (
    select
        quote_id, agenda_item,
        lag(if(q.is_chair, null, right(q.text, {CONTEXT_CHARS + MARGIN_CHARS})) ignore nulls)
            over (partition by t.document_id, agenda_item order by position) as previous_speech
    from (from turns semi join selected using (document_id)) t
    join quotes q using (quote_id)
)
select
    q.quote_id, q.source, q.language, n.names, [q.role, q.employer] as affiliations,
    [q.party] || coalesce((
        select list_sort(flatten(list([p.party] || p.aliases))) from parties p
        where p.language = q.language or p.country = q.country
    ), []) as parties,
    if(q.source = 'minutes', s.agenda_item, d.title) as title,
    if(
        q.source = 'minutes', s.previous_speech,
        d.text[greatest(q.char_start - {CONTEXT_CHARS + MARGIN_CHARS}, 0) + 1 : q.char_start]
    ) as text_before,
    if(q.source = 'minutes', null, d.text[q.char_end + 1 : q.char_end + {CONTEXT_CHARS + MARGIN_CHARS}]) as text_after
from selected q
join documents d on d.document_id = q.document_id
left join document_names n on n.document_id = q.document_id
left join speeches s on s.quote_id = q.quote_id
"""


def load_contexts(warehouse: Warehouse, quote_ids: Collection[str]) -> dict[str, dict[str, str]]:
    """Return the `Request.context` of each of `quote_ids`."""
    contexts = {}
    for row in warehouse.fetch_frame(CONTEXTS_SQL, list(quote_ids)).iter_rows(named=True):
        party_words = load_language_data("annotation").get(row["language"], {}).get("party_words", [])
        names = [
            *(row["names"] or []),
            *(word for name in row["names"] or [] for word in name.split() if word.istitle()),
        ]
        masks = {"[role]": row["affiliations"], "[name]": names, "[party]": [*row["parties"], *party_words]}
        title, before, after = (
            mask_terms(row[column] or "", masks) for column in ("title", "text_before", "text_after")
        )
        fields = {"title": title[:CONTEXT_CHARS], "before": before[-CONTEXT_CHARS:], "after": after[:CONTEXT_CHARS]}
        context = (
            {} if row["source"] == "labels" else {name: text.strip() for name, text in fields.items() if text.strip()}
        )
        contexts[row["quote_id"]] = {"source": SOURCE_DESCRIPTIONS[row["source"]], **context}
    return contexts


def mask_terms(text: str, terms_by_mask: dict[str, Iterable[str | None]]) -> str:
    """Replace each term in `text` with its mask. A party also matches with any ending, and a name in the genitive."""
    for mask, terms in terms_by_mask.items():
        if stripped_terms := frozenset(term.strip("() ") for term in terms if term) - {""}:
            text = _compile_terms(stripped_terms, r"\p{Latin}*" if mask == "[party]" else "s?").sub(mask, text)
    return text


@lru_cache(256)
def _compile_terms(terms: frozenset[str], ending: str) -> regex.Pattern[str]:
    alternatives = (
        regex.escape(term)
        if len(term) <= MAX_ABBREVIATION_CHARS
        else "(?i:" + r"\s*".join(map(regex.escape, term.split())) + f"){ending}"
        for term in sorted(terms, key=len, reverse=True)
    )
    # Japanese has no word boundaries, so only a Latin letter continues a word.
    return regex.compile(rf"(?<![\p{{Latin}}\[])(?:{'|'.join(alternatives)})(?!\p{{Latin}})")
