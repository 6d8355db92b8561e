/*
about = """No table has lost more than checks.max_drop of its rows since the last snapshot. `run --accept-drop` \
publishes an intended loss."""
asset = "quotes"
is_blocking = true
expect = { type = "expect_column_values_to_be_between", max_value = "$max_drop" }
*/
with current_counts as (
    select 'files' as table_name, count(*) as current_count from files
    union all select 'documents', count(*) from documents
    union all select 'quotes', count(*) from quotes
    union all select 'labels', count(*) from labels
)
select table_name as subject, greatest(0, 1 - current_count / nullif(row_count, 0)) as value
from current_counts
left join input.published_counts using (table_name)
