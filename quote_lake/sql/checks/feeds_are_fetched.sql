/*
about = "No feed was down, slow, empty or malformed. The next run fetches what a feed has missed."
asset = "feeds"
expect = { type = "expect_column_values_to_be_null" }
*/
select feed as subject, problem as value from feeds where problem is not null
