/*
about = "The rows of the inbox's rosters and of the bundled ones, with the speaker ids after manual merges."
*/
select coalesce(merges.speaker_id, listed_id) as speaker_id, r.*
from (
    select *, false as is_bundled from stage.inbox_roster
    union all by name
    select *, true as is_bundled, 0 as arrival_rank from stage.bundled_roster
) r
left join stage.merges on merges.merged_id = r.listed_id
