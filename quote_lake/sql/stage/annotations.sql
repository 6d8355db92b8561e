/*
about = """The annotator's latest answer for each quote, prompt version and model. A quote and its duplicates share \
their answers, so that the same words are paid for once."""
*/
with families as (select quote_id, coalesce(duplicate_of, quote_id) as original_id from quotes)
select distinct on (member.quote_id, prompt_version, model)
    a.* replace (member.quote_id as quote_id), a.quote_id as asked_quote_id
from model.annotations a
join families asked using (quote_id)
join families member using (original_id)
order by member.quote_id, prompt_version, model, response_id desc
