/*
about = """The label and reference files in order of arrival. Where two disagree, the higher `arrival_rank` wins. A \
renamed or copied file keeps the rank of its first copy. A roster from a feed ranks below all of the user's files."""
*/
with path_arrivals as (
    -- A file that is reverted to an earlier content keeps that content's `arrived_at`.
    select reading_id, max(arrived_at) over (partition by path order by sequence) as arrived_at
    from input.arrivals
    where source in ('labels', 'reference')
)
select
    reading_id, path,
    row_number() over (
        order by bool_or(file_id not in (select file_id from input.fetches)), min(arrived_at), sequence, path
    ) as arrival_rank
from stage.readings
join path_arrivals using (reading_id)
group by reading_id, path, sequence
