/*
about = """The labels of all label files. A label is overridden if a file that arrived later gives the same quote, task \
and target another one."""
*/
select
    quote_id, task, target, label, origin, path,
    arg_max(path, arrival_rank) over question as latest_path,
    arg_max(label, (arrival_rank, label)) over question as latest_label,
    label <> latest_label and path <> latest_path as is_overridden
from read.labels
join stage.arrival_order using (reading_id)
where label is not null
window question as (partition by quote_id, task, target, origin)
