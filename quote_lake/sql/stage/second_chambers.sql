/*
about = """The parse results that contain seats of a chamber other than their country's main chamber (the bundled one, \
or else the largest). They are rejected, because their elections would replace those of the main chamber."""
*/
with elections as (
    select
        reading_id, country, chamber, sum(seats) as seat_count,
        reading_id in (select arg_max(reading_id, sequence) from input.arrivals group by path) as is_current
    from read.seats
    semi join input.arrivals using (reading_id)
    group by reading_id, country, chamber, elected_on
    union all
    select distinct null, country, chamber, 0, true from input.seats
),
main as (
    select country, arg_min(chamber, (reading_id is not null, not is_current, -seat_count, chamber)) as chamber
    from elections
    group by country
)
select
    reading_id,
    min(format(
        'seats in {} are of a second chamber: the lake compares {} with {} alone. '
            || 'Remove those rows, or call the chamber {} if they are its own',
        r.chamber, country, main.chamber, main.chamber
    )) as message
from elections r
join main using (country)
where not is_same_chamber(r.chamber, main.chamber)
group by reading_id
