/*
about = """Speakers with a labelled quote that opposes their party's line. The line needs intervals that separate for \
from against, or four labelled quotes of the other members, of which two thirds agree. Predicted dissent is in \
stances_to_verify."""

[columns]
party_line = "for or against."
party_share = """The party line's share of the quotes for or against: the party's corrected share, or else that of the \
other members' labels."""
quotes = "The number of the speaker's labelled quotes for or against."
dissent_share = "The share of those quotes that oppose the party line."
labelled = "The number of those quotes that oppose the party line."
predicted = "The number of further opposing quotes, which are only predicted and are not counted."
quote_ids = "Up to five labelled opposing quotes."
text = "The text of the first of quote_ids."
*/
with dissent as (
    select
        source, country, target, bill_id, party, speaker_id, speaker_name, party_line, party_share,
        count(*) filter (is_labelled) as quotes,
        avg((label <> party_line)::int) filter (is_labelled) as dissent_share,
        count(*) filter (is_labelled and label <> party_line) as labelled,
        count(*) filter (not is_labelled and label <> party_line) as predicted,
        min(quote_id, 5) filter (is_labelled and label <> party_line) as quote_ids
    from compare_with_party_lines()
    group by all
    having labelled > 0
)
select d.*, q.text
from dissent d
join quotes q on q.quote_id = d.quote_ids[1]
order by d.source, d.country, d.target, d.bill_id, dissent_share desc, d.speaker_name, d.speaker_id, d.party
