"""Every source and its readers. The first reader that accepts a file parses it, so fallbacks come last."""

from quote_lake.core.errors import NoContentError
from quote_lake.formats.file import File
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Source, parse_with_first_match

SOURCES = {
    source.name: source
    for source in (
        Source(
            "news",
            ("readers.exports", "readers.archive", "readers.plain", "readers.rows", "readers.web", "readers.word"),
            language_subjects=("columns", "dates", "news", "print"),
        ),
        Source(
            "minutes",
            (
                "readers.dbsearch",
                "readers.diet",
                "readers.discussnet",
                "readers.folketing",
                "readers.folketing_page",
                "readers.handelingen",
                "readers.hansard",
                "readers.mhtml",
                "readers.pdf",
                "readers.speech_table",
                "readers.text",
                "readers.vlos",
                "readers.voices",
                "readers.generic_html",
                "readers.parlamint",
            ),
            language_subjects=("columns", "dates", "debates", "minutes", "news", "print"),
        ),
        # A page of a dossier often needs OCR, so it takes much longer than a page of news.
        Source(
            "wob",
            ("readers.paged_documents", "readers.spreadsheet", "readers.text_documents"),
            language_subjects=("dates", "dossiers", "opinions"),
            pages_per_job=3,
        ),
        Source("labels", ("poliinfo4", "polstance", "xed", "general"), language_subjects=("columns", "dates")),
        Source("reference", ("parlamint", "tables"), language_subjects=("columns", "dates", "reference")),
    )
}


def parse_file(file: File) -> ParseResult:
    """Parse `file` with the readers of its source. Raise `NoContentError` if none reads its suffix."""
    readers = SOURCES[file.source].readers
    suffixes = sorted({suffix for reader in readers for suffix in reader.suffixes})
    if file.suffix not in suffixes:
        raise NoContentError(
            f"inbox/{file.source} reads {', '.join(suffixes)}, and this is {file.suffix or 'unsuffixed'}"
        )
    return parse_with_first_match(readers, file)
