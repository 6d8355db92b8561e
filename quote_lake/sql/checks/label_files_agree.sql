/*
about = "No two label files give a quote different labels. On a conflict, the file that arrived later wins."
asset = "labels"
id_column = "subject"
expect = { type = "expect_column_values_to_be_null" }
*/
select distinct
    quote_id as subject,
    format('{} ({}) overrides {} ({})', latest_path, latest_label, path, label) as value
from stage.imported_labels
where is_overridden
order by subject, value
limit 1000
