/*
about = "The known parties: the bundled ones and those from inbox/reference."

[columns]
party = "The canonical name, used throughout the lake."
aliases = "Party letters, nicknames and other names. An alias in parentheses is not matched as an employer."
language = "The language of the news in which the aliases refer to this party."
*/
with entries as (
    select country, party, aliases, axis, language, 'bundled' as origin, 2 as rank, 0 as arrival_rank
    from input.parties
    union all
    select
        country, party, aliases, axis, language, if(is_incidental, 'corpus', 'user'),
        if(is_incidental, 3, 1), arrival_rank
    from read.parties join stage.arrival_order using (reading_id)
),
spellings as (
    select country, party, origin, list_transform([party] || aliases, lambda name: name_key(name)) as keys from entries
),
-- A user's party matches a bundled party if its name, or every part of its name, does. A corpus party matches a known
-- party if any of its names does.
canonical_names as (
    select added.country, added.party, arg_min(existing.party, (existing.origin, existing.party)) as canonical_name
    from spellings added
    join spellings existing using (country)
    where added.origin = 'user' and existing.origin = 'bundled'
        and (name_key(added.party) in existing.keys or list_has_all(existing.keys, party_parts(added.party)))
        or added.origin = 'corpus' and existing.origin <> 'corpus' and list_has_any(existing.keys, added.keys)
    group by all
),
renamed as (
    select * replace (coalesce(canonical_name, party) as party, list_append(aliases, party) as aliases)
    from entries
    left join canonical_names using (country, party)
)
select
    country,
    party,
    arg_min(axis, (rank, -arrival_rank, axis)) as axis,
    list_sort(list_filter(list_distinct(flatten(list(aliases))), lambda alias: alias <> party)) as aliases,
    arg_min(language, (rank, -arrival_rank, language)) as language
from renamed
group by country, party
