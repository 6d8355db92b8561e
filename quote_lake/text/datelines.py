"""Select a document's own date among the dates in its heading."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from itertools import pairwise
from typing import Literal

from quote_lake.languages.loader import load_language_data, load_print_words
from quote_lake.text.dates import iter_dates_with_context

type DatelineEvent = Literal["published", "held"]

MAX_CAPTION_WORDS = 4
"""A line of up to this many words can be the caption of a date on the next line."""
_FIELD_SEPARATOR_PATTERN = re.compile(r"[|•·]")
_DATELINE_WORDS = load_print_words("dateline") | load_print_words("byline") | {"op", "on"}


def find_document_date(lines: Sequence[str], event: DatelineEvent) -> date | None:
    """Return the date of `event` in `lines`, or None if there is no unique candidate.

    Dates that a byline or a meeting keyword marks take precedence over unmarked dates.
    """
    candidates = list(_iter_date_candidates(lines, event))
    dates = {candidate for candidate, is_marked in candidates if is_marked} or {
        candidate for candidate, _ in candidates
    }
    return dates.pop() if len(dates) == 1 else None


def _iter_date_candidates(lines: Sequence[str], event: DatelineEvent) -> Iterator[tuple[date | None, bool]]:
    """Yield each date in `lines` that is not marked as unrelated, and whether it is marked as the date of `event`."""
    for previous_line, line in pairwise(["", *lines]):
        is_caption = len(previous_line.split()) <= MAX_CAPTION_WORDS and not any(iter_dates_with_context(previous_line))
        for index, (prefix, candidate, suffix) in enumerate(iter_dates_with_context(line)):
            is_bare = not index and not _find_adjacent_word(re.findall(r"\w+", prefix))
            context = f"{previous_line} {prefix}" if is_caption and is_bare else prefix
            fields = [field.strip() for field in _FIELD_SEPARATOR_PATTERN.split(context) if field.strip()]
            is_marked = any(map(_compile_marker_pattern(event, "own").search, fields))
            is_unrelated = any(map(_compile_marker_pattern(event, "other").search, fields[-1:]))
            # A date in a subheading's prose is not the publication date. One in a meeting title is the meeting's.
            is_in_prose = event == "published" and not is_marked and _is_running_text(prefix, suffix)
            if not is_unrelated and not is_in_prose:
                yield candidate, is_marked


def _is_running_text(prefix: str, suffix: str) -> bool:
    neighbours = _find_adjacent_word(prefix.split()[::-1]), _find_adjacent_word(suffix.split())
    return any(word.isalpha() and word.islower() for word in neighbours)


def _find_adjacent_word(words: Sequence[str]) -> str:
    """Return the first of `words` that is not a dateline word such as a weekday, or an empty string."""
    return next((word for word in words if word.lower().strip(".,:") not in _DATELINE_WORDS), "")


@cache
def _compile_marker_pattern(event: DatelineEvent, marker_kind: str) -> re.Pattern[str]:
    """Compile the `marker_kind` markers for `event` of all languages. A heading is too short to detect its language."""
    markers = (
        marker
        for language in load_language_data("dates").values()
        for marker in language.get(event, {}).get(marker_kind, ())
    )
    return re.compile(rf"\b(?:{'|'.join(markers)})(?!\w)", re.IGNORECASE)
