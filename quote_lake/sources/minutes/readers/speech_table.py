"""Reader for a table with one turn per row, such as a ParlSpeech corpus."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.formats.tabular import headers, sheets
from quote_lake.languages.loader import detect_any_language, load_language_data
from quote_lake.schemas.documents import Document, ParseResult
from quote_lake.schemas.sources import Sitting
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.patterns import MINUTES_PATTERNS, TRANSCRIPT_LANGUAGE, load_pattern_set
from quote_lake.sources.minutes.extraction.segments import TranscriptSegment, build_turns
from quote_lake.sources.minutes.extraction.sitting import TurnSpeaker, build_sitting_document
from quote_lake.sources.minutes.extraction.speaker_labels import parse_latin_label

SPEECH_COLUMNS = headers.get_column_aliases(
    *("first_name", "last_name", "party", "role", "date", "country", "language", "agenda", "is_chair", "session"),
    speaker="name",
    text="speech",
    assembly="parliament",
)
MISSING_VALUES = {"NA", "N/A", "NaN", "nan", "NULL", "null", "None", "-"}
TRUE_VALUES = {"true", "1", "yes", "t"}
INLINE_LABEL_PATTERN = re.compile(r"(?P<name>[^()\n]{3,80}?) ?\((?P<party>[^()\n]{1,40})\):?\s")
CORPUS_NAME_PATTERN = re.compile(r"(?P<country>[A-Z]{2})-\w")
"""ParlSpeech names a parliament by country and chamber: DE-Bundestag."""
FOLKETING_SESSION_PATTERN = re.compile(r"(?:19|20)\d\d[1-3]")
LANGUAGE_SAMPLE_ROWS = 10


def read_speech_table(file: File) -> ParseResult:
    """Parse `file` as one sitting for each combination of assembly, session and date."""
    table = sheets.read_table(file, SPEECH_COLUMNS, ("text",))
    if table is None or table.columns.isdisjoint({"speaker", "last_name", "party"}):
        if file.suffix == ".json":
            raise NoContentError("no speech: JSON without tenant_minutes, speechRecord, or the keys text and speaker")
        raise UnreadableFileError("not a table of speeches: expected the columns text, and speaker or party")
    if file.suffix not in sheets.RECORD_SUFFIXES:
        headers.validate_date_column(table)
    cleaned_rows = (
        replace(row, cells={column: cell for column, cell in row.cells.items() if cell not in MISSING_VALUES})
        for row in table.rows
    )
    rows = [row for row in cleaned_rows if row["text"]]
    if not rows:
        raise NoContentError("no row has a value in the text column")
    rows_by_sitting: defaultdict[tuple[date | None, str, str, str], list[sheets.SheetRow]] = defaultdict(list)
    for row, held_on in zip(rows, sheets.parse_row_dates(rows, "date"), strict=True):
        rows_by_sitting[held_on, row["assembly"], row.get_code("session"), row["country"]].append(row)
    empty_count = len(table.rows) - len(rows)
    notice = f"skipped {empty_count:,} of {len(table.rows):,} rows with empty text" if empty_count else None
    documents = (_build_sitting(sitting_rows, key[0]) for key, sitting_rows in rows_by_sitting.items())
    return ParseResult(documents, message=sheets.join_notices(notice, table.message))


def _build_sitting(rows: Sequence[sheets.SheetRow], held_on: date | None) -> Document:
    session, stated_language = rows[0].get_code("session"), rows[0]["language"].lower()
    sample = " ".join(sorted((row["text"] for row in rows[:LANGUAGE_SAMPLE_ROWS]), key=len, reverse=True))
    language = stated_language if re.fullmatch("[a-z]{2}", stated_language) else detect_any_language(sample)
    assembly, country = _identify_assembly(rows[0], language)
    scope = None if country else assembly
    preamble, turns = build_turns((_parse_row(row, language, scope) for row in rows), language)
    title = " ".join(str(part) for part in (assembly, session, held_on) if part) or None
    is_upper_house = assembly in ("Eerste Kamer", "House of Lords", "参議院")
    sitting = Sitting(assembly, title, session or None, is_upper_house=is_upper_house)
    stated_country = rows[0].get_code("country").upper()
    country = stated_country if re.fullmatch("[A-Z]{2}", stated_country) else country
    return build_sitting_document(sitting, held_on, turns, language, "GB" if country == "UK" else country, preamble)


def _identify_assembly(row: sheets.SheetRow, language: str) -> tuple[str | None, str | None]:
    """Return the assembly of `row`, and its country if it is a national parliament."""
    assembly = row["assembly"]
    if not assembly and language == "da" and FOLKETING_SESSION_PATTERN.fullmatch(row.get_code("session")):
        assembly = "Folketinget"
    for data in load_language_data("minutes").values():
        for name, pattern in data.get("parliaments", {}).items():
            if re.search(pattern, assembly, re.IGNORECASE):
                return name, data["country"]["code"]
    corpus_name = CORPUS_NAME_PATTERN.match(assembly)
    return assembly or None, corpus_name["country"] if corpus_name else None


def _parse_row(row: sheets.SheetRow, language: str, scope: str | None) -> TranscriptSegment:
    text = "\n".join(" ".join(line.split()) for line in row["text"].split("\n"))
    name, text = _split_inline_label(
        text, row["speaker"] or f"{row['first_name']} {row['last_name']}".strip(), row["party"], language
    )
    speaker = _parse_speaker(name, row["role"], language)
    speaker = replace(
        speaker,
        party=row["party"] or speaker.party,
        scope=scope,
        is_chair=speaker.is_chair or row.get_code("is_chair").lower() in TRUE_VALUES,
    )
    return TranscriptSegment(speaker, text.split("\n"), row["agenda"] or None)


def _split_inline_label(text: str, name: str, party: str, language: str) -> tuple[str, str]:
    """Return the speaker's name and `text` without a leading label that agrees with the row's `name` or `party`."""
    if language == TRANSCRIPT_LANGUAGE and (match := MINUTES_PATTERNS.diet_label.match(text)):
        return name, text[match.end() :]
    match = INLINE_LABEL_PATTERN.match(text)
    if not match or not _has_label_patterns(language):
        return name, text
    patterns = load_pattern_set("minutes", language)
    label = parse_latin_label(match[0].rstrip(": \n"), patterns)
    if not label or not (label.name == name if name else match["party"] == party or label.office):
        return name, text
    text = text[match.end() :]
    speech_kind = re.match(rf"\(?{patterns.speech_kind.pattern}\)?:? (?=[^a-zæøå])", text)
    return name or match[0].rstrip(": \n"), text[speech_kind.end() if speech_kind else 0 :]


@lru_cache(maxsize=2**12)
def _parse_speaker(label: str, role: str, language: str) -> TurnSpeaker:
    if not _has_label_patterns(language):
        return TurnSpeaker(label or None, label or None, role or None)
    patterns = load_pattern_set("minutes", language)
    speaker = parse_latin_label(label, patterns, is_recurring=True)
    # "Juhl, Ib" is Ib Juhl.
    speaker = speaker or TurnSpeaker(label or None, " ".join(label.split(", ", 1)[::-1]) or None)
    is_chair = speaker.is_chair or bool(patterns.chair.fullmatch(role))
    return replace(speaker, office=role or speaker.office, is_chair=is_chair)


def _has_label_patterns(language: str) -> bool:
    return "clerk" in load_language_data("minutes").get(language, ())


READER = Reader((*sheets.SUFFIXES, *sheets.RECORD_SUFFIXES), read_speech_table)
