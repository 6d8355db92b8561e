/*
about = "The out-of-fold confusion matrix of each row of model_scores."

[columns]
model = "The candidate's name."
mlflow_run_id = "The MLflow run, as in model_scores."
label = "The true label."
predicted = "The predicted label."
*/
select s.task, s.language, s.model, mlflow_run_id, c.label, c.predicted, c.quotes
from model.confusions c
join model.scores s using (mlflow_run_id)
