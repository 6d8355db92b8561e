/*
about = """The mentions that resolve to a bundled person and to nobody in the inbox's rosters. The user did not choose \
these people, so a common name needs a matching party or a political role: it may be a namesake's."""
*/
with periods as (
    from stage.roster where is_bundled
),
people as (
    select
        speaker_id, min(country) as country, min(gender) as gender, list(distinct party) as parties,
        bool_or(is_distinctive) as is_distinctive, bool_or(has_rare_surname) as has_rare_surname
    from periods
    group by speaker_id
),
unlisted_mentions as (
    from stage.mentions anti join stage.listed_mentions using (mention_id)
),
by_ref as (
    select distinct mention_id, speaker_id
    from unlisted_mentions m
    join (select distinct speaker_id, country, unnest(refs) as ref from periods) using (country, ref)
),
-- Speakers have a scope in a council, and none in a parliament.
named_assemblies as (
    select document_id from read.sittings where assembly is not null
),
candidates as (
    select
        m.mention_id, m.document_id, m.source, m.key, m.said_on, m.party, m.is_corrected, name_key(m.role) as role_key,
        speaker_id, f.is_full_name, p.is_distinctive, p.has_rare_surname,
        f.is_full_name or not is_lone_surname(m.name) as has_given_name,
        m.speaker_scope is null and m.document_id in (from named_assemblies) as is_in_parliament,
        m.speaker_scope is not null or m.has_local_role as is_local,
        coalesce(list_contains(p.parties, m.party), false) as has_had_party,
        m.party is not null and not has_had_party as has_other_party,
        coalesce(r.type, 'leader') = 'leader' as may_be_political,
        coalesce(r.type = 'politician' or may_be_political and e.type = 'political_organisation', false) as is_political,
        coalesce(m.role, m.employer) is null and coalesce(m.gender = p.gender, true) as is_undescribed
    from (from unlisted_mentions anti join by_ref using (mention_id)) m
    join stage.name_forms f using (key)
    join people p using (speaker_id)
    left join stage.types r on r.field = 'role' and r.raw_text = m.role
    left join stage.types e on e.field = 'employer' and e.raw_text = m.employer
    left join stage.language_countries home using (language)
    where coalesce(m.country = p.country, not (m.is_foreign and p.country = home.country), true)
),
period_matches as (
    select
        mention_id, speaker_id,
        c.said_on is null or is_within(c.said_on, r.valid_from, r.valid_to) as is_current,
        coalesce(c.party = r.party, false) as is_same_party,
        -- Either can be longer: Sen. and Senator, statsministeren and statsminister.
        coalesce(length(role_key) >= 3 and (name_key(r.role) ^@ role_key or role_key ^@ name_key(r.role)), false)
            as is_same_office
    from candidates c join periods r using (speaker_id)
),
evidence as (
    select
        mention_id, speaker_id, bool_or(is_current) as is_serving, bool_or(is_same_office) as has_held_office,
        bool_or(is_current and is_same_party) as has_party, bool_or(is_current and is_same_office) as has_office
    from period_matches
    group by all
),
matches as (
    select mention_id, document_id, source, key, speaker_id
    from candidates join evidence using (mention_id, speaker_id)
    where case
        when is_full_name and (is_corrected or is_in_parliament) then true
        when source = 'wob' then is_full_name and has_office
        when is_local then is_full_name and is_distinctive and (has_had_party or party is null and source = 'news')
        when not has_given_name
            then has_office and not has_other_party or has_party and (has_rare_surname or is_in_parliament)
        when has_other_party then is_full_name and is_distinctive
        else has_had_party or has_held_office or is_political or is_undescribed and is_full_name and is_distinctive
    end
    -- If the best score is tied, the mention stays unresolved.
    qualify count(*) over (
        partition by mention_id order by (is_full_name, has_party, has_had_party, has_office, is_serving) desc
    ) = 1
),
-- Once the news has identified a name, it denotes that person wherever nothing suggests a namesake.
repeated_names as (
    select mention_id, min(speaker_id) as speaker_id
    from candidates
    anti join matches using (mention_id)
    where source in ('news', 'labels') and not has_other_party and (
        may_be_political and (document_id, key, speaker_id) in (select (document_id, key, speaker_id) from matches)
        or is_undescribed and has_given_name
            and (key, speaker_id) in (select (key, speaker_id) from matches where source = 'news')
    )
    group by mention_id
    having min(speaker_id) = max(speaker_id)
)
from by_ref
union all
select mention_id, speaker_id from matches
union all
from repeated_names
