/*
about = "The quote share and seat share of each party. Each quote is counted once."

[columns]
party = "The speaker's party on that day, or unknown."
*/
select source, country, year, speaker_type, value as party, quotes, quote_share, compared_share, seat_share
from representation
where scope = 'all' and dimension = 'party'
order by source, country, year, speaker_type, quotes desc, party
