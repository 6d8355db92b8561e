"""The example of docs/feeds.md on three nights, of which the second has an outage, and then `forget`."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import dagster as dg

from quote_lake.cli.output import format_run_summary
from quote_lake.erasure.selection import ErasureSelection
from quote_lake.erasure.service import erase_files
from quote_lake.ingestion.feeds.pipeline import fetch_feeds
from quote_lake.settings.schema import Settings
from tests.support.feed_server import render_rss, render_sitemap, start_feed_server
from tests.support.lakes import find_files_containing, query_lake, run_job

DOCS_TEXT = (Path(__file__).parents[2] / "docs" / "feeds.md").read_text(encoding="utf-8")
FETCH_TIMES_SQL = (
    "select quote_id, fetched_at from quotes join documents using (document_id) join fetches using (file_id)"
)


def get_docs_example(language):
    return re.search(rf"```{language}\n(.*?)```", DOCS_TEXT, re.DOTALL)[1]


def test_a_monitored_outlet_gains_exactly_its_new_articles_each_night(lake):
    def run_night(*names):
        server.add_articles(*names)
        server.routes["/politics.rss"] = render_rss(*(f"{server.url}/{name}" for name in names))
        server.routes["/sitemap.xml"] = render_sitemap({f"{server.url}/{name}": "2024-03-08" for name in names})
        evaluations = run_job(lake).get_asset_check_evaluations()
        return next(evaluation for evaluation in evaluations if evaluation.check_name == "feeds_are_fetched")

    def list_article_names():
        return sorted(url.rpartition("/")[2] for (url,) in query_lake(lake, "select url from articles"))

    with start_feed_server() as server:
        settings = get_docs_example("toml").replace("https://news.example", server.url)
        assert all(feed["url"].startswith(server.url) for feed in tomllib.loads(settings)["feeds"])
        lake.settings_file.write_text(settings.replace("[[feeds]]", "[[feeds]]\ndelay = 0"))

        assert run_night("skoler", "broer").passed
        assert list_article_names() == ["broer", "skoler"]
        first_rows = query_lake(lake, FETCH_TIMES_SQL)

        server.is_down = True
        check = run_night("havne", "skoler", "broer")
        assert (check.passed, check.severity) == (False, dg.AssetCheckSeverity.WARN)
        assert "warning feeds_are_fetched: Example News: HTTP status 503" in format_run_summary(lake, 0)
        assert list_article_names() == ["broer", "skoler"]

        server.is_down = False
        server.pop_requested_paths()
        assert run_night("veje", "havne", "skoler").passed
        assert server.pop_requested_paths() == ["/politics.rss", "/veje", "/havne", "/sitemap.xml"]
        assert list_article_names() == ["broer", "havne", "skoler", "veje"]
        assert set(first_rows) < set(query_lake(lake, FETCH_TIMES_SQL))
        rows = query_lake(lake, get_docs_example("sql"))
        assert [(str(day), name, text.split()[6], url) for day, name, text, url, _ in sorted(rows)] == [
            ("2024-03-08", "Karen Holm", name, f"{server.url}/{name}") for name in list_article_names()
        ]

        ((file_id,),) = query_lake(lake, "select file_id from fetches where url like '%veje'")
        server.routes["/veje"] += "<!-- other bytes -->"
        server.routes["/politics.rss"] += "\n"
        erase_files(ErasureSelection.from_name(lake, file_id))
        fetch_feeds(lake, Settings.from_lake(lake).feeds)
        assert server.pop_requested_paths() == ["/politics.rss", "/sitemap.xml"]
        assert list_article_names() == ["broer", "havne", "skoler"]
        assert find_files_containing(lake, "/veje") == []


def test_a_lake_without_feeds_does_not_import_them(lake):
    script = f"""
import sys
from quote_lake.orchestration.assets.ingestion import feed_files
from quote_lake.storage.lake import Lake
from quote_lake.warehouse.database import Warehouse
with Warehouse.open(Lake.from_home({str(lake.home)!r})) as warehouse:
    feed_files(warehouse=warehouse)
print(sorted({{"quote_lake.ingestion.feeds", "aiohttp", "feedparser", "protego"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
