"""Render a snapshot as one self-contained HTML page, with statistics and file names but no quote text."""

from importlib.metadata import version
from pathlib import Path

from duckdb import DuckDBPyConnection

from quote_lake.core.files import write_atomically
from quote_lake.storage.lake import Lake

MAX_LISTED_FAILED_FILES = 25
NEW_FILES_SQL = """(select files.* from files join arrivals using (file_id), lake_info
    where arrived_at > coalesce(previous_published_at, '-infinity'))"""
REPORT_TABLE_QUERIES = {
    "sources": """select source, count(distinct document_id) as documents, count(*) as quotes,
        count(distinct speaker_id) as speakers, min(said_on) as first, max(said_on) as last
        from counted_quotes() group by all order by quotes desc, source""",
    "bills": """pivot (
            select assembly, year, target as bill, title, method, labelled, predicted, label, quotes from stance_by_bill
        ) on label in ('for', 'against', 'neutral') using sum(quotes)
        order by least("for", against) desc, labelled + predicted desc, assembly, year, bill, title limit 8""",
    "coverage": """select topic, target, source, country, language, labels, advice from coverage
        where missing is not null order by quotes desc, topic, target, source, country, language limit 8""",
    "checks": """select claim, is_blocking, has_passed, offender_count, offenders[1:5] as offenders
        from check_results order by has_passed, is_blocking desc, check_name""",
    "added": f"""select source, count(*) filter (status = 'ok') as read,
        count(*) filter (status = 'skipped') as skipped, count(*) filter (status = 'failed') as failed,
        coalesce(sum(quotes), 0) as quotes
        from {NEW_FILES_SQL} left join (
            select file_id, count(*) as quotes from quotes join documents using (document_id) group by all
        ) using (file_id) group by all order by source""",
    "failed": f"""select path, message, count(*) over () as total from files where status = 'failed' and is_current
        order by file_id not in (select file_id from {NEW_FILES_SQL}), path limit {MAX_LISTED_FAILED_FILES}""",
}


def refresh_report(lake: Lake) -> tuple[Path, bool]:
    """Write the lake's report.html unless it matches the published snapshot. Return its path and whether it changed."""
    report_path = lake.home / "report.html"
    with lake.connect() as db:
        if report_path.exists() and _format_generator_tag(db).encode() in report_path.read_bytes():
            return report_path, False
        write_atomically(report_path, render_report(db).encode())
    return report_path, True


def render_report(db: DuckDBPyConnection, frozen_as: str | None = None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from quote_lake.reporting.queries import (
        build_composition_panels,
        build_model_panels,
        build_seat_panels,
        build_stance_panels,
        build_tone_panels,
    )

    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    return environment.get_template("report.html").render(
        generator_tag=_format_generator_tag(db),
        frozen_as=frozen_as,
        info=db.sql("from lake_info").to_arrow_table().to_pylist()[0],
        tables={name: db.sql(sql).to_arrow_table().to_pylist() for name, sql in REPORT_TABLE_QUERIES.items()},
        seats=list(build_seat_panels(db)),
        composition=list(build_composition_panels(db)),
        stance=list(build_stance_panels(db)),
        tone=list(build_tone_panels(db)),
        models=list(build_model_panels(db)),
    )


def _format_generator_tag(db: DuckDBPyConnection) -> str:
    ((snapshot,),) = db.sql("select snapshot from lake_info").fetchall()
    return f"Quote Lake {version('quote-lake')} on {snapshot}"
