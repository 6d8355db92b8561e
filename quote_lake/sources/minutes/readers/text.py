"""Reader for plain text with a label at the start of each turn, such as a kensakusystem download."""

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.minutes.extraction.transcript import parse_transcript
from quote_lake.sources.minutes.extraction.turns import TranscriptBlock


def read_minutes_text(file: File) -> ParseResult:
    """Parse `file` as a plain-text transcript."""
    if not file.text.strip():
        raise NoContentError("the file is empty")
    if file.text.lstrip().lower().startswith(("<!doctype", "<html", "<?xml", '{"', "{\n")):
        raise UnreadableFileError("HTML, XML or JSON in a text file: give it the suffix of its format")
    return parse_transcript("", [TranscriptBlock(file.text)])


READER = Reader((".txt", ".text", ".md"), read_minutes_text)
