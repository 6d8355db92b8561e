"""Match each topic's search against the parse cache. Results are cached per batch, so only new batches are searched."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from quote_lake.core.files import create_atomic_path
from quote_lake.core.hashing import compute_content_id
from quote_lake.ingestion.cache import ParseCache
from quote_lake.settings.topics import TopicSettings
from quote_lake.storage.lake import Lake
from quote_lake.text.search_query import fold_text_expression, parse_search_query

ID_COLUMNS = ("reading_id", "document_id", "quote_id")


def find_topic_matches(lake: Lake, topics: Mapping[str, TopicSettings]) -> pl.DataFrame:
    """Return the rows of input.topic_matches."""
    directory = lake.parquet_directory / "topics"
    directory.mkdir(parents=True, exist_ok=True)
    searches_id = compute_content_id(
        *((name, parse_search_query(topic.search), topic.language) for name, topic in topics.items())
    )
    batches = {
        directory / f"{compute_content_id(searches_id, file.relative_to(lake.parquet_directory))}.parquet": file.parent
        for file in ParseCache(lake).list_table_files("read.quotes")
    }
    for stale_path in set(directory.iterdir()) - set(batches):
        stale_path.unlink()
    if not batches:
        return pl.DataFrame(schema=dict.fromkeys(("topic", *ID_COLUMNS), pl.String))
    return pl.concat(_load_batch_matches(result_path, batch, topics) for result_path, batch in batches.items())


def _load_batch_matches(result_path: Path, batch: Path, topics: Mapping[str, TopicSettings]) -> pl.DataFrame:
    """Return the matches that are cached in `result_path`. If it is missing or damaged, search `batch` first."""
    with suppress(OSError, pa.ArrowException), pq.ParquetFile(result_path, page_checksum_verification=True) as file:
        return pl.DataFrame(file.read())
    matches = _search_batch(batch, topics).collect(engine="streaming")
    with create_atomic_path(result_path) as temporary_path:
        pq.write_table(matches.to_arrow(), temporary_path, write_page_checksum=True)
    return matches


def _search_batch(batch: Path, topics: Mapping[str, TopicSettings]) -> pl.LazyFrame:
    documents = pl.scan_parquet(batch / "read.documents.parquet", glob=False)
    quotes = pl.scan_parquet(batch / "read.quotes.parquet", glob=False)
    texts = pl.concat(
        [
            documents.select(
                *ID_COLUMNS, "language", text=pl.concat_str("title", "text", separator="\n", ignore_nulls=True)
            ),
            quotes.join(documents.select(*ID_COLUMNS[:2], "language"), on=ID_COLUMNS[:2]).select(
                *ID_COLUMNS, pl.coalesce("language", "language_right"), "text"
            ),
        ]
    ).with_columns(fold_text_expression(pl.col("text")))
    topic_expressions = [
        pl.when(
            parse_search_query(topic.search).to_expression(pl.col("text")),
            topic.language is None or pl.col.language == topic.language,
        ).then(pl.lit(name))
        for name, topic in topics.items()
    ]
    return texts.select(*ID_COLUMNS, topic=pl.concat_list(topic_expressions)).explode("topic").drop_nulls("topic")
