/*
about = """Quotes that contain every word and "quoted phrase" of `words` as a substring, with their file and page. \
`speaker` is a substring of a name, `party` is a name or alias, and `since` and `until` are inclusive."""
parameters = ["words := null", "speaker := null", "party := null", "since := null", "until := null"]
*/
select
    q.said_on, q.speaker_name, q.party, q.text, f.path, q.page, d.title, q.source, q.quote_id, q.duplicate_of
from quotes q
join documents d on d.document_id = q.document_id
join files f on f.file_id = d.file_id
-- DuckDB compiles a constant pattern once but a pattern in a lambda per row, so the first five terms are unrolled.
where case
        when not regexp_matches(q.text, coalesce(search_terms(words)[1], '')) then false
        when not regexp_matches(q.text, coalesce(search_terms(words)[2], '')) then false
        when not regexp_matches(q.text, coalesce(search_terms(words)[3], '')) then false
        when not regexp_matches(q.text, coalesce(search_terms(words)[4], '')) then false
        when not regexp_matches(q.text, coalesce(search_terms(words)[5], '')) then false
        else len(list_filter(search_terms(words)[6:], lambda term: not regexp_matches(q.text, term))) = 0
    end
    and (speaker is null or regexp_matches(q.speaker_name, any_width(speaker::text)))
    and (
        party is null
        or lower(q.party) = lower(party::text)
        or (q.country, q.party) in (
            select p.country, p.party from parties p
            where list_contains(list_transform(p.aliases, lambda alias: lower(alias)), lower(party::text))
        )
    )
    and (since is null or q.said_on >= since::date)
    and (until is null or q.said_on <= until::date)
order by q.said_on desc nulls last, f.path, q.document_id, q.char_start
