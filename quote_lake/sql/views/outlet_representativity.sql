/*
about = "Quote shares and seat shares for each news outlet. Each quote is counted once per dimension."
*/
select
    source, country, scope_value as outlet, year, speaker_type, dimension, value,
    quotes, quote_share, compared_share, seat_share
from representation
where scope = 'outlet'
order by source, country, outlet, year, speaker_type, dimension, quotes desc, value
