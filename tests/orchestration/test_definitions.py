"""The asset graph and the project files that locate it."""

import tomllib
from pathlib import Path

import dagster as dg
import pytest

from quote_lake.definitions import build_definitions
from quote_lake.storage.lake import Lake
from quote_lake.warehouse import catalog

CHECKOUT_DIRECTORY = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def definitions(tmp_path_factory):
    return build_definitions(Lake.from_home(tmp_path_factory.mktemp("lake")))


@pytest.fixture(scope="module")
def specs(definitions):
    return {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}


def test_every_stage_table_is_an_asset_in_the_lineage(specs):
    assert {relation.name.replace(".", "/") for relation in catalog.get_layer_relations("stage")} <= specs.keys()
    assert dg.AssetKey(["stage", "files"]) in {dependency.asset_key for dependency in specs["files"].deps}


def test_the_snapshot_has_a_freshness_policy_that_tolerates_a_nightly_schedule(specs):
    assert specs["snapshot"].freshness_policy.warn_window.days >= 1


def test_pyproject_and_workspace_name_the_same_code_location():
    project = tomllib.loads((CHECKOUT_DIRECTORY / "pyproject.toml").read_text())["tool"]["dg"]["project"]
    workspace = (CHECKOUT_DIRECTORY / "workspace.yaml").read_text()
    assert f"module_name: {project['code_location_target_module']}\n" in workspace
    assert f"location_name: {project['code_location_name']}\n" in workspace
