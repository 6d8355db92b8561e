"""Reader for plain or annotated ParlaMint TEI, in which each `u` element is a turn.

Names and parties are resolved later from the corpus's `listPerson`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import XML_ID, XML_LANG, Element, get_element_text, parse_xml, strip_namespaces
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.sitting import (
    SittingTurn,
    TurnSpeaker,
    assign_passages,
    build_sitting_document,
)
from quote_lake.text.dates import find_first_date

ASIDE_TAGS = ("note", "vocal", "kinesic", "incident", "gap")


def read_parlamint_sitting(file: File) -> ParseResult:
    """Parse `file` as a ParlaMint sitting."""
    root = strip_namespaces(parse_xml(file.text))
    if root.tag in ("listPerson", "listOrg"):
        raise NoContentError("ParlaMint's lists of people and parties belong in inbox/reference")
    if root.tag in ("teiCorpus", "taxonomy"):
        raise NoContentError("no speech: the root or a taxonomy of a ParlaMint corpus")
    if root.tag != "TEI":
        raise UnreadableFileError(
            f"unsupported XML root <{root.tag}>: expected Folketing, Handelingen, VLOS, Hansard or ParlaMint XML"
        )
    turns = assign_passages(list(_iter_turns(root)))
    if not turns:
        raise UnreadableFileError("no turn in this TEI document: expected a u element with text")
    language = _get_language(root)
    held_on = find_first_date(root.xpath("string((//setting/date/@when | //setting/date/@from)[1])"))
    houses = set(" ".join(root.xpath("//titleStmt/meeting/@ana")).split()) & {"#parla.upper", "#parla.lower"}
    meeting = _find_title(root, "sub", language) or _find_title(root, "main", language)
    sitting = Sitting(_get_assembly_id(root), meeting, is_upper_house=houses == {"#parla.upper"})
    # The plain and the annotated file of a sitting are one document. The plain one has the original spacing.
    document_id = root.get(XML_ID, "")
    document = build_sitting_document(sitting, held_on, turns, language, _get_country(root))
    return ParseResult(
        [
            replace(
                document, key=document_id.removesuffix(".ana") or None, revision=int(not document_id.endswith(".ana"))
            )
        ]
    )


def _get_language(element: Element) -> str | None:
    """Return the language that `element` declares or inherits, without its region."""
    return str(element.xpath("string(ancestor-or-self::*[@xml:lang][1]/@xml:lang)")).partition("-")[0] or None


def _get_country(root: Element) -> str | None:
    """Return the country code of the sitting's setting, or else that of the corpus name in its id."""
    corpus_match = re.match(r"ParlaMint-([A-Z]{2})", root.get(XML_ID, ""))
    key = str(root.xpath("string(//setting/name[@type='country']/@key)"))
    return key[:2] or (corpus_match[1] if corpus_match else None)


def _get_assembly_id(root: Element) -> str | None:
    """Return the corpus name and the chamber's id in `listOrg`, since a sitting does not name its chamber."""
    corpus = root.get(XML_ID, "").partition("_")[0]
    chamber = root.xpath("string(//titleStmt/meeting/@corresp)").replace("#", "")
    return f"{corpus} {chamber}".strip() or None


def _find_title(root: Element, kind: str, language: str | None) -> str | None:
    titles = root.findall(f".//titleStmt/title[@type='{kind}']")
    return get_element_text(min(titles, key=lambda title: title.get(XML_LANG) != language, default=None)) or None


def _iter_turns(root: Element) -> Iterator[SittingTurn]:
    agenda_item = label = None
    for element in root.xpath("//body//head | //body//u | //body//note[@type='speaker'][not(ancestor::u)]"):
        if element.tag == "head":
            agenda_item = get_element_text(element)
        elif element.tag == "note":
            label = get_element_text(element)
        else:
            asides = [get_element_text(child) for child in element.iter(*ASIDE_TAGS)]
            for child in list(element.iter(*ASIDE_TAGS, "linkGrp")):
                child.clear(keep_tail=True)
            paragraphs = {segment: _render_paragraph(segment) for segment in element.findall("seg") or [element]}
            if text := "\n".join(filter(None, paragraphs.values())):
                language = _get_language(max(paragraphs, key=lambda segment: len(paragraphs[segment])))
                yield SittingTurn(
                    _parse_speaker(element, label), text, list(filter(None, asides)), agenda_item, language=language
                )
            label = None


def _render_paragraph(segment: Element) -> str:
    # A contraction is a `w` element with its parts nested inside it.
    tokens = segment.xpath(".//w[not(ancestor::w)] | .//pc[not(ancestor::w)]")
    spaced_tokens = (
        "".join(get_element_text(token).split()) + ("" if token.get("join") in ("right", "both") else " ")
        for token in tokens
    )
    return "".join(spaced_tokens).strip() or get_element_text(segment)


def _parse_speaker(turn: Element, label: str | None) -> TurnSpeaker:
    roles = [reference.removeprefix("#") for reference in turn.get("ana", "").split()]
    office = next((role for role in roles if role in ("chair", "guest")), None)
    return TurnSpeaker(
        label, office=office, ref=turn.get("who", "").removeprefix("#") or None, is_chair=office == "chair"
    )


READER = Reader((".xml",), read_parlamint_sitting)
