/*
about = """Each mention's speaker, with their party, role and employer on that date. Precedence: the source text, then \
the roster, then the mention nearest in time."""
*/
with identified_mentions as (
    select m.* exclude (quote_ids), i.speaker_id from stage.mentions m left join stage.identities i using (mention_id)
),
with_roster_data as (
    select
        m.* replace (
            coalesce(m.party, l.party, n.party) as party,
            coalesce(m.role, l.office.role) as role,
            coalesce(m.employer, if(m.role is null or lower(l.office.role) ^@ lower(m.role), l.office.employer, null))
                as employer
        ),
        case
            when m.party is not null then 'stated'
            when l.party is not null then 'roster'
            when n.party is not null then 'nearby'
        end as party_source,
        if(not list_contains(l.parties, m.party), l.parties, null) as contradicted_parties
    from identified_mentions m
    left join stage.listed_days l on l.speaker_id = m.speaker_id and l.said_on is not distinct from m.said_on
    left join stage.nearby_parties n on n.speaker_id = m.speaker_id and n.said_on = m.said_on and m.source = 'minutes'
),
-- A role and an employer are propagated as a pair, and only to a mention that has neither or has one of the two.
descriptions as (
    select speaker_id, said_on, role, employer
    from identified_mentions
    where source = 'news' and coalesce(role, employer) is not null
),
-- `fill_key` is what a mention must already have for the description to complete it: nothing, the role or the employer.
fill_candidates as (
    select speaker_id, said_on, fill_key, min({'role': role, 'employer': employer}) as description
    from (
        select *, '|' as fill_key from descriptions
        union all
        select *, unnest([role || '|', '|' || employer])
        from descriptions
        where role is not null and employer is not null
    )
    where speaker_id is not null and said_on is not null
    group by all
),
incomplete_mentions as (
    select mention_id, speaker_id, said_on, concat(role, '|', employer) as fill_key from with_roster_data
    where source = 'news' and speaker_id is not null and said_on is not null and (role is null or employer is null)
),
filled_descriptions as (
    select
        g.mention_id,
        case
            when g.said_on - earlier.said_on <= least(365, later.said_on - g.said_on) then earlier.description
            when later.said_on - g.said_on <= 365 then later.description
        end as description
    from incomplete_mentions g
    asof left join fill_candidates earlier
        on earlier.speaker_id = g.speaker_id and earlier.fill_key = g.fill_key and earlier.said_on <= g.said_on
    asof left join fill_candidates later
        on later.speaker_id = g.speaker_id and later.fill_key = g.fill_key and later.said_on >= g.said_on
),
-- A politician whom one article places abroad is foreign in the others too.
news_countries as (
    select
        speaker_id, if(min(country) = max(country), min(country), null) as country, bool_or(is_foreign) as is_foreign
    from identified_mentions
    where source = 'news' and is_foreign
    group by speaker_id
),
roster_countries as (
    select speaker_id, min(country) as country from stage.speaker_roster group by speaker_id
)
select
    k.mention_id, k.speaker_id, k.said_on, k.is_corrected, k.party, k.party_source, k.contradicted_parties, k.medium,
    coalesce(k.country, r.country, n.country, if(k.is_foreign or n.is_foreign, null, h.country)) as country,
    coalesce(k.role, c.description.role) as role,
    coalesce(k.employer, c.description.employer) as employer
from with_roster_data k
left join filled_descriptions c using (mention_id)
left join roster_countries r on r.speaker_id = k.speaker_id
left join news_countries n on n.speaker_id = k.speaker_id
left join stage.language_countries h using (language)
