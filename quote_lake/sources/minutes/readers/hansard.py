"""Reader for TheyWorkForYou's Hansard XML, in which each `speech` element is a turn."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from quote_lake.core.errors import NoContentError
from quote_lake.formats.file import File
from quote_lake.formats.html import Element, get_element_text, parse_xml
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.patterns import load_pattern_set
from quote_lake.sources.minutes.extraction.segments import TranscriptSegment, build_turns
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker, assign_passages, build_sitting_document
from quote_lake.sources.minutes.extraction.speaker_labels import parse_latin_label
from quote_lake.text.dates import find_first_date

PATTERNS = load_pattern_set("minutes", "en")
HTML_ENTITY_PATTERN = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)\w+;")
"""The files declare HTML's entities in a DTD, which `parse_xml` does not resolve."""
ID_PATTERN = re.compile(r"uk\.org\.publicwhip/(?P<series>\w+)/(?:[\w-]+/)?(?P<day>\d{4}-\d\d-\d\d)(?P<version>[a-z]?)")
DEVOLVED_ASSEMBLIES = {"ni": "Northern Ireland Assembly", "spor": "Scottish Parliament", "senedd": "Senedd"}
COLLECTIVE_SPEAKER_PATTERN = re.compile(r"\b(?:Members|Lords)$", re.IGNORECASE)


def read_hansard_xml(file: File) -> ParseResult | None:
    """Parse `file` as one day's debates, or return None if it has no `publicwhip` element."""
    if "<publicwhip" not in file.text:
        return None
    root = parse_xml(HTML_ENTITY_PATTERN.sub(lambda entity: html.unescape(entity[0]), file.text))
    identifier = ID_PATTERN.match(root.xpath("string(//speech/@id)"))
    series, day, version = identifier.groups() if identifier else ("", "", "")
    scope = DEVOLVED_ASSEMBLIES.get(series)
    preamble, turns = build_turns(_iter_segments(root, scope), "en")
    if not turns:
        raise NoContentError("no speech: a TheyWorkForYou file with only redirects, members or written answers")
    assembly = scope or ("House of Lords" if series == "lords" else "House of Commons")
    meeting = f"{'Westminster Hall' if series == 'westminhall' else assembly} {day}".strip()
    sitting = Sitting(assembly, meeting, None, root.get("latest") == "no", is_upper_house=series == "lords")
    document = build_sitting_document(sitting, find_first_date(day), assign_passages(turns), "en", "GB", preamble)
    key = f"TheyWorkForYou {series} {day}" if identifier else None
    return ParseResult([replace(document, key=key, revision=ord(version) if version else 0)])


def _iter_segments(root: Element, scope: str | None) -> Iterator[TranscriptSegment]:
    major_heading = minor_heading = ""
    for element in root.iter("major-heading", "minor-heading", "speech"):
        if element.tag != "speech":
            text = get_element_text(element)
            major_heading, minor_heading = (text, "") if element.tag == "major-heading" else (major_heading, text)
            yield TranscriptSegment(None, [text])
            continue
        paragraphs = element.xpath("*[not(self::ul or self::ol)] | ul/li | ol/li") or [element]
        speech = [get_element_text(paragraph) for paragraph in paragraphs if not _is_procedural(paragraph)]
        agenda_item = " / ".join(filter(None, (major_heading, minor_heading))) or None
        yield TranscriptSegment(_parse_speaker(element, scope), speech, agenda_item)
        yield TranscriptSegment(None, list(map(get_element_text, filter(_is_procedural, paragraphs))))


def _is_procedural(paragraph: Element) -> bool:
    """Return True if `paragraph` is in italics, as Hansard prints "Question put and agreed to."."""
    has_upright_words = re.search(r"\w", "".join(paragraph.xpath(".//text()[not(ancestor::i)]")))
    return "italic" in paragraph.get("class", "") or not has_upright_words


def _parse_speaker(speech: Element, scope: str | None) -> TurnSpeaker | None:
    label = " ".join(speech.get("speakername", "").split())
    if speech.get("nospeaker") == "true" or COLLECTIVE_SPEAKER_PATTERN.search(label):
        return None
    speaker = parse_latin_label(label, PATTERNS, is_recurring=True) or TurnSpeaker(label or None, label or None)
    office = speaker.office or speech.get("speakeroffice")
    return replace(speaker, office=office, scope=scope, is_chair=bool(PATTERNS.chair.fullmatch(office or "")))


READER = Reader((".xml",), read_hansard_xml)
