/*
about = """The stance rows of predictions, joined with the text-only champion's predictions. Use the text-only columns \
to compare parties, because the other model may use the party as a feature."""

[columns]
label = "The champion's label."
probability = "The calibrated probability of the champion's label."
probabilities = "The calibrated probability of every label."
model = "The name of the candidate that made the prediction."
model_version = "The champion's version in MLflow's registry."
is_validated = "Whether both models outperformed guessing on real labels of this source, language and target."
is_out_of_fold = """Whether the quote is a training example, and was therefore predicted by a fold model that was not \
trained on it."""
text_only_label = "The label predicted from the text alone."
text_only_probability = "The calibrated probability of text_only_label."
text_only_probabilities = "The text-only model's calibrated probability of every label."
text_only_model = "The name of the candidate that predicted text_only_label."
text_only_model_version = "The text-only champion's version in MLflow's registry."
*/
select
    p.* replace (p.is_validated and coalesce(t.is_validated, false) as is_validated),
    t.label as text_only_label, t.probability as text_only_probability,
    map(t.labels, t.probabilities) as text_only_probabilities,
    t.model as text_only_model, t.model_version as text_only_model_version
from predictions p
left join (from model.predictions where task = 'stance' and alias = 'text_only') t
    on t.quote_id = p.quote_id and t.target is not distinct from p.target
where p.task = 'stance'
