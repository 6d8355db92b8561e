"""Tests of the role and employer tasks."""

from quote_lake.core.labels import MULTILINGUAL
from quote_lake.models import training
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.evaluation.comparison import CandidateComparison
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.registry import find_task, get_nightly_candidates
from quote_lake.schemas.inputs import Decision
from quote_lake.settings.models import ModelSettings
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

JOBS = [("lektor", "Aarhus Universitet"), ("direktør", "Nordkyst Bank")]
FILES = assign_inbox_paths(
    *(
        make_document(
            f"2018-01-0{day}",
            make_quote(
                f"{speaker_index} {day}",
                f"Ane Ro{speaker_index}",
                role=JOBS[speaker_index % 2][0],
                employer=JOBS[speaker_index % 2][1],
            ),
        )
        for speaker_index in range(12)
        for day in (1, 2)
    )
)


def test_speaker_types_become_training_labels_and_no_speaker_spans_two_folds(tmp_path):
    with open_warehouse(tmp_path, FILES) as lake:
        lake.load_decisions(Decision("label", lake.fetch_quote_columns("0 1", "quote_id"), "journalist", "ann", "role"))
        for name, labels in {
            "role": {("expert", "rule"), ("leader", "rule"), ("journalist", "human")},
            "employer": {("research_and_education", "rule"), ("finance", "rule")},
        }.items():
            corpus = TrainingCorpus(
                lake.warehouse, FeatureProvider(ModelSettings()), find_task(name, "da"), MULTILINGUAL
            )
            rows = CandidateComparison(corpus, training.load_training_examples(corpus)).rows
            assert len(rows) == 24
            assert set(rows.select("label", "origin").rows()) == labels
            assert rows["fold"].n_unique() == 5
            assert rows.select("speaker", "fold").n_unique() == 12
            assert not any(candidate.uses_speaker for candidate in get_nightly_candidates(corpus.task))
