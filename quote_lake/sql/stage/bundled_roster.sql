/*
about = """The periods of stage.bundled_people, with speaker ids. Someone whom a roster in the inbox also lists gets \
that roster's id. If the inbox lists a namesake in the same country instead, the bundled person is dropped."""
*/
with people as (
    select p.*, list(distinct t.party) as parties, list(distinct lower(t.role)) as roles
    from stage.bundled_people p left join input.periods t using (person_id)
    group by all
),
inbox_people as (
    select
        listed_id, min(country) as country, list(distinct ref) as refs, list(distinct lower(role)) as roles,
        list(distinct party) filter (party is not null) as parties,
        count(coalesce(party, chamber)) > 0 or count(coalesce(role, employer)) = 0 as may_be_politician
    from stage.inbox_roster
    where scope is null
    group by listed_id
),
same_names as (
    select distinct person_id, listed_id
    from (select person_id, name_key(unnest([name] || aliases)) as key from people)
    join (select listed_id, name_key(unnest([name] || aliases)) as key from stage.inbox_roster) using (key)
),
pairs as (
    select
        person_id, listed_id,
        coalesce(list_has_any(p.refs, i.refs), false) as has_same_ref,
        count(*) over (partition by person_id) = 1 and count(*) over (partition by listed_id) = 1
            and (i.may_be_politician or list_has_any(p.roles, i.roles))
            and (p.is_distinctive or i.parties is null or list_has_any(p.parties, i.parties)) as is_only_match
    from same_names
    join people p using (person_id)
    join inbox_people i using (listed_id)
    where coalesce(p.country = i.country, true)
),
inbox_ids as (
    select person_id, min(listed_id) filter (has_same_ref or is_only_match) as inbox_id from pairs group by person_id
),
identified_people as (
    select
        p.*, speaker_id_of(name_key(name), null) as name_id,
        case
            when inbox_id is not null then inbox_id
            when has_unique_name and name_id not in (select listed_id from stage.inbox_roster) then name_id
            else speaker_id_of(name_key(name), person_id)
        end as listed_id
    from stage.bundled_people p
    left join inbox_ids i using (person_id)
    where i.person_id is null or inbox_id is not null
)
select
    listed_id, name, aliases, refs, gender, country, wikidata_id, has_rare_surname, is_distinctive,
    party, chamber, role, valid_from, valid_to
from identified_people
left join input.periods using (person_id)
