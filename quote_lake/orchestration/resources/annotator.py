"""The resource that provides the `Annotator`."""

import dagster as dg
from pydantic import Field

from quote_lake.models.annotator.client import Annotator
from quote_lake.orchestration.resources.lake import LakeResource


class AnnotatorResource(dg.ConfigurableResource[Annotator]):
    """The language model of the [llm] settings. All steps of a run share its request budget."""

    lake: LakeResource
    is_offline: bool = Field(default=False, description="Use the stored answers only, and send no request.")

    def create_resource(self, context: dg.InitResourceContext) -> Annotator:
        settings = self.lake.settings.llm
        return Annotator(
            self.lake.paths, settings.model_copy(update={"base_url": None}) if self.is_offline else settings
        )
