"""An asset for each stage table, table and view in sql/, and an asset check for each query in sql/checks."""

from collections.abc import Iterator
from functools import cache

import dagster as dg

from quote_lake.orchestration.assets.metadata import (
    ASSET_LAYERS,
    build_relation_metadata,
    get_asset_key,
    get_upstream_asset_keys,
)
from quote_lake.warehouse import catalog
from quote_lake.warehouse.catalog import Relation
from quote_lake.warehouse.database import Warehouse
from quote_lake.warehouse.validation import run_check

SNAPSHOT_KEY = dg.AssetKey("snapshot")
BLOCKING_CHECK_ASSETS = {check.asset for check in catalog.get_layer_relations("checks") if check.is_blocking}


def _build_asset_spec(relation: Relation) -> dg.AssetSpec:
    return dg.AssetSpec(
        get_asset_key(relation.name),
        deps=get_upstream_asset_keys(*relation.inputs),
        description=relation.about,
        group_name=relation.layer,
        kinds={"duckdb"},
    )


def build_relation_assets(step_name: str, relations: list[Relation]) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=step_name, specs=[_build_asset_spec(relation) for relation in relations], can_subset=len(relations) > 1
    )
    def build_relations(
        context: dg.AssetExecutionContext, warehouse: dg.ResourceParam[Warehouse]
    ) -> Iterator[dg.MaterializeResult[None]]:
        for name in catalog.sort_topologically(relation.name for relation in relations):
            if get_asset_key(name) in context.selected_asset_keys:
                version = dg.DataVersion(warehouse.build_relation(name))
                yield dg.MaterializeResult(
                    asset_key=get_asset_key(name),
                    metadata=build_relation_metadata(warehouse, name),
                    data_version=version,
                )

    return build_relations


def build_asset_check(check: Relation) -> dg.AssetChecksDefinition:
    # A blocking check precedes everything downstream of its asset, so it cannot depend on any of that.
    @dg.asset_check(
        asset=get_asset_key(check.asset),
        name=check.name.removeprefix("checks."),
        description=check.about,
        blocking=check.is_blocking,
        additional_deps=sorted(set(get_upstream_asset_keys(check.name)) - {get_asset_key(check.asset), SNAPSHOT_KEY}),
    )
    def evaluate_check(warehouse: dg.ResourceParam[Warehouse]) -> dg.AssetCheckResult:
        result = run_check(warehouse, check)
        return dg.AssetCheckResult(
            passed=result.has_passed,
            severity=dg.AssetCheckSeverity.ERROR if check.is_blocking else dg.AssetCheckSeverity.WARN,
            metadata={"offender_count": result.offender_count, "offenders": list(result.offenders)},
        )

    return evaluate_check


def _group_into_steps(relations: list[Relation]) -> dict[str, list[Relation]]:
    """Group `relations` into as few steps as their dependencies allow, since each step costs several events.

    Two relations share a step if the same other steps must precede both. A step has the name of its last relation.
    """
    groups: dict[frozenset[dg.AssetKey], list[Relation]] = {}
    relations_by_name = {relation.name: relation for relation in relations}
    for name in catalog.sort_topologically(relations_by_name):
        groups.setdefault(_find_step_boundaries(name), []).append(relations_by_name[name])
    return {group[-1].name.replace(".", "__"): group for group in groups.values()}


@cache
def _find_step_boundaries(name: str) -> frozenset[dg.AssetKey]:
    """Return the Python assets and the assets with blocking checks that the relation `name` is computed from."""
    relation = catalog.load_relations().get(name)
    if relation is None:
        return frozenset([get_asset_key(name)])
    checked_keys = frozenset(map(get_asset_key, BLOCKING_CHECK_ASSETS.intersection(relation.inputs)))
    return checked_keys.union(*map(_find_step_boundaries, relation.inputs))


# The snapshot asset builds the two tables that describe the run itself.
asset_relations = [
    relation
    for layer in ASSET_LAYERS
    for relation in catalog.get_layer_relations(layer)
    if layer == "views" or SNAPSHOT_KEY not in _find_step_boundaries(relation.name)
]
# Creating a view is nearly free, so all views share one step.
relations_by_step = _group_into_steps([relation for relation in asset_relations if relation.layer != "views"])
relations_by_step["views"] = catalog.get_layer_relations("views")
relation_assets = [build_relation_assets(step_name, relations) for step_name, relations in relations_by_step.items()]
sql_asset_checks = [build_asset_check(check) for check in catalog.get_layer_relations("checks")]
