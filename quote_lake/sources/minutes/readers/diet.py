"""Reader for the JSON of the National Diet Library's minutes API: whole meetings, or the speeches of a search."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from quote_lake.core.errors import NoContentError
from quote_lake.formats.file import File
from quote_lake.schemas.documents import Document, ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.debates import annotate_debates
from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS
from quote_lake.sources.minutes.extraction.segments import TranscriptSegment, build_turns
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker, build_sitting_document
from quote_lake.sources.minutes.extraction.speakers import normalize_party, parse_japanese_label
from quote_lake.text.dates import find_first_date
from quote_lake.text.decoding import normalize_newlines_and_accents

type Record = dict[str, Any]
MEETING_FIELDS = ("nameOfHouse", "session", "nameOfMeeting", "issue", "date")
MINUTES_IMAGE_KIND = "会議録"
"""The other values of `imageKind` are tables of contents, indexes and appendices."""
HEADER_SPEAKER = "会議録情報"
UPPER_HOUSE = "参議院"


def read_diet_json(file: File) -> ParseResult | None:
    """Parse `file` as a response of the `meeting` or `speech` endpoint, with one sitting for each meeting."""
    if '"speechRecord"' not in file.text:
        return None
    data = file.parse_json()
    speeches_by_meeting: defaultdict[tuple[str, ...], dict[int, Record]] = defaultdict(dict)
    for speech in _iter_speeches(data, {}):
        if (speech.get("imageKind") or MINUTES_IMAGE_KIND) == MINUTES_IMAGE_KIND:
            speeches = speeches_by_meeting[tuple(str(speech.get(field) or "") for field in MEETING_FIELDS)]
            speeches[int(speech.get("speechOrder", len(speeches)))] = speech
    documents = [
        _build_sitting(meeting, [speeches[order] for order in sorted(speeches)])
        for meeting, speeches in speeches_by_meeting.items()
    ]
    if not any(document.quotes for document in documents):
        raise NoContentError("no speech: a response of the Diet's API without text, such as that of meeting_list")
    return ParseResult([document for document in documents if document.quotes])


def _iter_speeches(value: object, meeting: Record) -> Iterator[Record]:
    """Yield each speech under `value` with the fields of its `meeting`. API versions nest the records differently."""
    if isinstance(value, list):
        for item in value:
            yield from _iter_speeches(item, meeting)
    elif isinstance(value, dict) and isinstance(value.get("speech"), str):
        yield meeting | value | {"is_in_meeting_record": bool(meeting)}
    elif isinstance(value, dict):
        yield from _iter_speeches(list(value.values()), value if "nameOfMeeting" in value else meeting)


def _build_sitting(meeting: tuple[str, ...], speeches: Sequence[Record]) -> Document:
    house, session, name, issue, day = meeting
    preamble, turns = build_turns(map(_parse_speech, speeches), "ja")
    title = f"第{session}回国会 {house} {name} {issue}"
    sitting = Sitting(house or None, title, f"第{session}回", is_upper_house=house == UPPER_HOUSE)
    if not speeches[0]["is_in_meeting_record"]:
        # Search results are excerpts: they lack a debate's context, and must not supersede other excerpts.
        return build_sitting_document(sitting, find_first_date(day), turns, "ja", "JP", preamble)
    turns, bills = annotate_debates(preamble, turns)
    document = build_sitting_document(sitting, find_first_date(day), turns, "ja", "JP", preamble, bills)
    return replace(document, key=f"{title} {day}")


def _parse_speech(speech: Record) -> TranscriptSegment:
    text = normalize_newlines_and_accents(speech["speech"])
    if speech.get("speaker") == HEADER_SPEAKER or str(speech.get("speechOrder")) == "0":
        return TranscriptSegment(None, text.split("\n"))
    match = MINUTES_PATTERNS.diet_label.match(text)
    label = parse_japanese_label(match["label"]) if match else TurnSpeaker()
    speaker = TurnSpeaker(
        label.label,
        speech.get("speaker") or label.name,
        speech.get("speakerPosition") or speech.get("speakerRole") or label.office,
        normalize_party(speech["speakerGroup"]) if speech.get("speakerGroup") else None,
        is_chair=bool(MINUTES_PATTERNS.diet_chair.search(label.label or "")),
    )
    return TranscriptSegment(speaker, text[match.end() if match else 0 :].split("\n"))


READER = Reader((".json",), read_diet_json)
