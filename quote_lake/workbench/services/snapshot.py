"""Read a published snapshot, with in-memory tables for low-latency queries."""

from collections import namedtuple
from collections.abc import Callable, Hashable
from functools import cache
from threading import Thread
from typing import Any, cast

import duckdb

from quote_lake.core.errors import LakeError
from quote_lake.core.sql_literals import format_sql_string
from quote_lake.storage.lake import DUCKDB_OFFLINE_CONFIG, Lake

HALF_WIDTH_CHARS = "".join(map(chr, range(0x21, 0x7F)))
FULL_WIDTH_CHARS = "".join(map(chr, range(0xFF01, 0xFF5F)))

# The columns that Explore filters on, one row per quote. Decompressing and lower-casing a million texts takes seconds,
# so it is done once per snapshot. The result stays in memory: an index on disk could retain erased text.
LISTING_SQL = f"""
with stances as (
    select quote_id, target, arg_min(label, precedence) as label
    from (
        select quote_id, target, label, 1 as precedence from standing_labels where task = 'stance'
        union all
        select quote_id, target, text_only_label, 2 from stance_predictions where is_validated
    )
    group by all
    having arg_min(label, precedence) <> 'unrelated'
)
select
    q.rowid as position, quote_id, document_id, speaker_id, party, source, said_on, is_off_topic, is_chair,
    t.topics, s.targets, s.stances,
    -- A single sort key is faster than two. Undated quotes sort last.
    (date '9999-12-31' - coalesce(said_on, date '0001-01-01')) * 10_000_000_000 + q.rowid as age,
    lower(if(
        language = 'ja',
        translate(text, {format_sql_string(FULL_WIDTH_CHARS)}, {format_sql_string(HALF_WIDTH_CHARS)}),
        text
    )) as folded_text
from quotes q
left join (select quote_id, list(topic) as topics from quote_topics group by all) t using (quote_id)
left join (select quote_id, list(target) as targets, list(label) as stances from stances group by all) s
    using (quote_id)
where duplicate_of is null
"""


def fold_case_and_width(text: str) -> str:
    """Normalize `text` in the same way as the `folded_text` column of `LISTING_SQL`."""
    return text.translate(str.maketrans(FULL_WIDTH_CHARS, HALF_WIDTH_CHARS)).lower()


class SnapshotReader:
    def __init__(self, lake: Lake) -> None:
        lake.connect().close()  # Raises a descriptive error if the lake is empty or its format is too new.
        self.path = lake.published_file.resolve()
        spill_directory = str(lake.warehouse_file.with_name("workbench.tmp"))
        self._db = duckdb.connect(
            config={**DUCKDB_OFFLINE_CONFIG, "memory_limit": "2GB", "temp_directory": spill_directory}
        )
        self._db.execute(f"attach {format_sql_string(self.path)} as lake (read_only); set search_path = 'memory,lake'")
        self._db.execute(f"create view listing as {LISTING_SQL}")
        self._cache: dict[Hashable, Any] = {}
        self._is_warm = False
        self.warmup_thread = Thread(target=self._materialize_tables)
        self.warmup_thread.start()

    def fetch_rows(self, sql: str, **parameters: object) -> list[Any]:
        """Run `sql` and return its rows as named tuples. `parameters` that it does not reference are ignored."""
        with self._db.cursor() as db:
            db.execute("set search_path = 'memory,lake'; set enable_progress_bar = false")
            (statement,) = db.extract_statements(sql)
            try:
                db.execute(statement, {name: parameters[name] for name in statement.named_parameters})
            except duckdb.CatalogException as error:
                raise LakeError(
                    f"The snapshot is from an earlier version of Quote Lake. Update it with: quote-lake run ({error})"
                ) from error
            row_type = _create_row_type(tuple(column for column, *_ in db.description))
            return [row_type(*row) for row in db.fetchall()]

    def fetch_row(self, sql: str, **parameters: object) -> Any:
        return next(iter(self.fetch_rows(sql, **parameters)), None)

    def fetch_predictions(self, quote_id: str) -> list[Any]:
        """Return the predictions for `quote_id`. After warm-up they are fetched by rowid, because a scan is slow."""
        rowid_filter = "true"
        if self._is_warm:
            index_rows = self.fetch_rows(
                "select position from prediction_index where key = hash($id::text)", id=quote_id
            )
            rowid_filter = f"rowid in ({', '.join(str(row.position) for row in index_rows) or -1})"
        return self.fetch_rows(
            f"from predictions where {rowid_filter} and quote_id = $id order by task, target", id=quote_id
        )

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the value cached under `key`, calling `compute` on a miss. A snapshot is immutable."""
        if key not in self._cache:
            self._cache[key] = compute()
        return cast(T, self._cache[key])

    def _materialize_tables(self) -> None:
        """Create the in-memory tables. Until then, the `listing` view returns the same rows more slowly."""
        self.fetch_rows(f"create table materialized_listing as {LISTING_SQL}")
        self.fetch_rows("create or replace view listing as from materialized_listing")
        self.fetch_rows(
            "create table prediction_index as "
            "select hash(quote_id) as key, rowid as position from predictions order by 1"
        )
        self._is_warm = True


@cache
def _create_row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)
