/*
about = "The final speaker id of each merged speaker. A cycle of merges resolves to its smallest id."
*/
with recursive direct_merges as (
    select subject_id as merged_id, value as speaker_id from stage.decisions where kind = 'merge' and value is not null
),
transitive_merges as (
    select * from direct_merges
    union
    select transitive_merges.merged_id, direct_merges.speaker_id
    from transitive_merges
    join direct_merges on direct_merges.merged_id = transitive_merges.speaker_id
)
select merged_id, min(speaker_id) as speaker_id
from transitive_merges
where speaker_id not in (select merged_id from direct_merges)
    or speaker_id in (select merged_id from transitive_merges where merged_id = speaker_id)
group by merged_id
