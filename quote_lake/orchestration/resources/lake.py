"""The resource that provides the paths and settings of the lake."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from pydantic import PrivateAttr

from quote_lake.orchestration.resources.event_log import pool_event_log_connections
from quote_lake.orchestration.run_log import forward_logs
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake


class LakeResource(dg.ConfigurableResource["LakeResource"]):
    """The lake's paths, and its settings as they were when the run started."""

    home: str
    _settings: Settings = PrivateAttr()

    @property
    def paths(self) -> Lake:
        return Lake.from_home(self.home)

    @property
    def settings(self) -> Settings:
        return self._settings

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[LakeResource]:
        self._settings = Settings.from_lake(self.paths)
        with pool_event_log_connections(self.paths), forward_logs():
            yield self
