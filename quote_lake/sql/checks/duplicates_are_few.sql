/*
about = """No source's share of duplicate quotes exceeds checks.max_duplicate_share. A high share suggests files that \
were ingested twice."""
asset = "quotes"
expect = { type = "expect_column_values_to_be_between", max_value = "$max_duplicate_share" }
*/
select source as subject, count(duplicate_of) / count(*) as value from quotes group by source
