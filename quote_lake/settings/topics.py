"""The [corpus] and [topics] sections of quote_lake.toml."""

from collections import Counter
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from quote_lake.facts.loader import load_fact_file
from quote_lake.settings.section import SettingsSection
from quote_lake.text.search_query import parse_search_query

# Targets in label files are lower-cased, and must match these names.
LowercaseName = Annotated[str, StringConstraints(to_lower=True, strip_whitespace=True, min_length=1)]


class TargetSettings(SettingsSection):
    """A stance target: a proposition that a quote can be for or against."""

    for_means: str
    against_means: str
    guidelines: str = ""


class TopicSettings(SettingsSection):
    search: str
    """Words with * wildcards, joined by AND, OR and NOT."""
    language: Annotated[str, StringConstraints(to_lower=True, pattern="^[A-Za-z]{2}$")] | None = None
    targets: dict[LowercaseName, TargetSettings] = Field(default_factory=dict)

    @field_validator("search")
    @classmethod
    def validate_search(cls, search: str) -> str:
        parse_search_query(search)
        return search


class CorpusSettings(SettingsSection):
    exclude_outlets: list[str] = Field(default=[], examples=[["*tophistorie*"]])
    """Outlets whose articles are stored but excluded from all statistics. * is a wildcard."""
    exclude_files: list[str] = Field(default=[], examples=[["news/drafts/*"]])
    """Files to exclude likewise, by their path in the inbox."""


def merge_bundled_topics(user_topics: dict[str, TopicSettings]) -> dict[str, TopicSettings]:
    """Return the bundled topics plus `user_topics`. A topic with a bundled name overrides only the keys it sets."""
    bundled = load_fact_file("topics")
    overrides = {
        name: bundled.get(name, {}) | topic.model_dump(exclude_unset=True) for name, topic in user_topics.items()
    }
    return {name: TopicSettings(**fields) for name, fields in (bundled | overrides).items()}


def _validate_distinct_targets(user_topics: dict[str, TopicSettings]) -> dict[str, TopicSettings]:
    topic_counts = Counter(target for topic in merge_bundled_topics(user_topics).values() for target in topic.targets)
    if duplicates := [target for target, count in topic_counts.items() if count > 1]:
        raise ValueError(f"two topics have the target {duplicates[0]}; rename one")
    return user_topics


TopicsByName = Annotated[dict[LowercaseName, TopicSettings], AfterValidator(_validate_distinct_targets)]
