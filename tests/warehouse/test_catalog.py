"""The SQL catalog and the Dagster definitions derived from it."""

import dagster as dg
import pytest

from quote_lake.definitions import build_definitions
from quote_lake.warehouse import catalog

REQUIRED_ASSET_KEYS = """
files documents articles quotes speakers labels predictions stance_predictions model_scores redactions targets parties
sittings bills dossiers inventory messages party_representativity gender_representativity axis_representativity
labelled_stance stance_by_party stance_over_time party_outliers label_skew coverage snapshot
"""


def test_the_definitions_load_with_their_assets_jobs_and_a_running_schedule(lake):
    lake.settings_file.write_text('[schedule]\nat = "03:15"\ntimezone = "Europe/Copenhagen"')
    definitions = build_definitions(lake)
    dg.Definitions.validate_loadable(definitions)
    specs = definitions.resolve_all_asset_specs()
    assert {spec.key.to_user_string() for spec in specs} >= set(REQUIRED_ASSET_KEYS.split())
    assert all(spec.description and spec.group_name != "default" for spec in specs)
    assert {job.name for job in definitions.jobs} >= {"nightly", "without_models"}
    (schedule,) = definitions.schedules
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("15 3 * * *", "Europe/Copenhagen")
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING


@pytest.mark.parametrize(
    ("sql", "inputs"),
    [
        ("select * from read.quotes q JOIN documents using (document_id)", ["documents", "read.quotes"]),
        ("select * from quotes q, speakers s", ["quotes", "speakers"]),
        ("with labels as (from files) select 'from quotes' from labels -- join speakers", ["files"]),
        ("with labels as (from labels) from labels", ["labels"]),
    ],
)
def test_query_inputs_exclude_ctes_strings_and_comments(sql, inputs):
    assert catalog.find_query_inputs(sql) == inputs


def test_a_relation_is_sorted_after_the_inputs_that_it_reads_through_a_macro():
    relations = catalog.load_relations()
    pairs = [
        [macro_input, relation.name]
        for relation in relations.values()
        for macro in catalog.get_macro_names().intersection(relation.inputs)
        for macro_input in relations[macro].inputs
        if macro_input in relations and macro_input not in relation.inputs
    ]
    assert pairs
    assert [catalog.sort_topologically(reversed(pair)) for pair in pairs] == pairs


def test_views_read_only_published_relations():
    for view in catalog.get_layer_relations("views"):
        assert all(
            name in catalog.load_relations() and catalog.load_relations()[name].is_published for name in view.inputs
        ), view.name
