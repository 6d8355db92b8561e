"""Extract the assembly, the meeting title and the date from the lines above the first turn."""

import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from enum import IntEnum, auto

from quote_lake.schemas.sources import FramePageRow
from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS
from quote_lake.text.dates import find_first_date

MAX_LINE_CHARS = 120
NOTICE_LINE_COUNT = 3


class _DateContext(IntEnum):
    """The context of a date, in descending order of likelihood that it is the sitting's date."""

    LABELLED = auto()
    HEADING = auto()
    BARE = auto()
    SUMMONS = auto()


def normalize_heading_lines(text: str) -> list[str]:
    """Return the non-empty lines of `text` of up to `MAX_LINE_CHARS`, in NFKC with whitespace collapsed."""
    lines = (" ".join(unicodedata.normalize("NFKC", line).split()) for line in text.split("\n"))
    return [line for line in lines if 0 < len(line) <= MAX_LINE_CHARS]


def find_assembly(lines: Sequence[str]) -> str | None:
    """Return the first assembly name in `lines`, or None."""
    # Headings are often letter-spaced, so each line is also tried without spaces.
    matches = (MINUTES_PATTERNS.assembly.search(variant) for line in lines for variant in (line, line.replace(" ", "")))
    return next((match["assembly"] for match in matches if match), None)


def iter_meeting_titles(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the line index and the title of each meeting in `lines`."""
    for index, line in enumerate(lines):
        if not MINUTES_PATTERNS.sentence_mark.search(line) and (match := MINUTES_PATTERNS.meeting.search(line)):
            yield index, MINUTES_PATTERNS.title_noise.sub("", match[0]).replace("_", "").replace(" ", "")


def find_sitting_date(lines: Sequence[str]) -> date | None:
    """Return the date in `lines` with the best-ranked context. The first date may be that of the summons."""
    candidates = [
        (context, index, line_date)
        for index, line in enumerate(lines)
        if (line_date := _parse_line_date(line)) and (context := _classify_date_context(lines, index))
    ]
    return min(candidates)[2] if candidates else None


def _parse_line_date(line: str) -> date | None:
    """Return the date in `line`, including a title with separate year and day: 令和5年第1回定例会（第1号 2月17日）."""
    year, day = MINUTES_PATTERNS.year.search(line), MINUTES_PATTERNS.day_in_title.search(line)
    title_date = year and day and not MINUTES_PATTERNS.fiscal_year.search(line) and find_first_date(year[0] + day[0])
    return find_first_date(line) or title_date or None


def _classify_date_context(lines: Sequence[str], index: int) -> _DateContext | None:
    """Return the context of the date in `lines[index]`, or None if it dates a bill, a notice or the like."""
    line = lines[index]
    if MINUTES_PATTERNS.summoned_for.search(line):
        return _DateContext.SUMMONS
    if MINUTES_PATTERNS.held_on.search(line):
        return _DateContext.LABELLED
    if MINUTES_PATTERNS.other_date.search(line):
        return None
    if MINUTES_PATTERNS.day_of_week.search(line) or MINUTES_PATTERNS.meeting.search(line):
        return _DateContext.HEADING
    is_in_notice = any(map(MINUTES_PATTERNS.notice.search, lines[max(0, index - NOTICE_LINE_COUNT) : index + 1]))
    return None if is_in_notice else _DateContext.BARE


def build_frames(lines: Sequence[str]) -> list[FramePageRow]:
    """Return the sitting metadata on a page without speech: one sitting's heading, or a list of sittings."""
    assembly = find_assembly(lines)
    titles = list(iter_meeting_titles(lines))
    is_list = any(map(MINUTES_PATTERNS.navigation.search, lines[:1]))
    if len({title for _, title in titles}) == 1 and not is_list:
        return [FramePageRow(assembly, titles[0][1], find_sitting_date(lines))]
    listed_frames = [
        FramePageRow(
            assembly,
            title,
            find_first_date(" ".join(lines[index : min(index + NOTICE_LINE_COUNT, next_index)])),
            is_listed=True,
        )
        for (index, title), (next_index, _) in zip(titles, [*titles[1:], (len(lines), "")], strict=False)
    ]
    return [FramePageRow(assembly), *(frame for frame in listed_frames if frame.published_on)]
