/*
about = """The mentions that resolve to a member of a roster in the inbox. A matching reference id is decisive. A \
full name or alias matches unless the text describes a non-politician. A partial name also needs a matching party or \
office on that date."""
*/
with roster_members as (
    select
        speaker_id, min(country) as country, min(name_key(scope)) as scope, list(distinct party) as parties,
        count(coalesce(party, chamber)) > 0 as is_politician, count(chamber) > 0 as has_chamber
    from stage.roster
    where not is_bundled
    group by speaker_id
),
by_ref as (
    select m.mention_id, min(r.speaker_id) as speaker_id
    from stage.mentions m
    join (select distinct speaker_id, ref, country, name from stage.roster) r using (ref)
    -- Rosters and sources assign numeric ids independently, so a numeric id also requires a matching name.
    where coalesce(m.country = r.country, true) and (try_cast(ref as bigint) is null or m.key = name_key(r.name))
    group by m.mention_id
    having min(r.speaker_id) = max(r.speaker_id)
),
-- A roster may omit the council if only one council has a speaker of that name.
local_names as (
    select key from stage.mentions where source in ('minutes', 'labels')
    group by key having min(speaker_scope) = max(speaker_scope)
),
candidates as (
    select
        m.mention_id, f.speaker_id, m.said_on, m.party, m.role, m.employer, f.is_full_name,
        coalesce(name_key(m.speaker_scope) ^@ p.scope, m.speaker_scope is null and p.scope is null)
            or m.is_corrected
            or not p.has_chamber and m.source in ('minutes', 'labels') and key in (from local_names)
            as is_in_scope,
        coalesce(list_contains(p.parties, m.party), false) as has_had_party,
        case
            when m.is_corrected or not p.is_politician or m.source in ('minutes', 'labels') then true
            when m.party is not null or r.type = 'politician' then true
            when e.type = 'political_organisation' then coalesce(r.type, 'leader') = 'leader'
            else m.role is null and m.employer is null
        end as is_plausible
    from stage.mentions m
    join stage.name_forms f using (key)
    join roster_members p using (speaker_id)
    left join stage.types r on r.field = 'role' and r.raw_text = m.role
    left join stage.types e on e.field = 'employer' and e.raw_text = m.employer
    where coalesce(m.country = p.country, true) and coalesce(name_key(m.speaker_scope) ^@ p.scope, true)
),
same_day_matches as (
    select
        c.mention_id, c.speaker_id,
        bool_or(c.party = r.party or lower(r.role) ^@ lower(c.role) or lower(c.employer) = lower(r.employer))
            as has_matching_affiliation
    from candidates c
    join stage.roster r on r.speaker_id = c.speaker_id and is_within(c.said_on, r.valid_from, r.valid_to)
    where coalesce(r.party, r.chamber, r.role, r.employer) is not null
    group by all
),
scored_candidates as (
    select
        mention_id, speaker_id,
        if(
            is_full_name,
            has_matching_affiliation or has_had_party or is_in_scope and is_plausible,
            has_matching_affiliation and is_in_scope
        ) as is_match,
        (is_match, is_full_name, coalesce(d.has_matching_affiliation, false), has_had_party, d.speaker_id is not null)
            as match_score
    from candidates
    left join same_day_matches d using (mention_id, speaker_id)
),
-- If the best score is tied, the mention stays unresolved.
by_name as (
    select mention_id, speaker_id from scored_candidates where is_match
    qualify count(*) over (partition by mention_id order by match_score desc) = 1
)
select mention_id, speaker_id from by_ref
union all
select mention_id, speaker_id from by_name anti join by_ref using (mention_id)
