/*
about = """The mentions whose speaker is a politician on that date: a roster gives them a seat or an office, or a \
source gives them a party or a political role within 365 days."""
*/
with mentions as (
    select
        mention_id, speaker_id, document_id, a.said_on, m.source,
        a.party is not null or coalesce(r.type = 'politician' or l.is_in_office, false) as has_evidence,
        coalesce(r.type, 'leader') = 'leader' as may_be_political
    from stage.attributions a
    join (select mention_id, document_id, source from stage.mentions) m using (mention_id)
    left join (from stage.types where field = 'role') r on r.raw_text = a.role
    left join (select speaker_id as listed_speaker_id, said_on, is_in_office from stage.listed_days) l
        on listed_speaker_id = speaker_id and l.said_on is not distinct from a.said_on
    where speaker_id is not null
)
select mention_id
from mentions
window
    same_speaker as (partition by speaker_id),
    same_year as (same_speaker order by said_on range between interval 365 days preceding and interval 365 days following)
qualify bool_or(has_evidence) over (partition by speaker_id, if(source = 'news', document_id, mention_id::text))
    -- Outside the rosters one name is one speaker, so a nurse or a professor in another article may be a namesake.
    or source in ('news', 'labels') and may_be_political and (
        bool_or(has_evidence) over same_year
        or bool_or(has_evidence and said_on is null) over same_speaker
        or said_on is null and bool_or(has_evidence) over same_speaker
    )
