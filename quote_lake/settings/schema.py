"""quote_lake.toml as one validated model."""

import tomllib
from datetime import time
from zoneinfo import ZoneInfo

from pydantic import Field, PositiveInt, ValidationError

from quote_lake.core.errors import LakeError
from quote_lake.settings.feeds import FeedList
from quote_lake.settings.llm import LlmSettings
from quote_lake.settings.models import ModelSettings
from quote_lake.settings.section import SettingsSection
from quote_lake.settings.topics import CorpusSettings, TopicsByName
from quote_lake.settings.workbench import WorkbenchSettings
from quote_lake.storage.lake import Lake
from quote_lake.text.decoding import decode_text


class ScheduleSettings(SettingsSection):
    at: time = time(2, 30)
    """The start time of the nightly run."""
    timezone: ZoneInfo = ZoneInfo("UTC")
    """The time zone of `at`, such as "Europe/Copenhagen"."""
    notify: list[str] = Field(
        default=[], exclude=True, examples=[["mail", "-s", "Quote Lake failed", "me@example.org"]]
    )
    """A command to execute when a run fails. It receives the failure message on standard input."""


class RunSettings(SettingsSection):
    workers: PositiveInt | None = Field(default=None, examples=[4])
    """The number of worker processes that parse files. Default: one per core."""
    dask: str | None = Field(default=None, exclude=True, examples=["tcp://127.0.0.1:8786"])
    """The address of a Dask scheduler, to run parsing, OCR and inference on a cluster."""
    keep_snapshots: PositiveInt = 3
    """The number of snapshots to retain, besides the frozen ones."""


class CheckSettings(SettingsSection):
    max_drop: float = Field(default=0.2, ge=0, le=1)
    """A run that loses a larger share of a table's rows is not published without --accept-drop."""
    max_label_share: float = Field(default=0.8, ge=0, le=1)
    """Warn when one label has a larger share of a task and target."""
    max_party_gap: float = Field(default=0.15, ge=0, le=1)
    """Warn when a party's share of quotes is further than this from its share of seats."""
    max_gender_share: float = Field(default=0.7, ge=0, le=1)
    """Warn when one gender has a larger share of a source's quotes."""
    max_axis_share: float = Field(default=0.7, ge=0, le=1)
    """Warn when the left or the right has a larger share of a source's quotes."""
    max_duplicate_share: float = Field(default=0.3, ge=0, le=1)
    """Warn when a larger share of a source's quotes are duplicates."""


EXAMPLE_TOPIC = {
    "search": "klima* AND (afgift* OR skat*) NOT sport*",
    "language": "da",
    "targets": {
        "carbon_tax": {
            "for_means": "wants a higher tax on emissions",
            "against_means": "wants a lower tax on emissions, or none",
            "guidelines": "Label what the speaker wants, not what they predict.",
        }
    },
}
EXAMPLE_FEED = {"kind": "rss", "url": "https://news.example/politics.rss", "since": "2027-01-01"}


class Settings(SettingsSection):
    schedule: ScheduleSettings = ScheduleSettings()
    run: RunSettings = RunSettings()
    checks: CheckSettings = CheckSettings()
    corpus: CorpusSettings = CorpusSettings()
    models: ModelSettings = ModelSettings()
    llm: LlmSettings = LlmSettings()
    workbench: WorkbenchSettings = WorkbenchSettings()
    topics: TopicsByName = Field(default={}, examples=[{"climate": EXAMPLE_TOPIC}])
    """Your own topics, beside the bundled ones: a search string, and the targets that its quotes take a stance on."""
    feeds: FeedList = Field(default=[], exclude=True, examples=[[EXAMPLE_FEED]])
    """What each run fetches first, one [[feeds]] table each: rss, sitemap, folketing, tweede_kamer, diet, wikidata."""

    @classmethod
    def from_lake(cls, lake: Lake) -> Settings:
        """Load the settings file of `lake`, if it exists. Raises `LakeError` that names each invalid key."""
        if not lake.settings_file.exists():
            return cls()
        try:
            return cls.model_validate(tomllib.loads(decode_text(lake.settings_file.read_bytes())))
        except ValidationError as error:
            messages = "; ".join(
                f"{'.'.join(map(str, detail['loc']))}: "
                + ("no such setting" if detail["type"] == "extra_forbidden" else detail["msg"])
                for detail in error.errors()
            )
            raise LakeError(f"{lake.settings_file}: {messages}") from None
        except (tomllib.TOMLDecodeError, LakeError) as error:
            raise LakeError(f"{lake.settings_file}: {error}") from None
