/*
about = "The warnings about a file that depend on its name, its arrival, the settings or all of its documents."
*/
with future_dates as (
    select f.file_id, min(d.day) as day, count(distinct d.document_id) as document_count
    from (
        select reading_id, document_id, published_on as day from read.documents
        union all
        select reading_id, document_id, said_on from read.quotes where said_on is not null
    ) d
    join stage.files f using (reading_id)
    where d.day > f.arrived_at + interval 1 year
    group by f.file_id
),
label_targets as (
    select distinct reading_id, task, if(task = 'subtopic', label, target) as name
    from read.labels
    where origin = 'imported' and task in ('stance', 'subtopic', 'relevance')
),
unknown_targets as (
    select reading_id, list(distinct left(name, 60) order by left(name, 60)) as names
    from label_targets l
    anti join input.targets t on l.task != 'relevance' and t.target = l.name
    anti join input.topics p on l.task = 'relevance' and p.topic = l.name
    -- A Japanese bill or petition is a target without a topic.
    where name is not null and not regexp_matches(name, '[\p{Han}]')
    group by reading_id
),
notices as (
    select file_id, format('the article has no date, so {} was taken from the file name', day) as notice
    from stage.file_name_dates
    union all
    select file_id, format('{} document(s) dated more than a year in the future, first {}', document_count, day)
    from future_dates
    union all
    select
        file_id,
        format('no quotes were extracted from {} article(s) in an unsupported language: {}', count(*), language)
    from read.unsupported_languages
    join stage.files using (reading_id)
    group by file_id, language
    union all
    select
        file_id,
        'labels on targets that no topic in quote_lake.toml has: ' || array_to_string(names[:10], ', ')
            || if(len(names) > 10, format(' and {} more', len(names) - 10), '')
    from unknown_targets
    join stage.files using (reading_id)
)
select file_id, string_agg(notice, '; ' order by notice) as notice from notices group by file_id
