/*
about = "The rules that assign a type to a role or employer: those from inbox/reference and the bundled ones."

[columns]
field = "role or employer."
words = "A word or phrase. * is a wildcard at the start or end of a word."
type = "The assigned type."
precedence = "The rule's rank. Among matching rules, the lowest wins."
*/
with all_rules as (
    select field, words, type, path, position from read.types join stage.readings using (reading_id)
    union all
    select field, words, type, null, position from input.types
)
select field, words, type, dense_rank() over (order by path nulls last, position) as precedence from all_rules
