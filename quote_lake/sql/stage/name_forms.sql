/*
about = """The name keys that can refer to each roster member: the full name with or without its parenthesis, any \
contiguous run of its words (such as the surname), and the name without initials."""
*/
with full_names as (
    select distinct
        speaker_id, unnest([name, regexp_replace(name, ' ?[(（][^)）]*[)）]', '', 'g')] || aliases) as name
    from stage.roster
),
word_indexes as (
    select speaker_id, words_of(name) as words, unnest(generate_series(1, len(words_of(name)))) as word_index
    from full_names
),
all_forms as (
    -- ASCII text transliterates ø and å as o and a about as often as oe and aa.
    select speaker_id, unnest([name, translate(name, 'øåØÅ', 'oaOA')]) as form, true as is_full_name from full_names
    union all
    select speaker_id, array_to_string(words[first_word.word_index:last_word.word_index], ''), false
    from word_indexes first_word join word_indexes last_word using (speaker_id, words)
    union all
    select speaker_id, regexp_replace(name, ' (\pL\.? )+', ' ', 'g'), false from full_names
)
select speaker_id, name_key(form) as key, bool_or(is_full_name) as is_full_name from all_forms group by all
