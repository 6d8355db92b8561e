/*
about = "Every file, document, quote and speaker has a unique, non-null id."
asset = "quotes"
is_blocking = true
expect = { type = "expect_column_values_to_be_between", max_value = 1 }
*/
with ids as (
    select 'file' as kind, file_id as id from files
    union all select 'document', document_id from documents
    union all select 'quote', quote_id from quotes
    union all select 'speaker', speaker_id from speakers
)
select kind || ' ' || coalesce(id, 'without an id') as subject, count(*) + (id is null)::int as value
from ids
group by kind, id
order by value desc, subject
limit 1000
