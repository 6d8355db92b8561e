"""Reader for the Folketing's XML, in which each `Tale` element is a turn."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from quote_lake.formats.file import File
from quote_lake.formats.html import Element, get_element_text, parse_xml, strip_namespaces
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.segments import compute_revision, require_turns, split_speech
from quote_lake.sources.minutes.extraction.sitting import (
    SittingTurn,
    TurnSpeaker,
    assign_passages,
    build_sitting_document,
)
from quote_lake.text.dates import find_first_date

PSEUDO_SPEAKERS = {"MødeSlut", "Pause"}


def read_folketing_xml(file: File) -> ParseResult | None:
    """Parse `file` as a Folketing sitting, or return None if it has no `MetaMeeting` element."""
    if not re.search(r"<(?:\w+:)?MetaMeeting\b", file.text):
        return None
    root = strip_namespaces(parse_xml(file.text))
    turns = assign_passages(list(_iter_turns(root)))
    require_turns(turns, "Folketing sitting", "Tale")
    session, number = (
        get_element_text(root.find(f".//MetaMeeting/{tag}")) for tag in ("ParliamentarySession", "MeetingNumber")
    )
    is_provisional = root.get("edixistatus", "").casefold() == "foreløbig"
    sitting = Sitting("Folketinget", f"{number}. møde, samling {session}", session, is_provisional)
    document = build_sitting_document(
        sitting, _parse_sitting_date(root), turns, "da", "DK", "\n".join(_iter_paragraphs(root.find("DagsordenPlan")))
    )
    key = f"Folketinget {session} {number}" if session and number else None
    revision = compute_revision(not is_provisional, map(get_element_text, root.iter("LastModified")))
    return ParseResult([replace(document, key=key, revision=revision)])


def _parse_sitting_date(root: Element) -> date | None:
    return find_first_date(get_element_text(root.find(".//DateOfSitting")))


def _iter_turns(root: Element) -> Iterator[SittingTurn]:
    for speech in root.iter("Tale"):
        text, asides = split_speech(list(_iter_paragraphs(speech)), "da")
        if text and PSEUDO_SPEAKERS.isdisjoint(map(get_element_text, speech.iter("OratorRole", "OratorFirstName"))):
            yield SittingTurn(_parse_speaker(speech), text, asides, _get_agenda_item(speech))


def _iter_paragraphs(element: Element | None) -> Iterator[str]:
    """Yield the text of each `Exitus` in `element`. A `Linea` is not a paragraph: it ends at every full stop."""
    for paragraph in element.iter("Exitus") if element is not None else ():
        lines = paragraph.xpath(".//Linea[count(ancestor::Exitus[1] | $own) = 1]", own=paragraph)
        yield " ".join(" ".join("".join(line.xpath("Char//text()")) for line in lines).split())


def _parse_speaker(speech: Element) -> TurnSpeaker:
    first_name, last_name, party, role, label = (
        get_element_text(speech.find(f".//{tag}"))
        for tag in ("OratorFirstName", "OratorLastName", "GroupNameShort", "OratorRole", "TalerTitel")
    )
    is_chair = role.endswith(("formand", "formanden"))
    office = label.partition("(")[0].strip() if is_chair or "minister" in role else role
    return TurnSpeaker(
        label or None, f"{first_name} {last_name}".strip() or None, office or None, party or None, is_chair=is_chair
    )


def _get_agenda_item(speech: Element) -> str | None:
    titles = speech.xpath("ancestor::*/MetaFTAgendaItem/ShortTitle | ancestor::*/MetaFTAgendaSubItem/ShortTitle")
    return " / ".join(filter(None, map(get_element_text, titles))) or None


READER = Reader((".xml",), read_folketing_xml)
