/*
about = "No news or label file quote of twelve or more words is attributed to two speakers."
asset = "quotes"
id_column = "subject"
expect = { type = "expect_column_values_to_be_null" }
*/
with attributed_quotes as (
    select wording, quote_id, speaker_id
    from quotes join read.quote_signatures using (document_id, quote_id)
    where source in ('news', 'labels') and word_count >= 12 and speaker_id is not null
),
conflicting_texts as (
    select wording from attributed_quotes group by wording having min(speaker_id) <> max(speaker_id)
)
select min(quote_id) as subject, string_agg(distinct name, ' and ' order by name) as value
from attributed_quotes
semi join conflicting_texts using (wording)
join speakers using (speaker_id)
group by wording
order by subject
limit 1000
