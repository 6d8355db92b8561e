"""Accuracy of the extractor on real articles, measured with the reference scorer and without a lake."""

import json
import runpy
from dataclasses import asdict
from functools import cache

import pytest

from quote_lake.schemas.sources import StatementRow
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents

pytestmark = needs_shared


@cache
def parse_document(file):
    return parse_file_documents("news", ".txt", (SHARED_DATA_DIRECTORY / "inbox" / file).read_bytes())[0]


def list_rows(_lake, sql, file):
    document = parse_document(file)
    statements = [fact for fact in document.facts if isinstance(fact, StatementRow)]
    return [asdict(record) for record in (statements if "reported_speech" in sql else document.quotes)]


def compute_metrics(dataset_name):
    scorer = runpy.run_path(str(SHARED_DATA_DIRECTORY.parent / "tools" / "score.py"))[dataset_name.partition("-")[0]]
    scorer.__globals__["rows"] = list_rows
    lines = (SHARED_DATA_DIRECTORY / "gold" / f"{dataset_name}.jsonl").read_text(encoding="utf-8").splitlines()
    return scorer(None, [json.loads(line) for line in lines])


@pytest.mark.parametrize(
    ("dataset_name", "minimums"),
    [
        ("quotes-da", {"f1": 0.95, "speaker": 0.93, "role": 0.75}),
        ("quotes-en", {"recall": 0.98, "speaker": 0.93}),
        ("reported-en", {"f1": 0.75, "speaker": 0.8}),
    ],
)
def test_accuracy_meets_the_minimums(dataset_name, minimums):
    metrics = compute_metrics(dataset_name)
    assert {key: metrics[key] for key, minimum in minimums.items() if metrics[key] < minimum} == {}
    assert metrics["wrong_speaker"] <= 0.025
