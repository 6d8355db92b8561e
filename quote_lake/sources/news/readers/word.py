"""Reader for a Word or RTF document that contains one article."""

from quote_lake.formats.file import File
from quote_lake.formats.rtf import read_rtf_paragraphs
from quote_lake.formats.word import read_docx_paragraphs
from quote_lake.schemas.documents import ParseResult
from quote_lake.sources.base import Reader
from quote_lake.sources.news.readers.prose import parse_single_article, reflow_paragraphs


def read_word_article(file: File) -> ParseResult:
    read_paragraphs = read_rtf_paragraphs if file.suffix == ".rtf" else read_docx_paragraphs
    return parse_single_article(reflow_paragraphs("\n\n".join(read_paragraphs(file.data))))


READER = Reader((".docx", ".rtf"), read_word_article)
