/*
about = """The latest model comparison for each task and language, cross-validated on grouped folds, with the \
champions marked."""

[columns]
language = "The language, as an ISO 639-1 code; mul for a multilingual model."
model = "The candidate's name."
macro_f1 = "The out-of-fold F1, averaged over the labels."
macro_f1_low = "The lower bound of the 95% interval of macro_f1, bootstrapped over groups."
macro_f1_high = "The upper bound of that interval."
accuracy = "The out-of-fold accuracy, which equals micro F1."
examples = "The number of evaluated examples."
is_baseline = "Whether the candidate is a baseline that challengers must outperform."
is_text_only = "Whether the candidate's only input is the quote's text."
is_validated = """Whether it was evaluated on real labels and outperformed guessing. Otherwise the score may only \
measure agreement with rules or bundled examples."""
is_champion = "Whether it makes the predictions."
is_text_only_champion = "Whether it makes the text-only stance predictions."
is_pinned = "Whether a user pinned it in MLflow, so that training does not replace it."
model_version = "A champion's version in MLflow's registry."
mlflow_run_id = "The MLflow run."
*/
select
    s.*,
    count(*) filter (c.alias = 'champion') > 0 as is_champion,
    count(*) filter (c.alias = 'text_only') > 0 as is_text_only_champion,
    count(*) filter (c.is_pinned) > 0 as is_pinned,
    max(c.model_version) as model_version
from model.scores s
left join model.champions c using (mlflow_run_id)
group by all
