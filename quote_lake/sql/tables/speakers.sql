/*
about = "One row per speaker who is quoted by name or listed in a roster in the inbox."

[columns]
name = "The roster's spelling, or else the most frequent spelling."
aliases = "The speaker's other names in rosters or sources."
gender_source = "roster; or pronoun, if at least 80% of the pronouns and forms of address agree."
assembly = "The scope in which the name is unique: a council, or wob. Null if it is unique across the lake."
is_listed = "Whether the speaker is in a roster in the inbox."
wikidata_id = "The person's id in Wikidata, such as Q76, if a roster gives it."
*/
with name_occurrences as (
    select
        speaker_id, [speaker_id <> listed_id, is_bundled] as name_rank, true as is_listed, name, aliases,
        -- Only the last roster to arrive that states a gender counts.
        if(arrival_rank = max(arrival_rank) filter (gender is not null) over (partition by speaker_id), gender, null)
            as gender,
        scope, 1 as occurrence_count
    from stage.speaker_roster
    union all
    select
        speaker_id, [speaker_id <> unmerged_id, speaker_id is distinct from spelling_id], false, name, [], gender,
        speaker_scope, count(*)
    from stage.identities join stage.mentions using (mention_id)
    group by all
),
spellings as (
    select
        speaker_id, is_listed, name_rank, name,
        sum(occurrence_count) as occurrence_count, flatten(list(aliases)) as aliases, min(scope) as scope
    from name_occurrences
    where name is not null
    group by all
),
canonical_speakers as (
    select
        speaker_id,
        arg_min(name, (not is_listed, name_rank, -occurrence_count, name)) as name,
        list_distinct(list(name) || flatten(list(aliases))) as names,
        min(scope) as assembly
    from spellings
    group by speaker_id
),
roster_members as (
    select
        speaker_id, not bool_and(is_bundled) as is_listed,
        arg_max(wikidata_id, (arrival_rank, wikidata_id)) as wikidata_id
    from stage.speaker_roster
    group by speaker_id
),
genders as (
    select speaker_id, gender, if(is_listed, 'roster', 'pronoun') as gender_source
    from name_occurrences
    where gender is not null
    group by speaker_id, is_listed, gender
    qualify is_listed = bool_or(is_listed) over (partition by speaker_id)
        and sum(occurrence_count)
            >= if(is_listed, 1, 0.8) * sum(sum(occurrence_count)) over (partition by speaker_id, is_listed)
)
select
    speaker_id, name, list_sort(list_filter(names, lambda other: other <> name)) as aliases,
    gender, gender_source, assembly, coalesce(is_listed, false) as is_listed, wikidata_id
from canonical_speakers
left join roster_members using (speaker_id)
left join genders using (speaker_id)
