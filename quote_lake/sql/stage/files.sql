/*
about = "Every ingested file, with its parse status and message."
*/
with arrivals as (
    select *, sequence = max(sequence) over (partition by path) as is_current from input.arrivals
)
select
    a.* exclude (status, message),
    if(c.message is null, coalesce(a.status, r.status, 'skipped'), 'failed') as status,
    if(coalesce(a.status, r.status) is null, 'not read yet', coalesce(a.message, c.message, r.message)) as message
from arrivals a
left join read.readings r using (reading_id)
left join stage.second_chambers c using (reading_id)
