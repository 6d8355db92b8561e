/*
about = "Quote shares and seat shares for each topic. Each quote is counted once per dimension and topic."
*/
select
    source, country, scope_value as topic, year, speaker_type, dimension, value,
    quotes, quote_share, compared_share, seat_share
from representation
where scope = 'topic'
order by source, country, topic, year, speaker_type, dimension, quotes desc, value
