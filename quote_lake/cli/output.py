"""Terminal output: query results and the summary of a run."""

import json
import sys

import duckdb

from quote_lake.core.errors import LakeError
from quote_lake.reporting.csv_output import write_csv
from quote_lake.storage.lake import Lake


def print_query_result(db: duckdb.DuckDBPyConnection, query: str, output_format: str) -> None:
    try:
        if (result := db.sql(_strip_query_terminator(query))) is None:
            return
        if output_format == "table":
            result.show(max_rows=100)
        elif output_format == "csv":
            write_csv(sys.stdout, result.columns, result.iter_rows(), line_end="\n")
        else:
            rows = [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
            print(json.dumps(rows, ensure_ascii=False, default=str))
    except duckdb.Error as error:
        raise LakeError(str(error)) from None


def replace_control_characters(text: str) -> str:
    """Replace non-printable characters with spaces, to prevent terminal escape injection from file contents."""
    return "".join(char if char.isprintable() else " " for char in text)


def _strip_query_terminator(query: str) -> str:
    """Remove trailing semicolons and comments, because DuckDB renders a table by nesting `query` as a subquery."""
    text = query.encode()  # A token's offset is in bytes.
    for offset, token_type in reversed(duckdb.tokenize(query)):
        if token_type != duckdb.token_type.comment and text[offset : offset + 1] != b";":
            break
        text = text[:offset]
    return text.decode()


MAX_LISTED_FAILURES = 20
CHAMPION_SUMMARY_SQL = """
select format('{} ({}): {}, ', task, language, model)
    || if(is_validated, format('macro-F1 {:.2f}', macro_f1), 'unvalidated')
from model_scores where is_champion order by all
"""


def format_run_summary(lake: Lake, files_read: int) -> str:
    with lake.connect() as db:
        file_counts = db.sql("select count(*), status from files group by all order by 1 desc").fetchall()
        quote_counts = db.sql("select count(*), source from quotes group by all order by 1 desc").fetchall()
        failed_files = db.sql(
            "select path, message from files where status = 'failed' and is_current order by 1"
        ).fetchall()
        champions = db.sql(CHAMPION_SUMMARY_SQL).fetchall()
        problems = db.sql("select step, problem from model_problems order by all").fetchall()
        # Failed files have their own lines below.
        warnings = db.sql(
            "select check_name, offenders[1:3] from check_results "
            "where not has_passed and check_name <> 'files_are_parsed' order by 1"
        )
        lines = [
            f"Published {lake.published_file}",
            f"  files:  {_format_counts(file_counts)} ({files_read:,} read in this run)",
            f"  quotes: {_format_counts(quote_counts)}",
            *(f"  model {line}" for (line,) in champions),
            *(f"  no model for {step}: {problem}" for step, problem in problems),
            *(f"  warning {name}: {'; '.join(offenders)}" for name, offenders in warnings.fetchall()),
            *(f"  failed {path}: {message}" for path, message in failed_files[:MAX_LISTED_FAILURES]),
        ]
    if len(failed_files) > MAX_LISTED_FAILURES:
        lines.append(
            f"  and {len(failed_files) - MAX_LISTED_FAILURES:,} more: select * from files where status = 'failed'"
        )
    return "\n".join(map(replace_control_characters, lines))


def _format_counts(rows: list[tuple[int, str]]) -> str:
    return ", ".join(f"{count:,} {name}" for count, name in rows) or "none"
