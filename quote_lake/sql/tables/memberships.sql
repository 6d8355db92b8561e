/*
about = "Each speaker's party, chamber and office by period, according to the rosters."

[columns]
party = "The speaker's party."
chamber = "The chamber or council of which the speaker was a member."
role = "The speaker's office."
employer = "The organisation in which the office was held."
valid_from = "The first day; null if open."
valid_to = "The last day; null if open."
is_bundled = "Whether the row is from the bundled rosters, of which only quoted or listed people are included."
*/
select distinct speaker_id, country, party, chamber, role, employer, valid_from, valid_to, is_bundled
from stage.speaker_roster r
anti join stage.party_conflicts c
    on c.is_replaced and (c.speaker_id, c.party) = (r.speaker_id, r.party)
    and (c.path, c.valid_from, c.valid_to) is not distinct from (r.path, r.valid_from, r.valid_to)
where coalesce(party, chamber, role, employer) is not null
