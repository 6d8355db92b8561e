/*
about = "The quote, document or speaker of every user decision exists. See lost_decisions."
asset = "lost_decisions"
id_column = "subject"
expect = { type = "expect_column_values_to_be_null" }
*/
select subject_id as subject, kind || ' by ' || author as value from lost_decisions order by subject, value limit 1000
