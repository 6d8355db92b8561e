/*
about = """Each sitting's title, date and assembly, completed from the other pages in its directory where those agree. \
speaker_scope is the assembly, or else the directory, and separates speakers with the same name."""
*/
with sittings as (
    select d.document_id, d.title, d.published_on, s.assembly, regexp_replace(d.path, '[^/]*$', '') as directory
    from stage.documents d
    join read.sittings s using (reading_id, document_id)
),
frames as (
    select regexp_replace(f.path, '[^/]*$', '') as directory, r.assembly, r.title, r.published_on, r.is_listed
    from stage.files f
    join read.frames r using (reading_id)
),
directories as (
    select
        directory,
        if(count(distinct assembly) = 1, min(assembly), null) as assembly,
        if(
            count(distinct title) filter (not is_listed) = 1
                and count(distinct published_on) filter (not is_listed) < 2,
            min(title) filter (not is_listed),
            null
        ) as title
    -- The directory's own sittings are included so that they can veto a conflicting value.
    from (from frames union all select directory, assembly, title, published_on, false from sittings)
    semi join frames using (directory)
    group by directory
),
title_dates as (
    select directory, title, min(published_on) as published_on
    from frames
    group by directory, title
    having count(distinct published_on) = 1
),
completed_sittings as (
    select s.* replace (
        coalesce(s.assembly, f.assembly) as assembly, coalesce(s.title, f.title) as title
    )
    from sittings s
    left join directories f using (directory)
)
select
    t.document_id, t.title, coalesce(t.published_on, d.published_on) as published_on, t.assembly,
    coalesce(t.assembly, t.directory) as speaker_scope
from completed_sittings t
left join title_dates d using (directory, title)
