/*
about = """The party that each spelling refers to in a context (a country or a language). A spelling shared by two \
parties is dropped, unless it is the canonical name of one. An alias in parentheses matches only in a party field, not \
as an employer. The same applies to a multi-part spelling such as Venstre (V), whose parts must all belong to the \
party."""
*/
with spellings as (
    select country, language, party, unnest([party] || aliases) as spelling, name_key(spelling) as key from parties
),
multi_part_spellings as (
    select raw_text, party_parts(raw_text) as parts
    from (
        select party as raw_text from stage.quotes
        union select party from read.seats semi join stage.readings using (reading_id)
        union select party from read.members semi join stage.readings using (reading_id)
    )
    where len(parts) > 1
),
all_spellings as (
    select country, language, party, key, spelling[1] <> '(' as can_employ from spellings
    union all
    select country, language, party, name_key(raw_text), false
    from (select country, language, party, list(key) as keys from spellings group by all)
    join multi_part_spellings on list_has_all(keys, parts)
),
candidates as (
    select context, key, country, party, key = name_key(party) as is_name, bool_or(can_employ) as can_employ
    from all_spellings, unnest([country, language]) contexts(context)
    group by all
)
select context, key, country, party, can_employ
from candidates
where context is not null
qualify count(*) over (partition by context, key order by is_name desc) = 1
