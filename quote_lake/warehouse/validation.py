"""Validate the queries in sql/checks with Great Expectations.

Each check is one expectation in the suite that is named after its table. A run validates the checks one at a time,
as Dagster asset checks. `run_checkpoint` validates all suites together and renders them as Data Docs.

Importing Great Expectations takes seconds, so it is imported only inside the functions that validate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from quote_lake.core.hashing import compute_content_id
from quote_lake.schemas.inputs import CheckResult, PublishedCount
from quote_lake.warehouse import catalog
from quote_lake.warehouse.catalog import Relation
from quote_lake.warehouse.database import Warehouse

if TYPE_CHECKING:
    from great_expectations import ExpectationSuite
    from great_expectations.core.batch_definition import BatchDefinition
    from great_expectations.data_context import AbstractDataContext

MAX_LISTED_OFFENDERS = 25
ROW_COUNT_BASELINE_TABLES = ("files", "documents", "quotes", "labels")
CHECKPOINT_NAME = "quote_lake"
MISSING_ID = "(no id)"


@dataclass(frozen=True)
class CheckInput:
    """The rows of a check and the expectation that they are validated against."""

    check: Relation
    expectation: dict[str, Any]
    """`check.expect`, with the thresholds from the settings substituted."""
    rows: pl.DataFrame
    """The columns `subject`, `value` and `id`, worst row first."""

    @property
    def name(self) -> str:
        return self.check.name.removeprefix("checks.")

    @property
    def fingerprint(self) -> str:
        return compute_content_id(self.rows.write_csv(), self.expectation, self.check.about)


@dataclass(frozen=True)
class CheckpointRow:
    """The outcome of one check in a checkpoint run."""

    check: Relation
    has_passed: bool
    offender_count: int


def load_check_input(warehouse: Warehouse, check: Relation) -> CheckInput:
    thresholds = warehouse.settings.checks.model_dump()
    expectation = {key: thresholds[value[1:]] if str(value)[0] == "$" else value for key, value in check.expect.items()}
    rows = warehouse.fetch_frame(
        f"select subject::text as subject, value, {check.id_column or 'null'}::text as id "
        f"from {check.name} order by value desc, subject"
    )
    return CheckInput(check, expectation, rows)


def run_check(warehouse: Warehouse, check: Relation) -> CheckResult:
    """Validate `check`, or return the cached result if its rows and thresholds are unchanged."""
    check_input = load_check_input(warehouse, check)
    offenders = warehouse.get_or_compute(check.name, check_input.fingerprint, lambda: _find_offenders(check_input))
    listed_offenders = tuple(offenders[:MAX_LISTED_OFFENDERS])
    return CheckResult(
        check_input.name, check.asset, check.about, check.is_blocking, not offenders, len(offenders), listed_offenders
    )


def run_all_checks(warehouse: Warehouse) -> list[CheckResult]:
    results = [run_check(warehouse, check) for check in catalog.get_layer_relations("checks")]
    warehouse.load_table(CheckResult, results)
    return results


def load_row_count_baseline(warehouse: Warehouse, accept_drop: bool) -> None:
    """Load the published row counts as the baseline of rows_are_not_lost, or no baseline if `accept_drop`."""
    counts = []
    if warehouse.lake.published_file.exists() and not accept_drop:
        with warehouse.lake.connect() as published:
            counts = [PublishedCount(name, len(published.table(name))) for name in ROW_COUNT_BASELINE_TABLES]
    warehouse.load_table(PublishedCount, counts)


def run_checkpoint(check_inputs: Sequence[CheckInput], site_directory: Path) -> list[CheckpointRow]:
    """Validate one suite per table in a checkpoint, and write its Data Docs to `site_directory`.

    The checkpoint receives only ids and numbers, so no name, path or quote text can reach the site.
    """
    import great_expectations as gx

    context = _create_context()
    store = {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(site_directory.resolve())}
    context.add_data_docs_site(
        CHECKPOINT_NAME, {"class_name": "SiteBuilder", "show_how_to_buttons": False, "store_backend": store}
    )
    ordered_inputs = sorted(check_inputs, key=lambda check_input: check_input.check.asset)
    validations = [
        context.validation_definitions.add(
            gx.ValidationDefinition(
                name=table,
                data=_add_batch_definition(context, table),
                suite=context.suites.add(_build_suite(list(table_inputs))),
            )
        )
        for table, table_inputs in groupby(ordered_inputs, key=lambda check_input: check_input.check.asset)
    ]
    checkpoint = gx.Checkpoint(
        name=CHECKPOINT_NAME,
        validation_definitions=validations,
        actions=[gx.checkpoint.UpdateDataDocsAction(name="update_data_docs", site_names=[CHECKPOINT_NAME])],
    )
    # A checkpoint passes the same data frame to every suite, so the rows of all checks are stacked.
    batch = pl.concat(
        [_select_batch_rows(check_input, hide_text=True) for check_input in ordered_inputs], how="diagonal"
    )
    run_id = gx.RunIdentifier(run_name=CHECKPOINT_NAME)
    suite_results = context.checkpoints.add(checkpoint).run({"dataframe": batch.to_pandas()}, run_id=run_id).run_results
    results = {
        result.expectation_config.kwargs["column"]: result
        for suite_result in suite_results.values()
        for result in suite_result.results
        if result.expectation_config
    }
    return [
        CheckpointRow(
            check_input.check,
            bool(results[check_input.name].success),
            _get_result(results[check_input.name], "unexpected_count"),
        )
        for check_input in ordered_inputs
    ]


def _find_offenders(check_input: CheckInput) -> list[str]:
    """Return "subject: value" for each row of `check_input` that fails its expectation."""
    batch = _get_shared_batch_definition().get_batch({"dataframe": _select_batch_rows(check_input).to_pandas()})
    (result,) = batch.validate(_build_suite([check_input]), result_format="COMPLETE").results
    if result.success:
        return []
    failed_rows = check_input.rows[_get_result(result, "unexpected_index_list")]
    return [f"{subject}: {_format_value(value)}" for subject, value in failed_rows.select("subject", "value").rows()]


def _get_result(result: Any, key: str) -> Any:
    """Return `key` of an expectation's result. Great Expectations reports an exception as a failure without details."""
    if key not in result.result:
        column = result.expectation_config.kwargs["column"]
        raise RuntimeError(f"The check {column} could not be evaluated: {result.exception_info}")
    return result.result[key]


