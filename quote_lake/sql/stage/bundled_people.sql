/*
about = """The bundled people whom a name or reference id in the lake can denote. Later relations read only these, so \
their cost does not depend on the size of the bundled rosters."""
*/
with lake_names as (
    select speaker_name as name from stage.quotes
    union
    select speaker_name from stage.statements
    union
    select name from stage.typed_names
),
lake_refs as (
    select ltrim(speaker_ref, '#') as ref from stage.quotes
    union
    select ref from read.members semi join stage.readings using (reading_id)
),
person_words as (
    select person_id, unnest(words_of(concat_ws(' ', name, aliases, translate(name, 'øåØÅ', 'oaOA')))) as word
    from input.people
),
last_words as (
    select word
    from (select distinct word from person_words)
    where name_key(word) in (select name_key(words_of(nfc_normalize(name))[-1]) from lake_names)
),
people as (
    select * replace (coalesce(string_split(aliases, '|'), []) as aliases, string_split(refs, '|') as refs)
    from input.people
)
from people
where person_id in (
    select person_id from person_words semi join last_words using (word)
    union
    select person_id from (select person_id, unnest(refs) as ref from people) semi join lake_refs using (ref)
)
