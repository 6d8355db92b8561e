/*
about = """The quote share and seat share of each gender, separately for politicians and others. Each quote is counted \
once."""

[columns]
gender = "female, male, other or unknown. Never inferred from a first name."
*/
select source, country, year, speaker_type, value as gender, quotes, quote_share, compared_share, seat_share
from representation
where scope = 'all' and dimension = 'gender'
order by source, country, year, speaker_type, quotes desc, gender
