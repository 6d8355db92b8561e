/*
about = "One row per debated bill, petition or motion. sitting_bills links stance labels to it."

[columns]
bill_id = "The bill's assembly, year, session and number. The number alone is not unique."
assembly = "The council or parliament."
year = "The year in which the bill was numbered."
title = "The bill's title, if a sitting states one."
is_petition = "Whether it is a petition."
*/
select bill_id, assembly, year, target, min(title) as title, is_petition
from sitting_bills
group by all
