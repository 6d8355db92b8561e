"""A warehouse loaded with parse results that a test constructs, to test the SQL independently of the extractors."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime

from quote_lake.core.hashing import compute_content_id
from quote_lake.formats.file import File
from quote_lake.ingestion.cache import ParseCache
from quote_lake.ingestion.file_names import find_file_name_dates
from quote_lake.ingestion.tables import build_arrow_tables
from quote_lake.orchestration.assets import ingestion
from quote_lake.orchestration.assets.ingestion import facts, topic_matches
from quote_lake.schemas.documents import Document, ParseResult, Quote
from quote_lake.schemas.inputs import Arrival, Decision, FileNameDate
from quote_lake.sources.registry import parse_file
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.database import Warehouse


def make_quote(tag, name=None, text=None, **fields):
    """Return a Quote whose external_id is `tag`, by which the test looks it up."""
    return Quote(text or f"Ord om {tag}", 0, 0, speaker_name=name, external_id=tag, **fields)


def make_document(day, *quotes, prose="", kind="article", language="da", **fields):
    text, positioned_quotes = prose, []
    for quote in quotes:
        text += "\n\n"
        positioned_quotes.append(replace(quote, char_start=len(text), char_end=len(text) + len(quote.text)))
        text += quote.text
    published_on = date.fromisoformat(day) if day else None
    return Document(text, kind, published_on=published_on, language=language, quotes=positioned_quotes, **fields)


def assign_inbox_paths(*documents, source="news"):
    return {f"{source}/{index}.txt": document for index, document in enumerate(documents)}


class WarehouseHarness:
    def __init__(self, warehouse):
        self.warehouse = warehouse

    def fetch_rows(self, sql, *parameters):
        return self.warehouse.fetch_frame(sql, *parameters).rows()

    def fetch_quote_columns(self, tag, columns):
        """Return `columns` of the quote whose external_id is `tag`: a scalar for one column, otherwise a tuple."""
        (row,) = self.fetch_rows(f"select {columns} from quotes where external_id = ?", tag)
        return row if len(row) > 1 else row[0]

    def load_decisions(self, *decisions):
        self.warehouse.load_table(
            Decision, [replace(decision, decision_id=index) for index, decision in enumerate(decisions)]
        )

    def fetch_check_values(self, check):
        return [value for (value,) in self.fetch_rows(f"select value from checks.{check} order by value")]


@contextmanager
def open_warehouse(home, files, settings=""):
    """Yield a WarehouseHarness for a new lake in `home`.

    `files` maps an inbox path to a Document, to text for the real readers, or to a list of versions of either.
    """
    lake = Lake.from_home(home).create_directories()
    lake.settings_file.write_text(settings, encoding="utf-8")
    arrivals, parsed_tables = [], []
    versions = [
        (path, version)
        for path, contents in files.items()
        for version in (contents if isinstance(contents, list) else [contents])
    ]
    for index, (path, content) in enumerate(versions):
        source, suffix, content_id = path.split("/")[0], path[path.rindex(".") :], compute_content_id(path, content)
        parse_result = (
            parse_file(File(source, suffix, content.encode())) if isinstance(content, str) else ParseResult([content])
        )
        parsed_tables.append(build_arrow_tables(content_id, parse_result))
        arrivals.append(
            Arrival(
                content_id, path, source, suffix, content_id, 1, content_id, None, index, None, None, datetime.now()
            )
        )
    ParseCache(lake).write_batch("news", parsed_tables)
    with Warehouse.open(lake) as warehouse:
        warehouse.load_table(Arrival, arrivals)
        warehouse.load_table(FileNameDate, find_file_name_dates(arrivals))
        for asset in (ingestion.settings, facts, topic_matches):
            asset(warehouse=warehouse)
        yield WarehouseHarness(warehouse)
