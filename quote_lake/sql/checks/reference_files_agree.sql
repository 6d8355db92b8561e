/*
about = """No two reference files give a person different parties or genders, a party different sides, or an election \
different seats. On a conflict, the file that arrived later wins."""
asset = "speakers"
id_column = "speaker_id"
expect = { type = "expect_column_values_to_be_null" }
*/
with stated_values as (
    select speaker_id, speaker_id as topic, gender as stated_value, path, arrival_rank
    from stage.roster
    where gender is not null and not is_bundled
    union
    select null, concat_ws(' ', country, party, 'side'), axis, path, arrival_rank
    from read.parties join stage.arrival_order using (reading_id)
    where axis is not null and not is_incidental
    union
    select null, concat_ws(' ', country, elected_on, party, 'seats'), sum(seats)::text, path, arrival_rank
    from read.seats join stage.arrival_order using (reading_id)
    group by all
),
conflicts as (
    select
        speaker_id, topic, path, stated_value,
        arg_max(path, arrival_rank) over (partition by topic) as winning_path,
        arg_max(stated_value, (arrival_rank, stated_value)) over (partition by topic) as winning_value
    from stated_values
    qualify winning_path <> path and winning_value <> stated_value
    union
    select speaker_id, speaker_id, path, party, winning_path, winning_party from stage.party_conflicts where path is not null
)
select
    coalesce(name, topic) as subject,
    format('{} ({}) overrides {} ({})', winning_path, winning_value, path, stated_value) as value,
    speaker_id
from conflicts
left join speakers using (speaker_id)
order by subject, value
limit 1000
