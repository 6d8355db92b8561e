/*
about = """The quotes that are included in statistics, with their speakers' attributes. Excludes duplicates, off-topic \
quotes and chairs' turns."""
*/
select
    q.quote_id, q.document_id, q.source, q.country, q.language, q.said_on, q.speaker_id, q.speaker_name,
    case
        when q.party is not null then 'politician'
        when q.speaker_id is null then 'unknown'
        when q.is_politician or q.role_type = 'politician' then 'politician'
        -- Minutes state a role for every speaker except the assembly's members.
        when q.source = 'minutes' and q.role is null then 'politician'
        else 'other'
    end as speaker_type,
    coalesce(q.party, 'unknown') as party,
    coalesce(p.axis, 'unknown') as axis,
    coalesce(s.gender, 'unknown') as gender,
    s.assembly, q.role, q.role_type, q.employer, q.employer_type, q.medium, q.speech_verb
from quotes q
left join speakers s on s.speaker_id = q.speaker_id
left join parties p on p.country = q.country and p.party = q.party
where q.duplicate_of is null and not q.is_off_topic and not q.is_chair
