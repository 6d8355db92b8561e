/*
about = "The seats that each party won at each election to a country's main chamber."

[columns]
chamber = "The chamber, with the same spelling as in memberships."
party = "The party."
seats = "The seats won."
valid_from = "The day of the election."
valid_to = "The day before the next election. For the last one known, the last day of the longest possible term."
*/
with results as (
    select country, chamber, party, seats, elected_on, 0 as arrival_rank from input.seats
    union all
    select country, chamber, party, seats, elected_on, arrival_rank
    from read.seats join stage.arrival_order using (reading_id)
),
-- Use one file per election, the last to arrive, so that no seat is counted twice.
selected_results as (
    select * from results
    qualify rank() over (partition by country, elected_on order by arrival_rank desc) = 1
),
chambers as (
    select country, arg_min(chamber, (arrival_rank, chamber)) as chamber from results group by country
),
elections as (
    select
        country, elected_on,
        coalesce(
            lead(elected_on) over (partition by country order by elected_on),
            (elected_on + to_years(coalesce(year_count, 5)::int))::date
        ) - 1 as valid_to
    from (select distinct country, elected_on from selected_results)
    left join input.term_limits using (country)
)
select
    s.country, c.chamber, coalesce(n.party, s.party) as party, sum(s.seats)::int as seats,
    s.elected_on as valid_from, e.valid_to
from selected_results s
join chambers c using (country)
join elections e using (country, elected_on)
left join stage.party_names n on n.context = s.country and n.key = name_key(s.party)
group by all
