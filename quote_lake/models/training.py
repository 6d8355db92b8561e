"""Train a task: load the examples, cross-validate the candidates, log their runs and promote the champions."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

import polars as pl

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.labels import MULTILINGUAL
from quote_lake.core.sql_literals import format_sql_list
from quote_lake.models.classifiers.base import Classifier
from quote_lake.models.context import ModelContext, hash_model_code
from quote_lake.models.datasets import queries
from quote_lake.models.datasets.annotations import ANNOTATIONS_RELATION, load_annotations
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.datasets.schema import conform_to_schema
from quote_lake.models.encoders import hub
from quote_lake.models.encoders.encoder import find_encoder_id
from quote_lake.models.evaluation.comparison import CandidateComparison, Trial
from quote_lake.models.evaluation.search import TunedClassifier
from quote_lake.models.registry import TASKS, find_task, get_candidates, get_nightly_candidates
from quote_lake.models.tasks.base import Task
from quote_lake.models.tracking import champions, registry
from quote_lake.models.tracking.aliases import ComparisonRecorder
from quote_lake.models.tracking.store import MlflowExperiment, MlflowStore

logger = logging.getLogger(__name__)

MIN_EXAMPLES = 10
"""A scope gets a head only if it has this many examples and at least two labels."""


@dataclass(frozen=True)
class TrainingRequest:
    """The options of `quote-lake train`. The defaults are those of the nightly run."""

    force: bool = False
    all_candidates: bool = False
    candidate_names: tuple[str, ...] = ()
    search_trials: int = 0
    """The number of hyperparameter search trials for each candidate except the baselines."""
    studies: tuple[Callable[[MlflowStore, MlflowExperiment, CandidateComparison, list[Trial]], None], ...] = ()

    def select_candidates(self, task: Task) -> list[Classifier]:
        if self.candidate_names:
            candidates = [
                candidate
                for name, candidate in get_candidates(task).items()
                if candidate.is_baseline or name in self.candidate_names
            ]
        else:
            candidates = list(get_candidates(task).values()) if self.all_candidates else get_nightly_candidates(task)
        searchable = [
            candidate
            for candidate in candidates
            if self.search_trials and candidate.search_space and not candidate.is_baseline
        ]
        return candidates + [TunedClassifier.from_classifier(candidate, self.search_trials) for candidate in searchable]


def get_training_inputs(name: str) -> list[str]:
    return sorted(
        {
            *queries.INPUT_RELATIONS,
            ANNOTATIONS_RELATION,
            *(relation for task in TASKS[name] for relation in task.input_relations),
        }
    )


def train_task(context: ModelContext, name: str, request: TrainingRequest) -> list[str]:
    """Compare the candidates of task `name` in each language whose examples have changed. Return those languages."""
    step, fingerprint = f"train {name}", context.compute_fingerprint(get_training_inputs(name))
    if (
        not request.force
        and context.is_step_current(step, fingerprint)
        and champions.is_champion_table_current(context)
    ):
        return []
    trained_languages: list[str] = []
    problems: list[str] = []
    for task in TASKS[name]:
        for language in _list_languages(context, task):
            try:
                with context.store.translate_server_errors():
                    corpus = TrainingCorpus(context.warehouse, context.create_feature_provider(), task, language)
                    if _train_language(context, corpus, request, problems):
                        trained_languages.append(language)
            except ModelUnavailableError as error:
                problems.append(str(error))
    fingerprint = context.compute_fingerprint(get_training_inputs(name))  # The encoder may have been downloaded.
    context.record_step(step, None if request.candidate_names else fingerprint, problems)
    return trained_languages


def load_training_examples(corpus: TrainingCorpus[Task]) -> pl.DataFrame:
    rows = conform_to_schema(corpus.task.load_examples(corpus)).drop_nulls(["text", "label"])
    rows = rows.unique(["quote_id", "target"], keep="first", maintain_order=True).sort("quote_id", "target")
    rows = rows.filter(pl.len().over("scope") >= MIN_EXAMPLES, pl.col("label").n_unique().over("scope") > 1)
    rows = rows.with_columns(pl.col("language").fill_null(corpus.language))
    return corpus.task.prepare_rows(rows) if len(rows) else rows


def _list_languages(context: ModelContext, task: Task) -> list[str]:
    """Return the languages in which the lake has quotes for `task`."""
    requested_sql = queries.build_requested_subjects_sql(task)
    frame = context.warehouse.fetch_frame(
        f"""select distinct language from quotes where language is not null
        and (source in {format_sql_list(task.sources)} or quote_id in (select quote_id from ({requested_sql})))"""
    )
    languages = sorted(language for language in frame["language"] if find_task(task.name, language) is task)
    return [MULTILINGUAL] if languages and task.is_multilingual else languages


def _train_language(
    context: ModelContext, corpus: TrainingCorpus[Task], request: TrainingRequest, problems: list[str]
) -> bool:
    """Compare the candidates on `corpus`, and return whether training ran. Append candidate failures to `problems`."""
    task, store = corpus.task, context.store
    if (rows := load_training_examples(corpus)).is_empty():
        return False
    data_version = _compute_data_version(rows, corpus)
    experiment = store.get_or_create_task_experiment(task.name, corpus.language)
    if not request.force and _is_training_current(store, corpus, experiment, data_version):
        return False
    logger.info(f"Training {experiment.name} on {len(rows):,} examples")
    comparison = CandidateComparison(corpus, rows)
    tags = {"data_version": data_version, "comparison": uuid4().hex}
    recorder, failures = ComparisonRecorder(store, experiment, comparison, tags), []
    for classifier in request.select_candidates(task):
        if not classifier.has_inputs(corpus, comparison.rows.filter("is_scored")):
            if classifier.name in request.candidate_names:
                logger.warning(f"The candidate {classifier.name} has no answers to score. Run quote-lake annotate.")
            continue
        try:
            trial = comparison.evaluate_classifier(classifier)
        except ModelUnavailableError as error:
            failures.append(error)
        else:
            recorder.add_trial(trial)
            if request.force:
                logger.info(f"  {classifier.name}: macro-F1 {trial.macro_f1:.3f}")
    problems += map(str, failures)
    recorder.promote_winners(request.candidate_names)
    for study in request.studies:
        study(store, experiment, comparison, recorder.trials)
    tags["data_version"] = _compute_data_version(rows, corpus)  # A candidate may have downloaded the encoder.
    tags["missing"] = json.dumps(sorted({error.model for error in failures}))
    if request.candidate_names:  # The nightly candidates have not been evaluated on these examples.
        del tags["data_version"], tags["missing"]
    store.set_experiment_tags(experiment, tags)
    return True


def _compute_data_version(rows: pl.DataFrame, corpus: TrainingCorpus[Task]) -> str:
    settings, answers = corpus.features.settings, load_annotations(corpus).write_ndjson()
    encoder = (settings.encoder, find_encoder_id(settings.encoder))
    return compute_content_id(rows.write_ndjson(), hash_model_code(), encoder, answers, settings.min_labels)


def _is_training_current(
    store: MlflowStore, corpus: TrainingCorpus[Task], experiment: MlflowExperiment, data_version: str
) -> bool:
    """Return whether every nightly candidate has been evaluated on `data_version` and every alias is set."""
    current_champions = registry.get_champions(store, corpus.task.name, corpus.language)
    if experiment.tags.get("data_version") != data_version or len(current_champions) < len(corpus.task.aliases):
        return False
    missing_models = json.loads(experiment.tags.get("missing", "[]"))
    for name in filter(None, missing_models):
        resolve = (
            hub.resolve_encoder_directory if name == corpus.features.settings.encoder else hub.resolve_model_directory
        )
        resolve(name)  # Raises if the model is still missing, which skips retraining.
    return not missing_models
