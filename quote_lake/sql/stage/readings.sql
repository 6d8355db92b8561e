/*
about = """The active parse results, each with one file. A label or reference file is superseded by a later version at \
the same path that did not fail."""
*/
with non_failed_files as (
    select *, max(sequence) over (partition by path) as latest_sequence from stage.files where status != 'failed'
)
select reading_id, file_id, path, source, sequence, sequence = latest_sequence as is_latest
from non_failed_files
where status = 'ok' and reading_id is not null and (sequence = latest_sequence or source not in ('labels', 'reference'))
qualify row_number() over (partition by reading_id order by sequence = latest_sequence desc, path) = 1
