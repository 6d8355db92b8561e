/*
about = """The rows of the inbox's rosters, with speaker ids and canonical party and chamber names. Rows with the \
same name are one person, unless their assemblies differ or one file gives them different ids."""
*/
with organisations as (
    select ref, country, kind, min(name) as name
    from read.organisations semi join stage.readings using (reading_id)
    group by all
),
affiliations as (
    select m.*, o.kind as organisation_kind, o.name as organisation_name
    from read.members m
    semi join stage.readings using (reading_id)
    left join organisations o on o.ref = m.organisation_ref and o.country is not distinct from m.country
),
entries as (
    select
        m.* exclude (organisation_ref, organisation_kind, organisation_name, name, party, chamber, employer),
        t.name,
        case
            -- A parliamentary group stands in for a party only while its member has none.
            when organisation_kind = 'group' and exists (
                from affiliations p
                where p.organisation_kind = 'party' and p.reading_id = m.reading_id and p.ref = m.ref
                    and coalesce(p.valid_from <= m.valid_from, p.valid_from is null)
                    and coalesce(p.valid_to >= m.valid_to, p.valid_to is null)
            ) then null
            when organisation_kind in ('party', 'group') then organisation_name
            else t.party
        end as party,
        if(organisation_kind = 'chamber', organisation_name, m.chamber) as chamber,
        if(organisation_kind = 'employer', organisation_name, m.employer) as employer
    from affiliations m
    join stage.typed_names t on t.raw_text = m.name and t.stated_party is not distinct from m.party
    where name_key(t.name) not in (from stage.placeholders)
),
-- A roster without a country is assigned the country that at least 80% of its party values belong to.
inferred_countries as (
    select reading_id, n.country
    from (select *, count(party) over (partition by reading_id) as total from entries where country is null) e
    join stage.party_names n on n.context = n.country and n.key = name_key(e.party)
    group by reading_id, n.country, total
    having count(*) >= 0.8 * total
    qualify count(*) over (partition by reading_id order by count(*) desc) = 1
),
main_chambers as (
    select distinct country, chamber from seats
),
terms as (
    select country, chamber, year(valid_from) as term, min(valid_from) as valid_from, max(valid_to) as valid_to
    from seats
    group by all
),
members as (
    select
        e.* replace (
            coalesce(e.country, c.country) as country,
            coalesce(main.chamber, e.chamber, t.chamber) as chamber,
            -- A term whose election is unknown covers its first year only.
            coalesce(e.valid_from, t.valid_from, make_date(e.term, 1, 1)) as valid_from,
            coalesce(e.valid_to, t.valid_to, make_date(e.term, 12, 31)) as valid_to,
            -- Members of the national parliament have no scope: their names are unique across the lake.
            if(main.chamber is null, e.scope, null) as scope
        ),
        coalesce(min(name) filter (ref is not null) over (partition by reading_id, ref), name) as canonical_name
    from entries e
    left join inferred_countries c using (reading_id)
    left join main_chambers main on coalesce(main.country = coalesce(e.country, c.country), true)
        and is_same_chamber(e.chamber, main.chamber)
    left join terms t on t.country = coalesce(e.country, c.country) and t.term = e.term and e.scope is null
),
identified_members as (
    select
        *,
        speaker_id_of(
            name_key(canonical_name),
            concat(name_key(scope), if(min(ref) over same_name <> max(ref) over same_name, ' ' || ref, ''))
        ) as listed_id
    from members
    window same_name as (partition by reading_id, name_key(canonical_name), name_key(scope))
)
select distinct
    p.listed_id, p.name, p.aliases, p.ref, p.wikidata_id, p.gender, p.country, p.scope,
    coalesce(n.party, if(name_key(p.party) not in (from stage.placeholders), p.party, null)) as party,
    p.chamber, p.role, p.employer, p.valid_from, p.valid_to, a.path, a.arrival_rank
from identified_members p
join stage.arrival_order a using (reading_id)
left join stage.party_names n on n.context = p.country and n.key = name_key(p.party)
