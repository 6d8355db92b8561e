/*
about = "One row per speaker whom a user merged into another."

[columns]
merged_id = "The speaker's id before the merge."
merged_name = "The speaker's name before the merge. Null if the lake no longer has that speaker."
speaker_id = "The speaker who remains."
*/
with names as (
    select listed_id as merged_id, name, 1 as precedence from stage.roster
    union all
    select unmerged_id, name, 2 from stage.identities join stage.mentions using (mention_id)
    where unmerged_id <> speaker_id
)
select merged_id, arg_min(name, (precedence, name)) as merged_name, speaker_id
from stage.merges
left join names using (merged_id)
where merged_id <> speaker_id
group by merged_id, speaker_id
