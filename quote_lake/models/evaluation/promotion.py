"""Select the candidate that gets an alias, and state why."""

from dataclasses import dataclass

import numpy as np

from quote_lake.models.evaluation.comparison import Trial


@dataclass(frozen=True)
class Selection:
    winner: Trial
    reason: str
    win_rates: dict[str, float]
    """By candidate, the paired win rate against the previous champion, or against the winner if there was none."""


def select_champion(trials: list[Trial], current_champion: Trial | None, confidence: float) -> Selection:
    winner = select_winner(trials, current_champion, confidence)
    reference = current_champion or winner
    win_rates = {
        trial.classifier.name: compute_win_rate(trial, reference)
        for trial in trials
        if trial.classifier.name != reference.classifier.name
    }
    name = winner.classifier.name
    score = f"{name} (macro-F1 {winner.macro_f1:.3f} on {len(winner.scored_rows):,} examples)"
    if current_champion is None:
        reason = f"{score} has the best score of {len(trials)} candidates, and there was no champion."
    elif winner is current_champion:
        reason = (
            f"{score} stays: no challenger beat it and every baseline in {confidence:.0%} of paired resamples. "
            f"The best beat it in {max(win_rates.values(), default=0):.0%}."
        )
    else:
        reason = (
            f"{score} beat the champion {reference.classifier.name} ({reference.macro_f1:.3f}) in "
            f"{win_rates[name]:.0%} of paired resamples, where {confidence:.0%} is required."
        )
    return Selection(winner, reason, win_rates)


def select_winner(trials: list[Trial], current_champion: Trial | None, confidence: float) -> Trial:
    """Return the best of `trials` that outperforms `current_champion` and the baselines, else `current_champion`.

    A challenger's paired win rate must reach `confidence`. Without a champion, return the trial with the best macro-F1.
    A new champion is challenged in turn, so that a second comparison on the same examples changes nothing.
    """
    ranked = sorted(trials, key=lambda trial: -trial.macro_f1)
    if current_champion is None:
        return ranked[0]
    baselines = [trial for trial in trials if trial.classifier.is_baseline]
    for challenger in ranked:
        references = [current_champion] if challenger.classifier.is_baseline else [current_champion, *baselines]
        if all(compute_win_rate(challenger, reference) >= confidence for reference in references):
            return select_winner([trial for trial in trials if trial is not current_champion], challenger, confidence)
    return current_champion


def compute_win_rate(challenger: Trial, reference: Trial) -> float:
    """Return the share of paired bootstrap samples in which `challenger` has a higher macro-F1 than `reference`."""
    return float(np.mean(challenger.bootstrap_macro_f1 > reference.bootstrap_macro_f1))
