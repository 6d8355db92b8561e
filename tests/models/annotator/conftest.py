"""Fixtures of the annotator's tests."""

import pytest

from quote_lake.models import registry, training
from tests.support.llm_server import serve_llm
from tests.support.wolves import answer_by_cue

CANDIDATE_NAMES = ("majority", "llm", "llm_student")


@pytest.fixture
def wolf_server():
    with serve_llm(answer_by_cue) as server:
        yield server


@pytest.fixture(autouse=True)
def few_candidates(monkeypatch):
    """Train only the stance task, with one baseline, because the other candidates take most of a run's time."""
    list_languages = training._list_languages
    monkeypatch.setattr(
        training,
        "_list_languages",
        lambda context, task: list_languages(context, task) if task.name == "stance" else [],
    )
    monkeypatch.setattr(
        training,
        "get_nightly_candidates",
        lambda task: [
            candidate for candidate in registry.get_nightly_candidates(task) if candidate.name in CANDIDATE_NAMES
        ],
    )
