"""Load a language's patterns for minutes from languages/<code>/<subject>.toml."""

import re
from functools import cache
from string import Template

from quote_lake.languages.loader import load_language_data


class MinutesPatternSet:
    """The entries of one language file, exposed as attributes that are compiled on first access.

    A string is a regular expression, a list is an alternation, and ${name} expands to an earlier entry. TOML tables are
    stored in `tables`.
    """

    def __init__(self, subject: str, language: str) -> None:
        self.tables: dict[str, dict[str, str]] = {}
        self._sources: dict[str, str] = {}
        for name, value in load_language_data(subject)[language].items():
            if isinstance(value, dict):
                self.tables[name] = value
            else:
                alternation = "|".join(value) if isinstance(value, list) else value
                self._sources[name] = f"(?:{Template(alternation).safe_substitute(self._sources)})"

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name.startswith("_") or name not in self._sources:
            raise AttributeError(name)
        setattr(self, name, pattern := re.compile(self._sources[name]))
        return pattern


@cache
def load_pattern_set(subject: str, language: str) -> MinutesPatternSet:
    """Return the cached patterns for `subject` in `language`."""
    return MinutesPatternSet(subject, language)


TRANSCRIPT_LANGUAGE = "ja"
"""The language of transcripts with speaker markers, whose debate speeches get a rule-based stance."""
MINUTES_PATTERNS = load_pattern_set("minutes", TRANSCRIPT_LANGUAGE)
DEBATE_PATTERNS = load_pattern_set("debates", TRANSCRIPT_LANGUAGE)
