/*
about = """The documents that are excluded from statistics: those marked off topic, and those of an excluded outlet or \
file."""
*/
with patterns as (
    select name, replace(regexp_replace(lower(trim(pattern)), '[%_\\]', '\\\0', 'g'), '*', '%') as pattern
    from (select name, unnest(value::json::text[]) as pattern from input.settings where section = 'corpus')
),
excluded_documents as (
    select document_id
    from stage.documents d
    left join read.articles a using (reading_id, document_id)
    join patterns p on lower(if(p.name = 'exclude_outlets', a.outlet, d.path)) like p.pattern escape '\'
),
off_topic_documents as (
    select subject_id as document_id from stage.decisions where kind = 'off_topic' and value = 'true'
)
select
    document_id,
    document_id in (from off_topic_documents) as is_off_topic,
    document_id in (from excluded_documents) as is_excluded
from stage.documents
where is_off_topic or is_excluded
