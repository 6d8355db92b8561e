/*
about = """The language model's answers to the current prompts. They are not labels: they reach the statistics only as \
the predictions of a candidate that people's labels have validated."""

[columns]
label = "The model's answer. A stance may be unrelated, which gives the quote no stance on the target."
evidence = "The words of the quote that the model cited. Null if it cited none, or words that are not in the quote."
model = "The language model."
prompt_version = "A hash of the prompt, which changes with the target's definition and guidelines."
input_tokens = "The request's tokens, as the server counted them. Null for a duplicate, which shares an answer."
output_tokens = "The answer's tokens, as the server counted them. Null for a duplicate."
latency_seconds = "The time that the request took, including retries. Null for a duplicate or an imported answer."
*/
select distinct on (quote_id, task, target)
    quote_id, task, target, label, if(contains(q.text, evidence), evidence, null) as evidence, model, prompt_version,
    if(quote_id = asked_quote_id, input_tokens, null) as input_tokens,
    if(quote_id = asked_quote_id, output_tokens, null) as output_tokens,
    if(quote_id = asked_quote_id, latency_seconds, null) as latency_seconds
from stage.annotations
join quotes q using (quote_id)
where is_current
order by quote_id, task, target, response_id desc
