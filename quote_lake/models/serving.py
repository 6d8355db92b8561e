"""The published champions, for text that is not in the lake. Nothing here stores or transmits a text."""

from functools import lru_cache

from quote_lake.core.labels import CHAMPION_ALIAS, MULTILINGUAL
from quote_lake.models.artifact import TrainedModel
from quote_lake.models.tracking.registry import fetch_model_file
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake

_load_cached_model = lru_cache(32)(TrainedModel.load)


def load_champion(
    lake: Lake, task: str, language: str | None, alias: str = CHAMPION_ALIAS, settings: Settings | None = None
) -> TrainedModel | None:
    """Return the model behind the published predictions of `task` in `language`, or None.

    To embed a text only once, pass the same `FeatureProvider` to each model's `predict`.
    """
    if not lake.published_file.exists():
        return None
    with lake.connect() as db:
        row = db.execute(
            "select mlflow_run_id from model_scores "
            "where task = ? and language in (?, ?) and if(?, is_champion, is_text_only_champion)",
            [task, language, MULTILINGUAL, alias == CHAMPION_ALIAS],
        ).fetchone()
    return _load_cached_model(fetch_model_file(MlflowStore.from_lake(lake, settings), row[0])) if row else None
