/*
about = """Every party in seats or a roster is in parties, if its country has any. An unknown party counts as a \
separate party without an axis. If it is a spelling of a known party, add it to that party's aliases."""
asset = "parties"
expect = { type = "expect_column_values_to_be_null" }
*/
with referenced_parties as (
    select country, party, 'the seats' as referrer from seats
    union
    select country, party, 'a roster' from memberships where party is not null
)
select
    country || ' ' || party as subject,
    party || ' is in ' || string_agg(referrer, ' and ' order by referrer) || ', but not in parties' as value
from referenced_parties
anti join parties using (country, party)
where country in (select country from parties)
group by country, party
