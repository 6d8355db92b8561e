/*
about = """The quotes behind the stance shares: each counted quote with each target on which it has a stance, from a \
label or else from the text-only model."""

[columns]
party = "The speaker's party on that day, or unknown."
gender = "female, male, other or unknown."
axis = "left, right or unknown."
origin = "The origin of the label: human, imported, rule or model."
predicted_label = "The prediction of a text-only model that was not trained on this quote."
probability = "The model's probability of the label; null unless origin is model."
is_validated = """Whether the label is not a prediction, or its model is validated on this source, language and \
target. Do not compute a share from rows where it is false."""
is_drawn = "Whether the quote is in the audit sample."
*/
select
    quote_id, q.source, q.country, q.language, q.said_on, q.speaker_id, q.speaker_name, q.speaker_type,
    q.party, q.axis, q.gender, target, bill_id, label, origin, predicted_label, probability, is_drawn, is_validated
from quote_targets
join counted_quotes() q using (quote_id)
where label <> 'unrelated'
