/*
about = "Every referenced file, document, quote and speaker id exists."
asset = "quotes"
is_blocking = true
id_column = "subject"
expect = { type = "expect_column_values_to_be_null" }
*/
with dangling_references as (
    select 'document ' || document_id as subject, 'no file' as value from documents anti join files using (file_id)
    union all
    select 'quote ' || quote_id, 'no document' from quotes anti join documents using (document_id)
    union all
    select 'quote ' || quote_id, 'no speaker' from quotes anti join speakers using (speaker_id)
    where speaker_id is not null
    union all
    select 'quote ' || q.quote_id, 'no first quote'
    from quotes q anti join quotes original on original.quote_id = q.duplicate_of
    where q.duplicate_of is not null
    union all
    select 'label on ' || quote_id, 'no quote' from labels anti join quotes using (quote_id)
)
select * from dangling_references order by subject limit 1000
