"""The resource that provides the `MlflowStore`."""

import dagster as dg

from quote_lake.models.tracking.store import MlflowStore
from quote_lake.orchestration.resources.lake import LakeResource


class MlflowResource(dg.ConfigurableResource[MlflowStore]):
    """Runs and the model registry: in the lake's mlflow/ directory, or on the server that the settings name."""

    lake: LakeResource

    def create_resource(self, context: dg.InitResourceContext) -> MlflowStore:
        return MlflowStore.from_lake(self.lake.paths, self.lake.settings)
