/*
about = "The type of each role and employer string in the lake for which a type rule matches."
*/
with descriptions as (
    select role, employer from stage.utterances
    union select role, employer from stage.tags
    union select role, employer from stage.roster
),
field_values as (
    select field, raw_text from descriptions unpivot (raw_text for field in (role, employer))
    -- In news, a parenthesis after a name can be an employer.
    union select 'employer', party from stage.utterances where party is not null
    union select task, value from stage.decisions where kind = 'span'
),
texts as (
    select field, raw_text, words_of(raw_text) as words from field_values
),
occurrences as (
    select field, raw_text, unnest(words) as word, ' ' || array_to_string(words, ' ') || ' ' as phrase from texts
),
-- Enumerate every wildcard form of each word, so that rules are matched by an equi-join instead of one by one.
forms as (
    select
        word,
        unnest(['*' || right(word, affix_length), left(word, affix_length) || '*', if(affix_length = 1, word, null)])
            as form
    from (
        select word, unnest(generate_series(1, least(length(word), 60))) as affix_length from occurrences group by word
    )
),
patterns as (
    select *, regexp_extract_all(lower(words), '[\pL\pN*]+') as parts from type_rules
),
word_patterns as (
    select field, word, type, precedence, '% ' || replace(array_to_string(parts, ' '), '*', '%') || ' %' as pattern
    from forms join patterns on form = parts[1]
),
candidates as (
    select field, raw_text, type, precedence
    from occurrences join word_patterns using (field, word)
    where phrase like pattern
    union all
    select field, raw_text, 'political_organisation', 1e9 from texts
    where field = 'employer' and name_key(raw_text) in (select key from stage.party_names where can_employ)
)
select field, raw_text, arg_min(type, precedence) as type from candidates group by field, raw_text
