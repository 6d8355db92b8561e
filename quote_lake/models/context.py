"""The context of training and inference, with the step fingerprints that let a run skip unchanged steps."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from quote_lake.core.hashing import compute_content_id, hash_source_files
from quote_lake.core.worker_pool import WorkerPool
from quote_lake.models.encoders.encoder import find_encoder_id
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.schemas.models import StepRow
from quote_lake.warehouse.database import Warehouse

logger = logging.getLogger(__name__)
MODEL_CODE_GLOBS = (
    "models/**/*",
    "warehouse/catalog.py",
    "warehouse/database.py",
    "sources/minutes/extraction/masking.py",
    "sources/minutes/extraction/patterns.py",
    "sources/news/extraction/*",
    "sources/wob/opinion_rules.py",
    "settings/*",
    "storage/lake.py",
    "text/*",
    "schemas/*",
    "languages/**/*",
    "facts/*",
    "core/*",
)


def hash_model_code() -> str:
    """Return a hash of the code and language data that determine a model, so that an upgrade triggers retraining."""
    return hash_source_files(*MODEL_CODE_GLOBS)


@dataclass(frozen=True)
class ModelContext:
    """The warehouse, MLflow store and worker pool that training and inference use."""

    warehouse: Warehouse
    store: MlflowStore
    pool: WorkerPool | None

    def create_feature_provider(self) -> FeatureProvider:
        return FeatureProvider(self.warehouse.settings.models, VectorCache(self.warehouse.lake), self.pool)

    def compute_fingerprint(self, relations: Sequence[str]) -> str:
        """Build `relations` and return a hash of their versions, the model code, settings and encoder."""
        return compute_content_id(
            hash_model_code(),
            self.warehouse.settings.models,
            find_encoder_id(self.warehouse.settings.models.encoder),
            *map(self.warehouse.build_relation, relations),
        )

    def is_step_current(self, step: str, fingerprint: str | None) -> bool:
        return bool(self.warehouse.fetch_rows("from model.steps where step = ? and fingerprint = ?", step, fingerprint))

    def record_step(self, step: str, fingerprint: str | None, problems: Sequence[str] = ()) -> None:
        """Store the `fingerprint` of `step`, or its `problems`. The next run retries a step that had problems."""
        other_rows = [StepRow(*row) for row in self.warehouse.fetch_rows("from model.steps where step <> ?", step)]
        problem_rows = [StepRow(step, None, problem) for problem in dict.fromkeys(problems)]
        for problem_row in problem_rows:
            logger.warning(f"The step {step!r} is incomplete: {problem_row.problem}")
        self.warehouse.load_table(StepRow, other_rows + (problem_rows or [StepRow(step, fingerprint, None)]))
