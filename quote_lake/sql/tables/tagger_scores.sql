/*
about = "The scores of the rules and the trained tagger for roles, employers and media, on held-out articles."

[columns]
model = "rules or transformer."
f1 = "The exact-match span F1 over all three span types."
role_f1 = "The F1 for roles; null if there were none."
employer_f1 = "The F1 for employers."
medium_f1 = "The F1 for media."
examples = "The number of evaluated attributions."
corrections = "The number of spans in them that users marked."
is_validated = """Whether there were enough user-marked spans for evaluation. Otherwise the score measures agreement \
with the rules."""
is_champion = "Whether this model is in use."
mlflow_run_id = "The MLflow run."
*/
from model.tagger_scores
