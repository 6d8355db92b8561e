"""Models and a reviewed dossier of each stored format, as `make.fill_models_lake` wrote them."""

import json
import tarfile
from contextlib import chdir
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np
import pytest

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.hashing import compute_content_id, hash_source_files
from quote_lake.models.registry import TASKS, get_candidates
from quote_lake.redaction.repository import DOSSIER_ADAPTER, DossierRepository, get_dossier_directory, load_dossier
from quote_lake.schemas.inputs import Arrival, Decision
from quote_lake.storage import decisions, ledger
from quote_lake.storage.lake import FORMAT_VERSION, Lake
from tests.compatibility.make import list_redactions, predict_with_each_version
from tests.support.lakes import query_lake, run_job
from tests.support.tagger import UNKNOWN_ROLE

HYPERPARAMETER_HASHES = Path(__file__).with_name("hyperparameters.json")


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION + 1))
def lake(request, tmp_path_factory):
    with chdir(directory := tmp_path_factory.mktemp("stored")):
        with tarfile.open(Path(__file__).with_name(f"{request.param}-models.tar.xz")) as archive:
            archive.extractall(directory, filter="data")
        yield Lake.from_home(directory / "lake")


@pytest.fixture(scope="module")
def expected(lake):
    return json.loads((lake.home / "expected.json").read_text())


def hash_hyperparameters():
    """Return a hash of each candidate's field values, which does not depend on class or field names."""
    return {
        f"{task.name} {' '.join(task.languages) or 'any'} {name} v{candidate.version}": compute_content_id(
            astuple(candidate)
        )
        for variants in TASKS.values()
        for task in variants
        for name, candidate in get_candidates(task).items()
    }


def test_its_dossier_json_loads_with_every_field(lake, expected):
    (file,) = get_dossier_directory(lake).glob("*.json")
    dossier = load_dossier(file)
    added_fields = {
        "former_paths": True,
        "documents": {"__all__": {"other_paths", "layout_file", "layout_fingerprint"}},
    }
    assert json.loads(DOSSIER_ADAPTER.dump_json(dossier, exclude=added_fields)) == json.loads(file.read_bytes())
    assert list_redactions(lake, dossier) == expected["redactions"]


def test_every_stored_candidate_gives_the_same_probabilities(lake, expected):
    actual = predict_with_each_version(lake)
    assert actual.keys() == expected["probabilities"].keys()
    for version, probabilities in expected["probabilities"].items():
        assert np.allclose(actual[version], probabilities, atol=0.02), version


def test_a_nightly_run_uses_its_pinned_network_its_tagger_and_its_redactions(lake, expected):
    run_job(lake, job="nightly")
    assert query_lake(lake, "from model_problems") == []
    assert query_lake(lake, "select model from model_scores where task = 'stance' and is_pinned") == [("quote_lstm",)]
    assert query_lake(lake, "select distinct model from stance_predictions") == [("quote_lstm",)]
    assert query_lake(lake, "select count(*) from quotes where role = ?", UNKNOWN_ROLE) == [(60,)]
    (dossier,) = DossierRepository(lake).list_dossiers()
    assert list_redactions(lake, dossier) == expected["redactions"]


def test_released_candidates_keep_their_hyperparameters():
    """Users have pinned and cited these. Add a changed candidate under another name."""
    assert json.loads(HYPERPARAMETER_HASHES.read_text()).items() <= hash_hyperparameters().items()


@pytest.mark.parametrize("names", [["weight"], ["weight", "bias", "renamed"]])
def test_weights_with_a_missing_or_unexpected_name_are_refused(names):
    import torch

    from quote_lake.models.classifiers.neural.fitting import load_trainable_weights

    with pytest.raises(ModelUnavailableError, match="do not fit Linear"):
        load_trainable_weights(torch.nn.Linear(1, 1), dict.fromkeys(names, torch.zeros(1)))


def test_the_sqlite_columns_match_the_fields_of_their_records():
    assert tuple(field.name for field in fields(Decision)) == (*decisions.DECISION_COLUMNS, "decision_id")
    assert tuple(field.name for field in fields(Arrival)) == ledger.ARRIVAL_COLUMNS


def test_a_code_hash_refuses_a_pattern_that_matches_no_file():
    with pytest.raises(ValueError, match="renamed"):
        hash_source_files("sql/*", "renamed/*")
