/*
about = """The quotes that show a speaker changing from for to against, or the reverse. At least 80% of the quotes on \
each side of the change agree, and each side has two labelled quotes or, with `include_predictions`, five \
predicted ones."""
parameters = ["include_predictions"]
*/
with polar_stances as (
    select *, dense_rank() over (order by source, country, target, bill_id, speaker_id) as series_id
    from stances
    -- Without a target, two opposite stances may concern different subjects.
    where label <> 'neutral' and target is not null and speaker_id is not null and said_on is not null
        and (origin <> 'model' or include_predictions)
),
daily_counts as (
    select
        series_id, said_on, count(*) as quotes, count(*) filter (label = 'for') as for_count,
        sum(case when origin = 'model' then 2 else 5 end) as weight
    from polar_stances
    group by all
),
-- Each boundary between two consecutive dates is a candidate change point.
split_points as (
    select
        series_id, said_on as last_before, lead(said_on) over cumulative as first_after,
        sum(quotes) over cumulative as quotes_before, sum(quotes) over whole_series - quotes_before as quotes_after,
        sum(for_count) over cumulative as for_before, sum(for_count) over whole_series - for_before as for_after,
        sum(weight) over cumulative as weight_before, sum(weight) over whole_series - weight_before as weight_after
    from daily_counts
    window whole_series as (partition by series_id), cumulative as (partition by series_id order by said_on)
),
changes as (
    select *, case when for_before / quotes_before > 0.5 then 'for' else 'against' end as label_before
    from split_points
    where least(weight_before, weight_after) >= 10
        and greatest(for_before / quotes_before, for_after / quotes_after) >= 0.8
        and least(for_before / quotes_before, for_after / quotes_after) <= 0.2
    qualify row_number() over (
        partition by series_id order by abs(for_before / quotes_before - for_after / quotes_after) desc, last_before
    ) = 1
)
select
    s.* exclude (series_id), label_before, last_before, first_after,
    quotes_before::bigint as quotes_before, quotes_after::bigint as quotes_after
from changes
join polar_stances s using (series_id)
where (label = label_before) = (said_on <= last_before)
