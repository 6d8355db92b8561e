/*
about = """A speaker's party on each date of the minutes, inferred from their own statements within 365 days. Members \
of some parties state their party far more often than others, and ministers have no stated party."""
*/
with turns as (
    select speaker_id, said_on, party
    from stage.mentions join stage.identities using (mention_id)
    where source = 'minutes' and said_on is not null
),
statements as (
    select speaker_id, said_on, min(party) as party from turns group by all having min(party) = max(party)
)
select
    d.speaker_id, d.said_on,
    -- Between two conflicting statements the date of the change is unknown, so the party is null.
    if(coalesce(earlier.party = later.party, true), coalesce(earlier.party, later.party), null) as party
from (select distinct speaker_id, said_on from turns) d
asof left join statements earlier on earlier.speaker_id = d.speaker_id and earlier.said_on <= d.said_on
asof left join statements later on later.speaker_id = d.speaker_id and later.said_on >= d.said_on
where least(d.said_on - earlier.said_on, later.said_on - d.said_on) <= 365
