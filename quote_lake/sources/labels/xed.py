"""Reader for XED (Öhman et al. 2020): no header, and on each line a text, a tab and emotion numbers."""

import re

from quote_lake.core.labels import EMOTIONS
from quote_lake.formats.file import File
from quote_lake.languages.loader import detect_language
from quote_lake.schemas.documents import ParseResult, QuoteLabel
from quote_lake.sources.base import Reader
from quote_lake.sources.labels.examples import LabelFileExample, build_label_result, create_imported_label

LINE_PATTERN = re.compile(r"([^\t]*)\t([1-8](?:, ?[1-8])*) *")


def read_xed_labels(file: File) -> ParseResult | None:
    """Parse `file` as XED labels, or return None unless more than 90% of its lines match `LINE_PATTERN`."""
    matches = {
        line_number: LINE_PATTERN.fullmatch(line)
        for line_number, line in enumerate(file.text.split("\n"), 1)
        if line.strip()
    }
    valid_matches = {line_number: match for line_number, match in matches.items() if match}
    # The published projections contain a few malformed lines.
    if len(valid_matches) <= 0.9 * len(matches):
        return None
    language = detect_language(
        " ".join(sorted((match[1] for match in valid_matches.values()), key=len, reverse=True)[:20])
    )
    examples = (
        LabelFileExample(line_number, match[1].strip(), _parse_labels(match[2]), language=language)
        for line_number, match in valid_matches.items()
        if match[1].strip()
    )
    malformed_lines = sorted(matches.keys() - valid_matches.keys())
    message = (
        f"left out {len(malformed_lines)} lines without emotion numbers, from line {malformed_lines[0]} on"
        if malformed_lines
        else None
    )
    return build_label_result(examples, message)


def _parse_labels(numbers: str) -> list[QuoteLabel]:
    return [
        create_imported_label("emotion", "present" if str(number) in numbers else "absent", emotion)
        for number, emotion in enumerate(EMOTIONS, 1)
    ]


READER = Reader((".tsv",), read_xed_labels)
