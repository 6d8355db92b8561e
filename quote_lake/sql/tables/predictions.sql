/*
about = "The prediction of each task's champion for each quote that the task applies to."

[columns]
label = "The predicted label. It is selected with balanced class weights, so that rare labels are recalled."
probability = "The calibrated probability of the predicted label."
probabilities = "The calibrated probability of every label."
model = "The name of the candidate that made the prediction."
model_version = "The version in MLflow's registry, where the model is named after its task and language."
is_validated = """Whether the model was evaluated on real labels of this task, language and target, and for \
relevance, subtopic and stance also of this source. Otherwise its accuracy is unknown."""
is_out_of_fold = """Whether the quote is a training example, and was therefore predicted by a fold model that was not \
trained on it."""
*/
select
    quote_id, task, target, label, probability, map(labels, probabilities) as probabilities,
    model, model_version, is_validated, is_out_of_fold
from model.predictions
semi join stage.quotes using (quote_id)
where alias = 'champion'
