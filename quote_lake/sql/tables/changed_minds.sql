/*
about = """Speakers whose stance on a target changed from for to against, or the reverse, by labels alone. Each side \
of the change has two labelled quotes, of which at least 80% agree. Predicted changes are in stances_to_verify."""

[columns]
label_before = "The earlier stance: for or against."
label_after = "The later stance: for or against."
last_before = "The last date of the earlier stance."
first_after = "The first date of the later stance."
quotes_before = "The number of labelled quotes for or against, up to last_before."
quotes_after = "The number of labelled quotes for or against, from first_after."
labelled = "The sum of quotes_before and quotes_after."
predicted = "The number of the speaker's other quotes on the target, which are only predicted and are not counted."
quote_id_before = "The last quote with the earlier stance."
quote_id_after = "The first quote with the later stance."
text_before = "The text of quote_id_before."
text_after = "The text of quote_id_after."
*/
with changes as (
    select
        source, country, target, bill_id, speaker_id, speaker_name,
        label_before, if(label_before = 'for', 'against', 'for') as label_after, last_before, first_after,
        quotes_before, quotes_after, quotes_before + quotes_after as labelled,
        max_by(quote_id, (said_on, quote_id)) filter (label = label_before) as quote_id_before,
        min_by(quote_id, (said_on, quote_id)) filter (label <> label_before) as quote_id_after
    from find_stance_changes(false)
    group by all
)
select
    c.* exclude (quote_id_before, quote_id_after),
    (
        select count(*) from stances s
        where origin = 'model' and (s.source, s.target, s.speaker_id) = (c.source, c.target, c.speaker_id)
    ) as predicted,
    quote_id_before, quote_id_after, earlier.text as text_before, later.text as text_after
from changes c
join quotes earlier on earlier.quote_id = quote_id_before
join quotes later on later.quote_id = quote_id_after
