/*
about = "Every party that a source states matches the roster for that date. On a conflict, the stated party is used."
asset = "quotes"
id_column = "subject"
expect = { type = "expect_column_values_to_be_null" }
*/
select
    list_min(quote_ids) as subject,
    m.name || ' is ' || a.party || ' here, and ' || array_to_string(list_sort(contradicted_parties), ' or ')
        || ' in the roster' as value
from stage.attributions a
join stage.mentions m using (mention_id)
where contradicted_parties is not null
order by subject
limit 1000
