/*
about = """The members of each gender who were elected to a country's main chamber, from the bundled counts. \
chamber_make_up prefers a complete roster in the inbox."""

[columns]
gender = "female, male or other."
seats = "The members elected, including those whom seats leaves out, such as Greenland's."
valid_from = "The day of the election."
valid_to = "The last day of the term."
*/
select country, gender, seats, elected_on as valid_from, valid_to
from input.gender_seats unpivot (seats for gender in (female, male, other))
join (select distinct country, valid_from as elected_on, valid_to from seats) using (country, elected_on)
where seats > 0
