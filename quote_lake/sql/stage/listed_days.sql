/*
about = """Each speaker's party and office according to the rosters, for each date on which they are quoted. Where \
periods overlap, the party comes from the inbox, then a dated row, then the later file, then the latest start date; a \
tie yields null. An undated quote gets a bundled party if the rosters know no other."""
*/
with roster_rows as (
    select
        *,
        coalesce(valid_from, date '0001-01-01') as start_date,
        dense_rank() over (order by not is_bundled, coalesce(valid_from, valid_to) is not null, arrival_rank)
            as file_precedence,
        is_bundled and party is not null and min(party) over same_speaker = max(party) over same_speaker as is_only_party
    from stage.speaker_roster
    window same_speaker as (partition by speaker_id)
)
select
    d.speaker_id, d.said_on,
    arg_max(party, (file_precedence, start_date, party)) as last_party,
    if(last_party = arg_min(party, (-file_precedence, date '9999-12-31' - start_date, party)), last_party, null) as party,
    list(distinct party) filter (party is not null and not is_bundled) as parties,
    arg_max(
        {'role': role, 'employer': employer},
        (role is not null, not is_bundled, start_date, arrival_rank, employer is not null, role, employer)
    ) filter (coalesce(role, employer) is not null) as office,
    bool_or(is_bundled or chamber is not null) as is_in_office
from (select distinct speaker_id, said_on from stage.mentions join stage.identities using (mention_id)) d
join roster_rows r on r.speaker_id = d.speaker_id
    and (is_within(d.said_on, r.valid_from, r.valid_to) or d.said_on is null and is_only_party)
group by d.speaker_id, d.said_on
