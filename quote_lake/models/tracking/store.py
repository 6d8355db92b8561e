"""The lake's MLflow store: a SQLite file and an artifact directory, or a tracking server."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.files import create_atomic_path, open_sqlite, write_atomically
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.labels import CHAMPION_ALIAS
from quote_lake.core.sql_literals import format_sql_string
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Experiment, Run
    from mlflow.entities.model_registry import ModelVersion, RegisteredModel

# Type aliases are evaluated lazily, so other modules can import these without importing MLflow.
type MlflowExperiment = Experiment
type MlflowRun = Run
type MlflowModelVersion = ModelVersion
type MlflowRegisteredModel = RegisteredModel

PATH_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
RELOCATE_PATHS_SQL = """update {table} set {column} = :current_uri || substr({column}, length(:stored_uri) + 1)
where instr({column}, :stored_uri || '/') = 1"""
DEFAULT_ENVIRONMENT = {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "true",
    # Otherwise MLflow copies the uv project files of the working directory into every model.
    "MLFLOW_UV_AUTO_DETECT": "false",
}


@dataclass(frozen=True)
class MlflowStore:
    lake: Lake
    server_uri: str | None = None
    prefix: str = ""

    @classmethod
    def from_lake(cls, lake: Lake, settings: Settings | None = None) -> MlflowStore:
        model_settings = (settings or Settings.from_lake(lake)).models
        return cls(lake, model_settings.mlflow, model_settings.prefix)

    @property
    def database_path(self) -> Path:
        return self.lake.mlflow_directory / "mlflow.db"

    @property
    def artifact_directory(self) -> Path:
        return self.lake.mlflow_directory / "artifacts"

    @property
    def uri(self) -> str:
        return self.server_uri or _build_sqlite_uri(self.database_path)

    @property
    def exists(self) -> bool:
        return bool(self.server_uri) or self.database_path.exists()

    def format_model_name(self, task: str, language: str) -> str:
        """Return the name of the experiment and of the registered model for `task` in `language`."""
        return f"{self.prefix}{task}-{language}"

    def compute_stat_signature(self) -> str | None:
        """Return a hash of the database files' sizes and modification times, or None for a server.

        While the hash is unchanged, a run need not import MLflow.
        """
        if self.server_uri:
            return None
        files = [(file, file.stat()) for file in sorted(self.lake.mlflow_directory.glob("mlflow.db*"))]
        return compute_content_id(self.prefix, *((file, stat.st_mtime_ns, stat.st_size) for file, stat in files))

    @cached_property
    def client(self) -> MlflowClient:
        self.prepare_database()
        return _create_client(self.uri)

    def prepare_database(self) -> None:
        """Create the database if it is missing, and rewrite its absolute artifact paths if the lake has moved."""
        if self.server_uri:
            return
        self.artifact_directory.mkdir(parents=True, exist_ok=True)
        if not self.database_path.exists():
            _create_database(self.database_path)
        current_uri, stored_uri = self.artifact_directory.as_uri(), self._read_stored_uri()
        if stored_uri != current_uri:
            with open_sqlite(self.database_path) as db:
                for table, column in PATH_COLUMNS:
                    db.execute(
                        RELOCATE_PATHS_SQL.format(table=table, column=column),
                        {"current_uri": current_uri, "stored_uri": stored_uri},
                    )
            write_atomically(self._location_file, current_uri.encode())

    def list_version_directories(self) -> list[Path]:
        """Return the artifact directory of each model version in the local database, without importing MLflow."""
        with open_sqlite(self.database_path) as db:
            sources = db.execute("select source from model_versions where current_stage != 'Deleted_Internal'")
            prefix = f"{self._read_stored_uri()}/"
            return [
                self.artifact_directory / unquote(source.removeprefix(prefix))
                for (source,) in sources
                if source.startswith(prefix)
            ]

    def _read_stored_uri(self) -> str | None:
        """Return the URI of the artifact directory that the paths in the database start with."""
        return self._location_file.read_text() if self._location_file.exists() else None

    @property
    def _location_file(self) -> Path:
        return self.lake.mlflow_directory / "location"

    @contextmanager
    def translate_server_errors(self) -> Iterator[None]:
        """Convert an error from the tracking server into ModelUnavailableError."""
        try:
            yield
        except Exception as error:
            if self.server_uri and type(error).__module__ == "mlflow.exceptions":
                # Omit MLflow's message, which contains the server URI and any password in it.
                code = getattr(error, "error_code", "")
                raise ModelUnavailableError(
                    f"the MLflow server in models.mlflow is unreachable or returned an error ({code})"
                ) from None
            raise

    def list_task_experiments(self) -> list[MlflowExperiment]:
        """Return the experiments of this lake's tasks."""
        experiments = fetch_all_pages(self.client.search_experiments) if self.exists else []
        return [experiment for experiment in experiments if self.is_task_experiment(experiment)]

    def is_task_experiment(self, experiment: MlflowExperiment) -> bool:
        return bool(
            experiment.name == self.format_model_name(experiment.tags.get("task"), experiment.tags.get("language"))
        )

    def get_or_create_task_experiment(self, task: str, language: str) -> MlflowExperiment:
        return self.get_or_create_experiment(self.format_model_name(task, language), task=task, language=language)

    def get_or_create_experiment(self, name: str, **tags: str) -> MlflowExperiment:
        """Return the experiment `name`. Restore it if it was deleted, or create it with `tags` if it does not exist."""
        if experiment := self.client.get_experiment_by_name(name):
            if experiment.lifecycle_stage == "deleted":
                self.client.restore_experiment(experiment.experiment_id)
            return experiment
        location = None if self.server_uri else (self.artifact_directory / name).as_uri()
        tags["mlflow.experimentKind"] = "custom_model_development"
        return self.client.get_experiment(self.client.create_experiment(name, location, tags))

    def set_experiment_tags(self, experiment: MlflowExperiment, tags: Mapping[str, str]) -> None:
        for key, value in tags.items():
            self.client.set_experiment_tag(experiment.experiment_id, key, value)

    def find_registered_model(self, name: str) -> MlflowRegisteredModel | None:
        return next(iter(self.client.search_registered_models(f"name = {format_sql_string(name)}")), None)

    def create_model_version(self, name: str, description: str, run: MlflowRun) -> str:
        """Register the artifact `model` of `run` under `name`, and return the new version number."""
        if not self.find_registered_model(name):
            self.client.create_registered_model(name, description=description)
        source, tags = f"{run.info.artifact_uri}/model", {"candidate": run.info.run_name}
        return str(self.client.create_model_version(name, source, run.info.run_id, tags).version)

    def set_champion(self, name: str, description: str, run: MlflowRun | None) -> None:
        """Register the model of `run` as the champion of `name`. If `run` is None, delete the alias."""
        if run:
            version = self.create_model_version(name, description, run)
            self.client.set_registered_model_alias(name, CHAMPION_ALIAS, version)
        elif self.find_registered_model(name):
            self.client.delete_registered_model_alias(name, CHAMPION_ALIAS)

    def get_champion_run(self, name: str) -> MlflowRun | None:
        registered = self.find_registered_model(name)
        if not (registered and (version_number := registered.aliases.get(CHAMPION_ALIAS))):
            return None
        return self.client.get_run(self.client.get_model_version(name, version_number).run_id)

    def may_have_experiment(self, name: str) -> bool:
        """Return False if the experiment `name` certainly has no run. MLflow is not imported."""
        return bool(self.server_uri) or (self.artifact_directory / name).exists()


def fetch_all_pages(search: Callable[..., Any], **arguments: Any) -> list[Any]:
    """Return the results of all pages of the client method `search`."""
    results = list(page := search(**arguments))
    while page.token:
        results += (page := search(**arguments, page_token=page.token))
    return results


def _create_client(uri: str) -> MlflowClient:
    os.environ.update(DEFAULT_ENVIRONMENT | os.environ)
    import mlflow

    logging.getLogger("mlflow").setLevel(logging.ERROR)
    return mlflow.MlflowClient(uri, uri)


def _create_database(database: Path) -> None:
    """Create `database` atomically. MLflow migrates in many steps and cannot open a partially migrated database."""
    with TemporaryDirectory() as temporary_directory, create_atomic_path(database) as temporary_path:
        _create_client(
            _build_sqlite_uri(new_database := Path(temporary_directory, database.name))
        ).search_registered_models()
        with open_sqlite(new_database) as db:
            db.execute("vacuum into ?", [str(temporary_path)])


def _build_sqlite_uri(database: Path) -> str:
    return f"sqlite:///{quote(str(database))}"
