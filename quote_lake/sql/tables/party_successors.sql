/*
about = """The name under which a merged or renamed party holds its seats in each period. The representativity views \
count the party's quotes and seats under that name."""

[columns]
party = "The party as a quote or an election result names it."
successor = "The party that it counts as."
valid_from = "The first day; null if open."
valid_to = "The last day; null if open."
*/
with recursive entries as (
    select country, party, successor, succeeded_on, 0 as arrival_rank from input.parties
    union all
    select country, party, successor, succeeded_on, arrival_rank
    from read.parties join stage.arrival_order using (reading_id)
),
successions as (
    select e.country, coalesce(p.party, e.party) as party, coalesce(s.party, e.successor) as successor, succeeded_on
    from entries e
    left join stage.party_names p on p.context = e.country and p.key = name_key(e.party)
    left join stage.party_names s on s.context = e.country and s.key = name_key(e.successor)
    where e.successor is not null
    qualify row_number() over (partition by e.country, coalesce(p.party, e.party) order by arrival_rank desc, e) = 1
),
chains as (
    from successions
    union all
    select country, c.party, s.successor, s.succeeded_on
    from chains c join successions s using (country)
    where s.party = c.successor and s.succeeded_on > c.succeeded_on
),
-- A new name is in use before it takes effect.
new_names as (
    select country, successor as party, min(party) as successor, min(succeeded_on) - 1 as valid_to
    from successions r
    where not exists (from seats s where s.country = r.country and s.party = r.successor and s.valid_from < succeeded_on)
    group by country, r.successor
    having count(*) = 1
)
select
    country, party, successor, succeeded_on as valid_from,
    lead(succeeded_on) over (partition by country, party order by succeeded_on) - 1 as valid_to
from chains
union all by name
from new_names
