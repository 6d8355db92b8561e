/*
about = "The quote share and seat share of the left and the right. Each quote is counted once."

[columns]
axis = "left, right or unknown."
*/
select source, country, year, speaker_type, value as axis, quotes, quote_share, compared_share, seat_share
from representation
where scope = 'all' and dimension = 'axis'
order by source, country, year, speaker_type, quotes desc, axis
