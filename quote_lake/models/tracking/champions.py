"""Copy the champions and scores from MLflow into the warehouse."""

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.context import ModelContext
from quote_lake.models.tracking import registry, runs
from quote_lake.models.tracking.store import fetch_all_pages
from quote_lake.schemas.models import ChampionRow, ConfusionRow, ScoreRow

CHAMPIONS_STEP = "read the champions"


def is_champion_table_current(context: ModelContext) -> bool:
    """Return whether the MLflow database is unchanged since `sync_champions` last read it."""
    return context.is_step_current(CHAMPIONS_STEP, context.store.compute_stat_signature())


def sync_champions(context: ModelContext) -> None:
    if is_champion_table_current(context):
        return
    try:
        with context.store.translate_server_errors():
            _copy_champions_to_warehouse(context)
    except ModelUnavailableError as error:
        context.record_step(CHAMPIONS_STEP, None, [f"{error}. The previous champions remain in use."])


def _copy_champions_to_warehouse(context: ModelContext) -> None:
    store, warehouse = context.store, context.warehouse
    experiments = store.list_task_experiments()
    # Compute this before reading the aliases, so that the next run detects a concurrent pin.
    stat_signature = store.compute_stat_signature()
    champions: list[ChampionRow] = []
    scores: dict[str, ScoreRow] = {}
    problems = []
    for experiment in experiments:
        try:
            task_champions = list(
                registry.get_champions(store, experiment.tags["task"], experiment.tags["language"]).values()
            )
        except ModelUnavailableError as error:
            problems.append(f"{error}. It predicts nothing until that alias is moved or deleted.")
            continue
        champions += task_champions
        latest_filter = f"tags.comparison = '{experiment.tags.get('comparison')}'"
        latest_runs = fetch_all_pages(
            store.client.search_runs, experiment_ids=[experiment.experiment_id], filter_string=latest_filter
        )
        for run in (*latest_runs, *(store.client.get_run(champion.mlflow_run_id) for champion in task_champions)):
            scores[run.info.run_id] = runs.build_score(experiment, run)
    cells = [ConfusionRow(*row) for row in warehouse.fetch_rows("from model.confusions") if row[0] in scores]
    for run_id in scores.keys() - {cell.mlflow_run_id for cell in cells}:
        cells += runs.read_confusion_cells(store, run_id)
    champion_files = {registry.fetch_model_file(store, champion.mlflow_run_id) for champion in champions}
    for file in set(registry.get_model_cache_directory(store).glob("*")) - champion_files:
        file.unlink()
    warehouse.load_table(ScoreRow, scores.values())
    warehouse.load_table(ConfusionRow, cells)
    warehouse.load_table(ChampionRow, champions)
    context.record_step(CHAMPIONS_STEP, stat_signature, problems)
