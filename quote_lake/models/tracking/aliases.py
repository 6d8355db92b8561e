"""Move each alias to the winner of a comparison, and record why. In a topical task, each topic has its own winner."""

from dataclasses import dataclass, field

from quote_lake.core.labels import TEXT_ONLY_ALIAS
from quote_lake.models.artifact import IncompatibleModelError, TrainedModel
from quote_lake.models.evaluation.comparison import CandidateComparison, Trial, combine_trials
from quote_lake.models.evaluation.promotion import Selection, select_champion
from quote_lake.models.tracking import registry, runs
from quote_lake.models.tracking.store import MlflowExperiment, MlflowRun, MlflowStore
from quote_lake.schemas.models import ChampionRow


@dataclass(frozen=True)
class ComparisonRecorder:
    """Logs the runs of one comparison, and registers and promotes its winners."""

    store: MlflowStore
    experiment: MlflowExperiment
    comparison: CandidateComparison
    tags: dict[str, str]
    trials: list[Trial] = field(default_factory=list)
    runs_by_name: dict[str, MlflowRun] = field(default_factory=dict)
    combined_runs: dict[tuple[str, ...], MlflowRun] = field(default_factory=dict)
    """The runs of combined winners, by the name of each topic's winner."""
    versions_by_run: dict[str, str] = field(default_factory=dict)

    def add_trial(self, trial: Trial) -> None:
        self.trials.append(trial)
        self.runs_by_name[trial.classifier.name] = self._log_trial(trial)

    def promote_winners(self, requested_names: tuple[str, ...]) -> None:
        """Register each alias's winner, refitted on all examples, and move the alias unless a user has pinned it.

        The candidates in `requested_names` are registered too, so that a user can pin one that did not win.
        """
        corpus = self.comparison.corpus
        current_champions = registry.get_champions(self.store, corpus.task.name, corpus.language)
        for trial in self.trials:
            if trial.classifier.name in requested_names:
                self._register_trial(trial, self.runs_by_name[trial.classifier.name])
        for alias in corpus.task.aliases:
            self._promote_winner(alias, current_champions.get(alias))

    def _promote_winner(self, alias: str, champion: ChampionRow | None) -> None:
        store, corpus = self.store, self.comparison.corpus
        model_name = store.format_model_name(corpus.task.name, corpus.language)
        pinned_version = champion.model_version if champion and champion.is_pinned else None
        selections = self._select_by_topic(alias, None if pinned_version else champion)
        winner = combine_trials([selection.winner for selection in selections.values()])
        reason = " ".join(f"{topic}: {s.reason}" if topic else s.reason for topic, s in selections.items())
        if champion and winner.stored_heads.keys() == winner.calibrations.keys():
            run_id, version = champion.mlflow_run_id, champion.model_version
        else:
            run = self.runs_by_name.get(winner.classifier.name) or self._get_combined_run(winner)
            run_id, version = run.info.run_id, self._register_trial(winner, run)
            if pinned_version:
                reason = f"Not promoted, because version {pinned_version} is pinned. {reason}"
            else:
                registry.promote_version(store, model_name, alias, version)
        registry.record_reason(store, model_name, version, run_id, alias, reason)
        for topic, selection in selections.items():
            for name, win_rate in selection.win_rates.items():
                metric_name = runs.format_metric_name(f"win_rate_{alias}/{topic}".rstrip("/"))
                store.client.log_metric(self.runs_by_name[name].info.run_id, metric_name, win_rate)

    def _select_by_topic(self, alias: str, champion: ChampionRow | None) -> dict[str, Selection]:
        """Return the selection on each topic's examples, or on all examples under "" if the task is not topical."""
        comparison, stored_model = self.comparison, self._load_champion(champion)
        selections = {}
        for rows in comparison.partition_rows(comparison.rows):
            scopes = rows["scope"].unique().to_list()
            trials = {
                trial.classifier.name: trial.select_scopes(scopes)
                for trial in self.trials
                if alias != TEXT_ONLY_ALIAS or not trial.classifier.uses_speaker
            }
            topic = scopes[0] if comparison.corpus.task.is_topical else ""
            if not comparison.testable_keys and (default := trials.get(comparison.corpus.task.default_candidate or "")):
                reason = f"{default.classifier.name} is the default until there are enough labels to compare on."
                selections[topic] = Selection(default, reason, {})
                continue
            champion_trial = None
            if stored_model and set(scopes) & set(stored_model.head_scopes):
                champion_trial = trials.get(
                    stored_model.classifier.get_scope_classifier(scopes[0]).name
                ) or comparison.evaluate_stored_model(stored_model, rows)
            confidence = comparison.corpus.features.settings.confidence
            selections[topic] = select_champion(
                list(filter(self._can_be_champion, trials.values())),
                champion_trial if champion_trial and self._can_be_champion(champion_trial) else None,
                confidence,
            )
        return selections

    def _can_be_champion(self, trial: Trial) -> bool:
        return trial.classifier.can_be_champion(self.comparison.corpus, trial.scored_rows)

    def _load_champion(self, champion: ChampionRow | None) -> TrainedModel | None:
        if champion is None:
            return None
        try:
            return TrainedModel.load(registry.fetch_model_file(self.store, champion.mlflow_run_id))
        except IncompatibleModelError:
            return None

    def _get_combined_run(self, trial: Trial) -> MlflowRun:
        names = tuple(trial.classifier.get_scope_classifier(scope).name for scope in trial.calibrations)
        if names not in self.combined_runs:
            self.combined_runs[names] = self._log_trial(trial)
        return self.combined_runs[names]

    def _log_trial(self, trial: Trial) -> MlflowRun:
        return runs.log_trial(self.store, self.experiment, self.comparison, trial, self.tags)

    def _register_trial(self, trial: Trial, run: MlflowRun) -> str:
        if run.info.run_id not in self.versions_by_run:
            model = self.comparison.fit_final_model(trial)
            self.versions_by_run[run.info.run_id] = registry.register_model(self.store, run, model)
        return self.versions_by_run[run.info.run_id]
