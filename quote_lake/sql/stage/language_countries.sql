/*
about = "The country of each language in which only one country's parties are named."
*/
select language, min(country) as country from parties group by language having min(country) = max(country)
