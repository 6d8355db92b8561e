"""Reader for the XML of the Dutch Handelingen, in which each `spreekbeurt` element is a turn."""

import re
from dataclasses import replace
from datetime import date

from quote_lake.formats.file import File
from quote_lake.formats.html import Element, parse_xml, strip_namespaces
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import FramePageRow, Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.patterns import load_pattern_set
from quote_lake.sources.minutes.extraction.segments import TranscriptSegment, build_turns, require_turns
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker, assign_passages, build_sitting_document
from quote_lake.text.dates import find_first_date

PATTERNS = load_pattern_set("minutes", "nl")
IDENTIFIER_PATTERN = re.compile(r"\bh-(?P<house>tk|ek|vv)-(?P<session>\d{8})-\d+-\d+")
HOUSES = {"tk": "Tweede Kamer", "ek": "Eerste Kamer"}
PRETTY_PRINT_GAP_PATTERN = re.compile(r"\n *+(?=[.,;:!?)])|(?<=\()\n *+")
"""The line breaks that a pretty-printer inserts between an inline element and punctuation."""


def read_handelingen_xml(file: File) -> ParseResult | None:
    """Parse `file` as an agenda item of the Handelingen, or as the metadata.xml that has the item's date."""
    if not re.search(r"<(?:handelingen|metadata_gegevens)[\s>]", file.text):
        return None
    import ftfy

    # Scrapers often decode these files as Latin-1 and save them as UTF-8, which also garbles the byte order mark.
    root = strip_namespaces(parse_xml(ftfy.fix_encoding(file.text).removeprefix("\ufeff")))
    identifier = IDENTIFIER_PATTERN.search(
        root.xpath("string(//*[@name='DC.identifier' or @name='OVERHEIDop.externMetadataRecord']/@content)")
    )
    house, session, key = identifier.group("house", "session", 0) if identifier else ("", None, None)
    sitting = Sitting(HOUSES.get(house, "Staten-Generaal"), key, session, is_upper_house=house == "ek")
    if root.tag == "metadata_gegevens":
        frame = FramePageRow(sitting.assembly, key, _find_sitting_date(root), is_listed=True)
        return ParseResult(facts=[frame], status="skipped", message="no speech: the metadata of an agenda item")
    preamble, turns = build_turns(_split_segments(root), "nl")
    require_turns(turns, "Handelingen item", "spreekbeurt")
    document = build_sitting_document(sitting, _find_sitting_date(root), assign_passages(turns), "nl", "NL", preamble)
    return ParseResult([replace(document, key=key)])


def _find_sitting_date(root: Element) -> date | None:
    return find_first_date(root.xpath("string(//*[@name='OVERHEIDop.datumVergadering']/@content | //vergaderdatum)"))


def _split_segments(root: Element) -> list[TranscriptSegment]:
    """Return a segment for each `spreker`, heading and unattributed block.

    After acknowledging a motion in `motie-info`, the chair continues in a `tekst` element outside any `spreekbeurt`.
    """
    segments: list[TranscriptSegment] = []
    agenda_item = current_owner = None
    for element in root.iter("item-titel", "tussenkop", "al"):
        text = _get_text(element)
        owner = next(iter(element.xpath("ancestor::*[spreker or self::motie-info or self::noot][1]")), None)
        if owner is None and current_owner is not None and current_owner.tag == "motie-info":
            continuation = current_owner.xpath("ancestor::spreekbeurt[1]/following-sibling::*[1][self::tekst]")
            owner = current_owner if set(continuation) & set(element.iterancestors()) else None
        if element.tag != "al":
            agenda_item, owner = text if element.tag == "item-titel" else agenda_item, None
        if owner is not current_owner or not segments:
            label = None if owner is None else owner.find("spreker")
            segments.append(TranscriptSegment(None if label is None else _parse_speaker(label), [], agenda_item))
            current_owner = owner
        segments[-1].paragraphs.append(text)
    return segments


def _parse_speaker(label: Element) -> TurnSpeaker:
    prefix, party = (_get_text(label.find(tag)) for tag in ("voorvoegsels", "politiek"))
    name = " ".join(" ".join(label.xpath("naam//text()")).split())
    label_text = _get_text(label).removesuffix(":")
    if PATTERNS.chair.fullmatch(name):
        return TurnSpeaker(label_text, office=name, is_chair=True)
    return TurnSpeaker(label_text, name or None, prefix if PATTERNS.office.fullmatch(prefix) else None, party or None)


def _get_text(element: Element | None) -> str:
    text = "" if element is None else "".join(element.xpath(".//text()[not(ancestor::noot)]"))
    return " ".join(PRETTY_PRINT_GAP_PATTERN.sub("", re.sub(r"\n\s*", "\n ", text)).split())


READER = Reader((".xml",), read_handelingen_xml)
