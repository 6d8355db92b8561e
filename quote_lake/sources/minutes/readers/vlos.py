"""Reader for the Tweede Kamer's VLOS reports, in which each `woordvoerder` or `interrumpant` element is a turn."""

from dataclasses import replace

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.html import Element, get_element_text, parse_xml, strip_namespaces
from quote_lake.schemas.documents import ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.patterns import load_pattern_set
from quote_lake.sources.minutes.extraction.segments import TranscriptSegment, build_turns, compute_revision
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker, assign_passages, build_sitting_document
from quote_lake.sources.minutes.extraction.speaker_labels import NAME_PARTICLES, parse_latin_label
from quote_lake.text.dates import find_first_date

PATTERNS = load_pattern_set("minutes", "nl")
STATUS_RANKS = {"Casco": 0, "Ongecorrigeerd": 1, "Gecorrigeerd": 2, "Gerectificeerd": 3}
TURN_TAGS = ("woordvoerder", "interrumpant")
MAX_LABEL_CHARS = 120


def read_vlos_report(file: File) -> ParseResult | None:
    """Parse `file` as a report from the Gegevensmagazijn, or return None if it has no `vlosCoreDocument` element."""
    if "vlosCoreDocument" not in file.text:
        return None
    root = strip_namespaces(parse_xml(file.text))
    if (meeting := root.find("vergadering")) is None:
        raise UnreadableFileError("no meeting in this VLOS report: expected a vergadering element")
    preamble, turns = build_turns(_split_segments(meeting), "nl")
    if not turns:
        raise NoContentError("no speech: a VLOS report that lists the speakers without their text")
    title, session, day = (get_element_text(meeting.find(tag)) for tag in ("titel", "vergaderjaar", "datum"))
    status_rank = STATUS_RANKS.get(root.get("status"), 0)
    assembly = meeting.get("kamer") or "Tweede Kamer"
    is_provisional = status_rank < STATUS_RANKS["Gecorrigeerd"]
    sitting = Sitting(assembly, title or None, session or None, is_provisional, assembly == "Eerste Kamer")
    document = build_sitting_document(sitting, find_first_date(day), assign_passages(turns), "nl", "NL", preamble)
    key = meeting.get("objectid") and f"VLOS {meeting.get('objectid')}"
    revision = compute_revision(status_rank, [root.get("Timestamp", "")])
    return ParseResult([replace(document, key=key, revision=revision)])


def _split_segments(meeting: Element) -> list[TranscriptSegment]:
    """Return the segments of `meeting`. A label inside an element overrides its speaker from there on."""
    segments: list[TranscriptSegment] = []
    speakers: dict[Element, TurnSpeaker | None] = {}
    current_owner = None
    for paragraph in meeting.iter("alineaitem"):
        text, owner = get_element_text(paragraph), _find_owner(paragraph)
        is_first = owner not in speakers
        speaker = speakers[owner] = _parse_speaker(owner) if is_first else speakers[owner]
        is_label = text.endswith(":") and len(text) <= MAX_LABEL_CHARS and paragraph.find("nadruk") is not None
        label = parse_latin_label(text[:-1].strip(), PATTERNS) if is_label else None
        if speaker and is_label and (is_first or text[:-1] == speaker.label):
            label = replace(speaker, label=text[:-1], is_chair=speaker.is_chair or bool(label and label.is_chair))
        speakers[owner] = label or speaker
        if label or owner is not current_owner:
            agenda_item = paragraph.xpath("normalize-space(ancestor::activiteit[1]/onderwerp)")
            segments.append(TranscriptSegment(speakers[owner], [], agenda_item or None))
            current_owner = owner
        if not label:
            segments[-1].paragraphs.append(text)
    return segments


def _find_owner(paragraph: Element) -> Element:
    """Return the nearest turn or procedural fragment around `paragraph`. A member reads out a motion's text."""
    is_motion = bool(paragraph.xpath("ancestor::alineagroep[@type='Motietekst']"))
    owners = (
        element
        for element in paragraph.iterancestors()
        if element.tag in TURN_TAGS
        or element.get("type") == "Motieinfo"
        or (element.tag == "draadboekfragment" and not is_motion)
    )
    return next(owners, paragraph.getparent())


def _parse_speaker(owner: Element) -> TurnSpeaker | None:
    if owner.tag not in TURN_TAGS:
        return None
    given_name, name, party, office = (
        get_element_text(owner.find(f"spreker/{tag}")) for tag in ("voornaam", "verslagnaam", "fractie", "functie")
    )
    name = name or get_element_text(owner.find("spreker/achternaam"))
    # `verslagnaam` includes the given name only if two members share the surname.
    if given_name and not name.startswith(f"{given_name} "):
        has_particle = name.partition(" ")[0].lower() in NAME_PARTICLES
        name = f"{given_name} {name[0].lower() + name[1:] if has_particle else name}"
    is_chair = get_element_text(owner.find("isvoorzitter")) == "true"
    return TurnSpeaker(
        None, name or None, "voorzitter" if is_chair else office or None, party or None, is_chair=is_chair
    )


READER = Reader((".xml",), read_vlos_report)
