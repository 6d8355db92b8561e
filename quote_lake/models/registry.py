"""Every task and every shared classifier, and the lookups on them."""

from dataclasses import replace

from quote_lake.core.labels import MULTILINGUAL
from quote_lake.models.classifiers import (
    baselines,
    bundled_student,
    classical,
    ensemble,
    heads,
    llm,
    lstms,
    party_similarity,
    seed_augmented,
    sequences,
    transformer,
)
from quote_lake.models.classifiers.base import Classifier
from quote_lake.models.evaluation.search import SEARCH_SUFFIX, TunedClassifier
from quote_lake.models.tasks import employer, relevance, role, stance, stance_ja, subtopic
from quote_lake.models.tasks.base import Task
from quote_lake.models.tasks.opinion import task as opinion
from quote_lake.models.tasks.tone import emotion, polarity

CLASSIFIER_MODULES = (
    baselines,
    bundled_student,
    classical,
    llm,
    ensemble,
    seed_augmented,
    heads,
    lstms,
    sequences,
    party_similarity,
    transformer,
)
CLASSIFIERS: dict[str, Classifier] = {
    classifier.name: classifier for module in CLASSIFIER_MODULES for classifier in module.CANDIDATES
}
"""By name, baselines first. Of two candidates with the same score, the earlier wins."""
RETIRED_CLASSIFIERS: dict[str, Classifier] = {"distilled": replace(CLASSIFIERS["embedding"], name="distilled")}
"""Candidates that are no longer trained, but whose stored models still predict."""

TASKS: dict[str, list[Task]] = {
    "emotion": [emotion.TASK],
    "employer": [employer.TASK],
    "opinion": [opinion.TASK, opinion.ENGLISH_TASK],
    "polarity": [polarity.TASK],
    "relevance": [relevance.TASK],
    "role": [role.TASK],
    "subtopic": [subtopic.TASK],
    "stance": [stance.TASK, stance_ja.TASK],
}
"""The language variants of each task, by name. A task comes after its `upstream_tasks`."""


def find_task(name: str, language: str | None) -> Task | None:
    """Return the variant of task `name` that lists `language`, or else the variant for any language."""
    variants = TASKS.get(name, [])
    specific = [task for task in variants if language in task.languages]
    general = [task for task in variants if not task.languages or (task.is_multilingual and language == MULTILINGUAL)]
    return next(iter(specific + general), None)


def get_candidates(task: Task) -> dict[str, Classifier]:
    """Return every classifier that `task` can use, adapted to it, by name."""
    task_specific = {candidate.name: candidate for candidate in task.candidates if isinstance(candidate, Classifier)}
    classifiers = CLASSIFIERS | task_specific
    return {name: adapted for name, classifier in classifiers.items() if (adapted := classifier.adapt_to_task(task))}


def find_candidate(task: Task, name: str) -> Classifier | None:
    """Return the candidate `name` of `task`. A name that ends in `SEARCH_SUFFIX` gives its tuned form."""
    candidate = (RETIRED_CLASSIFIERS | get_candidates(task)).get(name.removesuffix(SEARCH_SUFFIX))
    return TunedClassifier.from_classifier(candidate) if candidate and name.endswith(SEARCH_SUFFIX) else candidate


def get_nightly_candidates(task: Task) -> list[Classifier]:
    """Return the baselines, the candidates that `task` lists, and those that use the language model's answers."""
    names = {candidate if isinstance(candidate, str) else candidate.name for candidate in task.candidates}
    names |= {candidate.name for candidate in llm.CANDIDATES}
    return [candidate for name, candidate in get_candidates(task).items() if candidate.is_baseline or name in names]
