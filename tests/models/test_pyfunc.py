"""Tests of the signature and the input handling of registered classifiers."""

import pandas as pd
import polars as pl
import pytest

from quote_lake.models.serving import load_champion
from quote_lake.models.tracking.store import MlflowStore
from tests.support.models import CUES


@pytest.fixture(scope="module")
def model(trained_lake):
    import mlflow

    version = MlflowStore.from_lake(trained_lake).client.get_model_version_by_alias("stance-da", "champion")
    return mlflow.pyfunc.load_model(version.source)


def test_every_registered_model_has_a_signature(trained_lake):
    import mlflow

    versions = MlflowStore.from_lake(trained_lake).client.search_model_versions()
    assert {version.name for version in versions} == {"stance-da", "polarity-mul", "emotion-mul"}
    for version in versions:
        signature = mlflow.pyfunc.load_model(version.source).metadata.signature
        assert "text" in signature.inputs.input_names() and "label" in signature.outputs.input_names()


@pytest.mark.parametrize(
    "model_input", [CUES["for"], [CUES["for"]], [{"text": CUES["for"]}], pd.DataFrame({"text": [CUES["for"]]})]
)
def test_output_matches_the_signature_for_each_input_form(model, model_input):
    output = model.predict(model_input)
    assert list(output.columns) == model.metadata.get_output_schema().input_names()
    assert output["label"].tolist() == ["for"]


def test_optional_columns_reach_the_classifier(model, trained_lake):
    columns = {"text": [CUES["for"]] * 2, "target": ["culling", "unknown"], "party": ["Enhedslisten", None]}
    expected = load_champion(trained_lake, "stance", "da").predict(pl.DataFrame(columns))
    output = pl.from_pandas(model.predict(pd.DataFrame(columns)))
    assert output["probability"].to_list() == [expected["probability"][0], None]


def test_stored_input_example_can_be_predicted(model):
    assert model.predict(model.input_example)["label"].notna().tolist() == [True]


def test_row_without_a_head_keeps_the_output_columns(model):
    output = model.predict([{"text": CUES["for"], "target": "unknown"}])
    assert list(output.columns) == model.metadata.get_output_schema().input_names()
    assert output["label"].isna().tolist() == [True]


@pytest.mark.parametrize("model_input", [[{"party": "Venstre"}], [{"quote": "ulve"}], ["ulve", None]])
def test_error_names_the_missing_or_invalid_text_column(model, model_input):
    with pytest.raises(ValueError, match="column 'text'"):
        model.predict(model_input)
