"""Row types of the `input` schema: arrivals, settings, run metadata, decisions and topics."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from quote_lake.schemas.base import declare_table


@declare_table("input.arrivals", asset="raw_files")
@dataclass(frozen=True, slots=True)
class Arrival:
    """One version of a file at one path. An archive member's path is the archive's path, a slash and its name."""

    file_id: str
    path: str
    source: str | None
    suffix: str
    sha256: str | None
    size: int
    reading_id: str | None
    parent_id: str | None
    sequence: int
    """Increases each time the content at the path changes, so the highest value is the current version."""
    status: str | None
    """Set if the file is not parsed, because it was rejected or is an archive."""
    message: str | None
    arrived_at: datetime


@declare_table("input.file_name_dates", asset="raw_files")
@dataclass(frozen=True, slots=True)
class FileNameDate:
    file_id: str
    day: date


@declare_table("input.settings", asset="settings")
@dataclass(frozen=True, slots=True)
class SettingRow:
    section: str
    name: str
    value: str
    """The value, encoded as JSON."""


@declare_table("input.vocabulary", asset="settings")
@dataclass(frozen=True, slots=True)
class AllowedLabel:
    task: str
    label: str | None
    """None if the task accepts any label."""


@declare_table("input.run", asset="snapshot")
@dataclass(frozen=True, slots=True)
class RunRow:
    run_id: str
    snapshot: str
    published_at: datetime
    previous_published_at: datetime | None
    format_version: int
    software_version: str
    fingerprint: str


@declare_table("input.published_counts", asset="snapshot")
@dataclass(frozen=True, slots=True)
class PublishedCount:
    table_name: str
    row_count: int


@declare_table("input.check_results", asset="snapshot")
@dataclass(frozen=True, slots=True)
class CheckResult:
    check_name: str
    asset: str
    claim: str
    is_blocking: bool
    has_passed: bool
    offender_count: int
    offenders: tuple[str, ...]


@declare_table("input.decisions", asset="decisions")
@dataclass(frozen=True, slots=True)
class Decision:
    """One person's answer to one question. docs/workbench.md lists the kinds."""

    kind: str
    subject_id: str
    value: str | None
    author: str
    task: str | None = None
    target: str | None = None
    queue: str | None = None
    """The labelling queue in which it was made. In `audit`, the quote was sampled at random with no answer shown."""
    char_start: int | None = None
    char_end: int | None = None
    """For a span: its offsets in the text of the quote's document."""
    made_at: datetime = field(default_factory=lambda: datetime.now(UTC).replace(tzinfo=None))
    decision_id: int | None = None
    """Assigned by `DecisionLog`, in increasing order."""

    @property
    def question(self) -> tuple[str, str, str | None, str | None]:
        return self.kind, self.subject_id, self.task, self.target

    @property
    def author_key(self) -> str:
        return fold_author(self.author)

    def is_by(self, author: str) -> bool:
        return self.author_key == fold_author(author)


def fold_author(name: str) -> str:
    """Return the key by which authors' names are compared, as in sql/stage/decisions.sql."""
    return name.lower()


@declare_table("input.topics", asset="topic_matches")
@dataclass(frozen=True, slots=True)
class TopicRow:
    topic: str
    search: str
    language: str | None


@declare_table("input.targets", asset="topic_matches")
@dataclass(frozen=True, slots=True)
class TargetRow:
    target: str
    topic: str
    for_means: str
    against_means: str
    guidelines: str


@declare_table("input.topic_matches", asset="topic_matches")
@dataclass(frozen=True, slots=True)
class TopicMatch:
    topic: str
    reading_id: str
    document_id: str
    quote_id: str | None
    """None if the match applies to the whole document."""
