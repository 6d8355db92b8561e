"""Ablation and learning-curve studies of a comparison's best candidate, each logged as its own MLflow run."""

import logging

from quote_lake.models.datasets.schema import clear_columns
from quote_lake.models.evaluation.comparison import CandidateComparison, Trial
from quote_lake.models.evaluation.promotion import compute_win_rate
from quote_lake.models.tracking.runs import log_study
from quote_lake.models.tracking.store import MlflowExperiment, MlflowStore

logger = logging.getLogger(__name__)

ABLATED_COLUMNS = {
    "party": ("party", "axis"),
    "speaker": ("speaker",),
    "party_and_speaker": ("party", "axis", "speaker"),
}
LEARNING_CURVE_PERCENTAGES = (10, 25, 50, 75, 100)


def run_ablation(
    store: MlflowStore, experiment: MlflowExperiment, comparison: CandidateComparison, trials: list[Trial]
) -> None:
    """Measure the macro-F1 that the best speaker-aware candidate loses without the party, the speaker or both."""
    speaker_trials = [trial for trial in trials if trial.classifier.uses_speaker and not trial.classifier.is_baseline]
    if not speaker_trials:
        logger.info(f"  Skipping the ablation: no candidate of {experiment.name} uses the party or speaker.")
        return
    best = max(speaker_trials, key=lambda trial: trial.macro_f1)
    metric_points = [("macro_f1/with_all", best.macro_f1, 0)]
    for name, columns in ABLATED_COLUMNS.items():
        trial = comparison.evaluate_classifier(best.classifier, clear_columns(comparison.rows, columns))
        metric_points.append((f"macro_f1/without_{name}", trial.macro_f1, 0))
        logger.info(
            f"  {best.classifier.name} without {name}: {trial.macro_f1:.3f} against {best.macro_f1:.3f}, "
            f"lower in {compute_win_rate(best, trial):.0%} of resamples"
        )
    log_study(store, experiment, f"ablation of {best.classifier.name}", metric_points)


def run_learning_curve(
    store: MlflowStore, experiment: MlflowExperiment, comparison: CandidateComparison, trials: list[Trial]
) -> None:
    """Measure the best candidate's macro-F1 by training size. The step is the percentage of training groups."""
    best = max(trials, key=lambda trial: trial.macro_f1)
    metric_points = []
    for percent in LEARNING_CURVE_PERCENTAGES:
        trial = comparison.evaluate_classifier(best.classifier, training_share=percent / 100) if percent < 100 else best
        metric_points.append(("macro_f1/by_percent", trial.macro_f1, percent))
        logger.info(f"  {best.classifier.name} on {percent}% of the groups: {trial.macro_f1:.3f}")
    log_study(store, experiment, f"learning curve of {best.classifier.name}", metric_points)
