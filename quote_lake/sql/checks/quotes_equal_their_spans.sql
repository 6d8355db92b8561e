/*
about = "Every quote's text is non-empty and equals its span of the document's text."
asset = "quotes"
is_blocking = true
expect = { type = "expect_column_values_to_be_in_set", value_set = [false] }
*/
select
    q.quote_id as subject,
    q.text = '' or q.text is distinct from substring(d.text, q.char_start + 1, q.char_end - q.char_start) as value
from quotes q
join documents d using (document_id)
order by value desc, subject
limit 1000
