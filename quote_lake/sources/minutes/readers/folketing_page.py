"""Reader for ft.dk's debate pages, where a turn's time, office and name are on separate lines above its text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from quote_lake.formats.file import File
from quote_lake.formats.html import HTML_SUFFIXES, Element, parse_visible_html, render_visible_text
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.dialogue import SENTENCE_END_PATTERN
from quote_lake.sources.minutes.extraction.heading import normalize_heading_lines
from quote_lake.sources.minutes.extraction.patterns import load_pattern_set
from quote_lake.sources.minutes.extraction.segments import TranscriptSegment, build_turns
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker, assign_passages, build_sitting_document
from quote_lake.sources.minutes.extraction.speaker_labels import parse_latin_label
from quote_lake.sources.minutes.readers.generic_html import BOILERPLATE_XPATH
from quote_lake.text.datelines import find_document_date

PATTERNS = load_pattern_set("minutes", "da")
SITE_PATTERN = re.compile(r"folketing|\bft\.dk", re.IGNORECASE)
TIME_PATTERN = re.compile(r"(?:[Kk]l\.? ?)?\d\d?(?:[:.]\d\d){1,2}")
DAY_FIRST_DATE_PATTERN = re.compile(r"\b(\d\d?)[-./](\d\d?)[-./](\d{4})\b")
MAX_LABEL_LINES = 4
MAX_LABEL_CHARS = 100


def read_folketing_page(file: File) -> ParseResult | None:
    """Parse `file` as a debate page or its text, or return None if most timestamps have no label below them."""
    if not SITE_PATTERN.search(file.text):
        return None
    header, text = ("", file.text) if file.suffix == ".txt" else _split_page(parse_visible_html(file.text))
    lines = [" ".join(words) for line in text.split("\n") if (words := line.split())]
    time_indices = [index for index, line in enumerate(lines) if TIME_PATTERN.fullmatch(line)]
    segments = [_parse_segment(lines[start:end]) for start, end in pairwise([*time_indices, len(lines)])]
    if 2 * sum(bool(segment.speaker and segment.speaker.label) for segment in segments) <= len(segments):
        return None
    preamble = "\n".join(lines[: time_indices[0]])
    heading = normalize_heading_lines(DAY_FIRST_DATE_PATTERN.sub(r"\3-\2-\1", f"{header}\n{preamble}"))
    _, turns = build_turns(segments, "da")
    sitting = Sitting("Folketinget", next(iter(heading), None))
    held_on = find_document_date(heading, "held")
    return ParseResult([build_sitting_document(sitting, held_on, assign_passages(turns), "da", "DK", preamble)])


def _split_page(root: Element) -> tuple[str, str]:
    """Return the text above the transcript, and the transcript: the children of the timestamps' common ancestor."""
    for element in root.xpath(BOILERPLATE_XPATH):
        element.clear(keep_tail=True)
    timestamps = [element for element in root.iter() if TIME_PATTERN.fullmatch((element.text or "").strip())]
    if len(timestamps) < 2:
        return "", render_visible_text(root)
    last_ancestors = [timestamps[-1], *timestamps[-1].iterancestors()]
    transcript = next(element for element in timestamps[0].iterancestors() if element in last_ancestors)
    last_turn = last_ancestors[last_ancestors.index(transcript) - 1]
    if len(list(_iter_lines(last_turn))) > 2:
        del transcript[transcript.index(last_turn) + 1 :]
    # These are inline elements that the site's style sheet displays as blocks.
    for element in timestamps:
        element.tag = "div"
    text = render_visible_text(transcript)
    return render_visible_text(root).partition(text.strip())[0], text


def _iter_lines(element: Element) -> Iterator[str]:
    return filter(str.strip, render_visible_text(element).split("\n"))


def _parse_segment(lines: Sequence[str]) -> TranscriptSegment:
    """Parse `lines`, which start with a timestamp. Without a recognised label, the speaker is unnamed."""
    candidates = takewhile(
        lambda line: len(line) <= MAX_LABEL_CHARS and not SENTENCE_END_PATTERN.search(line.removesuffix(")")),
        lines[1 : 1 + MAX_LABEL_LINES],
    )
    label_lines: list[str] = []
    name = office = party = None
    for index, line in enumerate(candidates, 1):
        if PATTERNS.speech_kind.fullmatch(line.strip("()")):
            office = office or (line if PATTERNS.office.fullmatch(line) else None)
        elif name and not party and re.fullmatch(r"\(\w{1,4}\)", line):
            party = line[1:-1]
        elif (part := parse_latin_label(line, PATTERNS)) and not (name and part.name):
            name, office, party = name or part.name, part.office or office, party or part.party
        else:
            continue
        label_lines = list(lines[1 : index + 1])
    is_chair = bool(PATTERNS.chair.fullmatch(office or ""))
    speaker = TurnSpeaker(" ".join(label_lines) or None, name, office, party, is_chair=is_chair)
    return TranscriptSegment(speaker, list(lines[1 + len(label_lines) :]))


READER = Reader((*HTML_SUFFIXES, ".txt"), read_folketing_page)