def _select_batch_rows(check_input: CheckInput, hide_text: bool = False) -> pl.DataFrame:
    """Return the check's name in the column `check`, and its values in a column that is named after the check.

    If `hide_text`, each non-null text value is replaced by the id of its row.
    """
    value = pl.col("value")
    if hide_text and check_input.rows.schema["value"] == pl.String:
        value = pl.when(value.is_not_null()).then(pl.col("id").fill_null(MISSING_ID))
    return check_input.rows.select(value.alias(check_input.name)).with_columns(check=pl.lit(check_input.name))


def _build_suite(check_inputs: Sequence[CheckInput]) -> ExpectationSuite:
    """Return the suite of `check_inputs`, which all belong to one table. The suite is named after that table."""
    from great_expectations import ExpectationSuite
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
    from great_expectations.expectations.row_conditions import Column

    expectations = []
    for check_input in check_inputs:
        arguments = check_input.expectation | {
            "column": check_input.name,
            "row_condition": Column("check") == check_input.name,
            "severity": "critical" if check_input.check.is_blocking else "warning",
        }
        expectations.append(ExpectationConfiguration(arguments.pop("type"), arguments))
        expectations[-1].description = check_input.check.about
    return ExpectationSuite(check_inputs[0].check.asset, expectations)


def _create_context() -> AbstractDataContext:
    """Return an in-memory context without progress bars, analytics or a default site."""
    import great_expectations as gx
    from great_expectations.data_context.types.base import (
        DataContextConfig,
        InMemoryStoreBackendDefaults,
        ProgressBarsConfig,
    )

    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    return gx.get_context(config, mode="ephemeral")


def _add_batch_definition(context: AbstractDataContext, name: str) -> BatchDefinition[Any]:
    return context.data_sources.add_pandas(name).add_dataframe_asset(name).add_batch_definition_whole_dataframe("all")


@cache
def _get_shared_batch_definition() -> BatchDefinition[Any]:
    return _add_batch_definition(_create_context(), "checks")


def _format_value(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
