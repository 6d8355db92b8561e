"""Reader for MHTML web archives, which contain a page and its frames."""

from email import message_from_bytes
from typing import cast

from quote_lake.core.errors import LakeError, NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader, parse_with_first_match
from quote_lake.sources.minutes.readers import dbsearch, generic_html, voices

FRAME_READERS = (dbsearch.READER, voices.READER, generic_html.READER)


def read_mhtml_archive(file: File) -> ParseResult:
    """Parse each HTML frame in `file` and merge the results. A frame's error is raised only if no frame has turns."""
    frames = [part for part in message_from_bytes(file.data).walk() if part.get_content_type() == "text/html"]
    if not frames:
        raise UnreadableFileError("no page in this web archive: expected a text/html part; is it misnamed or cut off?")
    parse_results: list[ParseResult] = []
    failures: list[LakeError] = []
    for frame in frames:
        frame_file = File(file.source, ".html", cast(bytes, frame.get_payload(decode=True)))
        try:
            parse_results.append(parse_with_first_match(FRAME_READERS, frame_file))
        except (NoContentError, UnreadableFileError) as error:
            failures.append(error)
    facts = [fact for parse_result in parse_results for fact in parse_result.facts]
    if documents := [document for parse_result in parse_results for document in parse_result.documents]:
        return ParseResult(documents, facts)
    if failures:
        raise max(failures, key=lambda error: isinstance(error, UnreadableFileError))
    return ParseResult(facts=facts, status="skipped", message=parse_results[0].message)


READER = Reader((".mhtml", ".mht"), read_mhtml_archive)
