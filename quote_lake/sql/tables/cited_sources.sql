/*
about = """One row per news article and named speaker whom it quotes or cites indirectly. An organisation that speaks \
is included, with no gender."""

[columns]
direct_count = "The speaker's rows of quotes in the article, without pull quotes that repeat one of them."
indirect_count = "The speaker's rows of reported_speech in the article."
*/
with citations as (
    select q.document_id, q.speaker_id, q.country, q.party, q.said_on, true as is_direct
    from quotes q
    anti join quotes original on original.quote_id = q.duplicate_of and original.document_id = q.document_id
    where q.source = 'news'
    union all
    select document_id, speaker_id, country, party, said_on, false from reported_speech
)
select
    document_id, speaker_id, s.name as speaker_name, s.gender,
    coalesce(arg_min(country, party), min(country)) as country, min(party) as party, min(said_on) as said_on,
    count(*) filter (is_direct) as direct_count,
    count(*) filter (not is_direct) as indirect_count
from citations
join speakers s using (speaker_id)
group by document_id, speaker_id, s.name, s.gender
