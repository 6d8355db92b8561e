"""Build Great Expectations' Data Docs for the checks of a lake, on demand.

The generated pages load scripts, stylesheets and a logo from other hosts, and the generated index is blank without
those scripts. This module removes the external references, adds a local stylesheet and writes a static index.
"""

import os
import shutil
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import lxml.html
from jinja2 import Environment, PackageLoader, StrictUndefined
from lxml.html.builder import E

from quote_lake.core.errors import LakeError
from quote_lake.core.hashing import compute_content_id
from quote_lake.storage.lake import Lake
from quote_lake.warehouse import catalog
from quote_lake.warehouse.database import Warehouse
from quote_lake.warehouse.validation import CheckpointRow, load_check_input, run_checkpoint

STYLESHEET_PATH = Path(__file__).with_name("data_docs.css")
CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'self' file:"
REMOVED_ELEMENTS_XPATH = """
    //script | //link | //style | //img | //footer | //button | //div[contains(@class, 'col-lg-2')]
    | //*[@data-toggle='collapse'] | //div[contains(@id, '-collapse-body-')]
"""
"""External resources, and the sidebar, buttons and collapsed batch details, which need scripts."""

_build_lock = Lock()
"""The lake's lock is shared by the threads of one process, so it does not serialise workbench requests."""


def get_data_docs_directory(lake: Lake) -> Path:
    """Return the site's directory. It is beside the warehouse, so `forget` deletes both."""
    return lake.warehouse_file.with_name("data_docs")


def build_data_docs(lake: Lake) -> Path:
    """Build the Data Docs of `lake` unless they are up to date, and return the path of their index.html.

    The checks read the warehouse, not the snapshot, so the site also shows the failures that blocked a run.
    """
    if not lake.warehouse_file.exists():
        raise LakeError(f"{lake.home} has no check results yet. Put files in its inbox, then: quote-lake run")
    site_directory = get_data_docs_directory(lake)
    index_path = site_directory / "index.html"
    with _build_lock, Warehouse.open(lake) as warehouse:
        check_inputs = [load_check_input(warehouse, check) for check in catalog.get_layer_relations("checks")]
        fingerprint = compute_content_id(
            version("quote-lake"), *(check_input.fingerprint for check_input in check_inputs)
        )
        if index_path.exists() and fingerprint.encode() in index_path.read_bytes():
            return index_path
        with TemporaryDirectory(dir=site_directory.parent) as temporary_directory:
            staging_directory = Path(temporary_directory, "site")
            rows = run_checkpoint(check_inputs, staging_directory)
            shutil.rmtree(staging_directory / "static", ignore_errors=True)
            shutil.copyfile(STYLESHEET_PATH, staging_directory / STYLESHEET_PATH.name)
            for page_path in staging_directory.glob("*/**/*.html"):
                _localise_page(page_path, staging_directory)
            _write_index(staging_directory, rows, fingerprint)
            shutil.rmtree(site_directory, ignore_errors=True)
            staging_directory.rename(site_directory)
    return index_path


def _localise_page(page_path: Path, site_directory: Path) -> None:
    """Rewrite `page_path` so that it loads only the site's stylesheet."""
    # A check that selects only its offending rows has no rows when it passes, so its percentage is NaN.
    page = lxml.html.document_fromstring(page_path.read_text(encoding="utf-8").replace("NaN% null", "no rows"))
    for element in page.xpath(REMOVED_ELEMENTS_XPATH):
        element.drop_tree()
    for element in page.xpath("//*[@style]"):
        del element.attrib["style"]
    page.head.append(E.meta({"http-equiv": "Content-Security-Policy"}, content=CONTENT_SECURITY_POLICY))
    stylesheet_url = os.path.relpath(site_directory / STYLESHEET_PATH.name, page_path.parent)
    page.head.append(E.link(rel="stylesheet", href=stylesheet_url))
    page_path.write_bytes(lxml.html.tostring(page, doctype="<!doctype html>", encoding="utf-8"))


def _write_index(site_directory: Path, rows: Sequence[CheckpointRow], fingerprint: str) -> None:
    # A result page is validations/<suite>/<run name>/<run time>/<batch>.html.
    result_paths = [path.relative_to(site_directory) for path in site_directory.glob("validations/**/*.html")]
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    index = environment.get_template("data_docs.html").render(
        rows=rows,
        result_urls={path.parts[1]: path.as_posix() for path in result_paths},
        fingerprint=fingerprint,
        content_security_policy=CONTENT_SECURITY_POLICY,
    )
    (site_directory / "index.html").write_text(index, encoding="utf-8")
