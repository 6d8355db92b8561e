/*
about = """The speaker id of each named mention, with manual merges applied. A merge can refer to a spelling's id that \
no speaker has any longer, because a roster or a name variant now resolves that spelling. It then applies to the \
mentions with that spelling."""
*/
with mentions as (
    from stage.resolved_mentions left join stage.spellings using (mention_id)
),
retired_ids as (
    select spelling_id from mentions
    except
    select speaker_id from mentions
    except
    select spelling_id from mentions where is_listed and spelling_id in (select listed_id from stage.roster)
),
merged_mentions as (
    select
        m.mention_id, m.spelling_id, coalesce(former.merged_id, m.speaker_id) as unmerged_id,
        coalesce(former.speaker_id, merges.speaker_id, m.speaker_id) as speaker_id
    from mentions m
    left join (from stage.merges where merged_id in (from retired_ids) and merged_id <> speaker_id) former
        on former.merged_id = m.spelling_id
    left join stage.merges on merges.merged_id = m.speaker_id
),
successors as (
    select spelling_id as retired_id, min(speaker_id) as speaker_id
    from merged_mentions semi join retired_ids using (spelling_id)
    group by spelling_id
)
select mention_id, coalesce(s.speaker_id, m.speaker_id) as speaker_id, unmerged_id, spelling_id
from merged_mentions m
left join successors s on s.retired_id = m.speaker_id
