"""Champions as aliases in the MLflow model registry, where a user can move them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.files import write_atomically
from quote_lake.core.integrity import is_zip_intact
from quote_lake.core.labels import CHAMPION_ALIAS, TEXT_ONLY_ALIAS
from quote_lake.models.artifact import MODEL_FILE_NAME, TrainedModel
from quote_lake.models.tracking import pyfunc, runs
from quote_lake.models.tracking.store import MlflowModelVersion, MlflowRun, MlflowStore
from quote_lake.schemas.models import ChampionRow


def get_champions(store: MlflowStore, task: str, language: str) -> dict[str, ChampionRow]:
    """Return the champions of `task` in `language` by alias.

    A champion is pinned if its alias is not where training set it, or if its version has the tag `pinned`.
    """
    if not (registered := store.find_registered_model(store.format_model_name(task, language))):
        return {}
    champions = {}
    for alias in (CHAMPION_ALIAS, TEXT_ONLY_ALIAS):
        if version_number := registered.aliases.get(alias):
            version = store.client.get_model_version(registered.name, version_number)
            run = _get_version_run(store, version, alias)
            is_pinned = registered.tags.get(f"promoted.{alias}") != str(version_number) or "pinned" in version.tags
            model = run.data.params["name"]
            champions[alias] = ChampionRow(task, language, alias, model, str(version_number), version.run_id, is_pinned)
    return champions


def _get_version_run(store: MlflowStore, version: MlflowModelVersion, alias: str) -> MlflowRun:
    """Return the run of `version` after checking that it suits `alias`: a user can point an alias at any version."""
    description = f"{version.name}@{alias} is version {version.version}"
    run = version.run_id and store.client.get_run(version.run_id)
    if not (run and "is_text_only" in run.data.tags and store.client.list_artifacts(version.run_id, "model")):
        raise ModelUnavailableError(f"{description}, which is not a Quote Lake model")
    if alias == TEXT_ONLY_ALIAS and run.data.tags["is_text_only"] != "True":
        raise ModelUnavailableError(f"{description}, which uses the party and speaker; expected a text-only model")
    return run


def register_model(store: MlflowStore, run: MlflowRun, model: TrainedModel) -> str:
    """Log `model` as an artifact of `run`, register it and return the new version number."""
    with TemporaryDirectory() as temporary_directory:
        pyfunc.save_classifier_model(model, Path(temporary_directory, "model"))
        store.client.log_artifacts(run.info.run_id, str(Path(temporary_directory, "model")), "model")
    return store.create_model_version(
        store.format_model_name(model.task.name, model.language), model.task.description, run
    )


def promote_version(store: MlflowStore, name: str, alias: str, version: str) -> None:
    """Point `alias` of the registered model `name` at `version`, and record that training set it."""
    # In this order, a crash leaves the alias unset instead of apparently pinned.
    store.client.delete_registered_model_alias(name, alias)
    store.client.set_registered_model_tag(name, f"promoted.{alias}", version)
    store.client.set_registered_model_alias(name, alias, version)


def record_reason(store: MlflowStore, name: str, version: str, run_id: str, alias: str, reason: str) -> None:
    """State why `version` of the model `name` won `alias`, in its description and in a tag of its run `run_id`."""
    store.client.set_tag(run_id, f"reason.{alias}", reason[:5000])
    lines = (store.client.get_model_version(name, version).description or "").splitlines()
    other_lines = [line for line in lines if line and not line.startswith(f"@{alias}: ")]
    store.client.update_model_version(name, version, "\n\n".join([*other_lines, f"@{alias}: {reason[:2000]}"]))


def fetch_model_file(store: MlflowStore, run_id: str) -> Path:
    """Return the path of the model of `run_id` in the lake's cache, which loads without MLflow.

    The file is downloaded if it is missing or damaged.
    """
    file = get_model_cache_directory(store) / f"{run_id}.npz"
    if not is_zip_intact(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, runs.read_artifact(store, run_id, f"model/data/{MODEL_FILE_NAME}"))
    return file


def get_model_cache_directory(store: MlflowStore) -> Path:
    return store.lake.parquet_directory / "models"
