"""Reader for a text file that contains one article."""

from quote_lake.formats.file import File
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.news.readers.prose import parse_single_article, reflow_paragraphs


def read_text_article(file: File) -> ParseResult:
    return parse_single_article(reflow_paragraphs(file.text))


READER = Reader((".txt", ".text"), read_text_article)
