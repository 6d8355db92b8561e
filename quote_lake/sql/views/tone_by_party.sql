/*
about = """The tone of news quotes by party. The shares are uncorrected. Each quote is counted once for polarity and \
once for its dominant emotion."""

[columns]
party = "The speaker's party on that day, or unknown."
task = "polarity or emotion."
label = "The polarity or the emotion."
share = "The label's share of the group's quotes."
*/
select * rename (value as party) from tone_shares('party')
order by source, country, party, task, quotes desc, label
