/*
about = "Every label is in its task's vocabulary."
asset = "labels"
is_blocking = true
id_column = "subject"
expect = { type = "expect_column_values_to_be_null" }
*/
select l.quote_id as subject, l.task || ' ' || l.label as value
from labels l
anti join input.vocabulary v on v.task = l.task and (v.label = l.label or v.label is null)
order by subject
limit 1000
