/*
about = """The composition of each country's main chamber by party, axis and gender, for each period without changes. \
Gender rows come from the inbox's rosters while their members with a gender are within 10% of the number of seats, and \
otherwise from gender_seats."""

[columns]
valid_from = "The first day."
valid_to = "The last day; null if open."
seat_share = "The value's share of the seats whose party, axis or gender is known."
*/
with members as (
    select m.speaker_id, m.country, s.gender, m.valid_from, m.valid_to
    from memberships m
    join speakers s on s.speaker_id = m.speaker_id
    where s.gender is not null and m.is_bundled is not true
        and (m.country, m.chamber) in (select country, chamber from seats)
),
change_dates as (
    select country, unnest([valid_from, valid_to + 1]) as day from seats
    union
    select country, unnest([valid_from, valid_to + 1]) from members
    union
    select country, valid_from from party_successors
),
periods as (
    select country, day, lead(day) over (partition by country order by day) - 1 as last_day
    from change_dates
    where day is not null
),
party_seats as (
    select periods.*, coalesce(n.successor, s.party) as party, p.axis, s.seats
    from periods
    join seats s on s.country = periods.country and is_within(day, s.valid_from, s.valid_to)
    left join party_successors n
        on n.country = s.country and n.party = s.party and is_within(day, n.valid_from, n.valid_to)
    left join parties p on p.country = s.country and p.party = coalesce(n.successor, s.party)
),
roster_genders as (
    select periods.*, m.gender, count(distinct m.speaker_id) as seats
    from periods
    join members m on m.country = periods.country and is_within(day, m.valid_from, m.valid_to)
    group by all
),
chamber_sizes as (
    select country, day, sum(seats) as seat_count from party_seats group by all
),
-- Exclude rosters that list only a few members, or all historical members without dates.
complete_roster_genders as (
    select country, day, last_day, gender, seats
    from roster_genders
    join chamber_sizes using (country, day)
    qualify sum(seats) over (partition by country, day) / seat_count between 0.9 and 1.1
),
counts as (
    select country, day, last_day, 'party' as dimension, party as value, sum(seats) as seats
    from party_seats group by all
    union all
    select country, day, last_day, 'axis', axis, sum(seats) from party_seats where axis is not null group by all
    union all
    select country, day, last_day, 'gender', gender, seats from complete_roster_genders
    union all
    select p.country, day, last_day, 'gender', gender, seats
    from (from periods anti join complete_roster_genders using (country, day)) p
    join gender_seats g on g.country = p.country and is_within(day, g.valid_from, g.valid_to)
)
select
    country, day as valid_from, last_day as valid_to, dimension, value,
    seats / sum(seats) over (partition by country, day, dimension) as seat_share
from counts
