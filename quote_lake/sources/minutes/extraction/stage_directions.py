"""Separate speech from asides: stage directions, headings, rosters and attached documents."""

from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS, TRANSCRIPT_LANGUAGE, load_pattern_set

MAX_HEADING_CHARS = 60


def extract_stage_directions(text: str, language: str) -> tuple[str, list[str]]:
    """Return `text` without its stage directions, and those directions."""
    pattern = load_pattern_set("minutes", language).direction
    return pattern.sub("", text), [match[0].strip() for match in pattern.finditer(text)]


def separate_asides(text: str) -> tuple[str, list[str]]:
    """Split the `text` of a Japanese turn into speech and asides."""
    text, directions = extract_stage_directions(text, TRANSCRIPT_LANGUAGE)
    speech_lines: list[str] = []
    asides: list[str] = []
    is_attachment = is_sitting_closed = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        is_spoken = MINUTES_PATTERNS.spoken.search(line)
        if _is_attachment_start(line):
            is_attachment = True
            is_sitting_closed = is_sitting_closed or bool(speech_lines and MINUTES_PATTERNS.closing.search(line))
        elif is_spoken:
            is_attachment = False
        is_aside = (
            is_attachment or is_sitting_closed or (not is_spoken and MINUTES_PATTERNS.roster_line.fullmatch(line))
        )
        (asides if is_aside else speech_lines).append(line)
    while speech_lines and _is_heading(speech_lines[-1]):
        asides.insert(0, speech_lines.pop())
    return "\n".join(speech_lines), [*asides, *directions]


def _is_attachment_start(line: str) -> bool:
    return any(
        pattern.fullmatch(line)
        for pattern in (MINUTES_PATTERNS.time_stamp, MINUTES_PATTERNS.heading, MINUTES_PATTERNS.rule)
    )


def _is_heading(line: str) -> bool:
    """Return True if `line`, the last of a turn, is the next item's heading and not a truncated sentence."""
    is_speech = (
        MINUTES_PATTERNS.sentence_mark.search(line)
        or MINUTES_PATTERNS.spoken.search(line)
        or MINUTES_PATTERNS.pause_mark.search(line)
    )
    return not is_speech and not MINUTES_PATTERNS.one_word.fullmatch(line) and len(line) <= MAX_HEADING_CHARS
