/*
about = """The tone of news quotes by role type. The shares are uncorrected. Each quote is counted once for polarity \
and once for its dominant emotion."""

[columns]
role_type = "The type of the speaker's role, or unknown."
task = "polarity or emotion."
label = "The polarity or the emotion."
share = "The label's share of the group's quotes."
*/
select * rename (value as role_type) from tone_shares('role_type')
order by source, country, role_type, task, quotes desc, label
