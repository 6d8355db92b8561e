"""Each code hash covers the modules and language data that its code loads, so that no cache outlives a change."""

import ast
from functools import partial
from pathlib import Path

import grimp
import pytest

from quote_lake.core.hashing import PACKAGE_DIRECTORY, hash_source_files
from quote_lake.ingestion.code_hashes import SHARED_LANGUAGE_SUBJECTS, hash_page_code, hash_parsing_code
from quote_lake.models.context import hash_model_code
from quote_lake.redaction.build import hash_dossier_code
from quote_lake.sources.registry import SOURCES

LANGUAGE_FILES = sorted(PACKAGE_DIRECTORY.glob("languages/*/*.toml"))
LANGUAGE_SUBJECTS = {path.stem for path in LANGUAGE_FILES}
DATA_ACCESS_MODULE = "quote_lake.warehouse.database"
"""Its own imports are not followed: the rows that it returns are part of each cache key."""
CODE_HASHES = {
    "pages": (hash_page_code, ["formats.pages"]),
    "models": (hash_model_code, ["models"]),
    "dossiers": (hash_dossier_code, ["redaction", *(f"sources.wob.{name}" for name in SOURCES["wob"].reader_modules)]),
} | {
    name: (
        partial(hash_parsing_code, name),
        ["ingestion.jobs", *(f"sources.{name}.{module}" for module in source.reader_modules)],
    )
    for name, source in SOURCES.items()
}
"""Each hash function, and the modules or packages at which its code starts."""


@pytest.fixture(scope="module")
def import_graph():
    return grimp.build_graph("quote_lake", cache_dir=None)


def list_imported_files(import_graph, roots):
    """Return the files of the modules under `roots` and of all that they import, at any depth and in any scope."""
    prefixes = tuple(f"quote_lake.{root}." for root in roots)
    pending = {module for module in import_graph.modules if f"{module}.".startswith(prefixes)}
    assert pending
    modules = set()
    while pending:
        modules.add(module := pending.pop())
        if module != DATA_ACCESS_MODULE:
            pending |= import_graph.find_modules_directly_imported_by(module) - modules
    paths = (PACKAGE_DIRECTORY.joinpath(*module.split(".")[1:]) for module in modules)
    return {path / "__init__.py" if (path / "__init__.py").exists() else path.with_suffix(".py") for path in paths}


def list_loaded_subjects(paths):
    """Return the language subjects that the modules at `paths` pass as a literal to a `load_*` function."""
    subjects = set()
    for path in paths - {PACKAGE_DIRECTORY / "languages" / "loader.py"}:
        for node in ast.walk(ast.parse(path.read_bytes())):
            function_name = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
            if function_name == "load_print_words":
                subjects.add("print")
            elif function_name.startswith("load_") and node.args and isinstance(node.args[0], ast.Constant):
                subjects.add(node.args[0].value)
    return subjects & LANGUAGE_SUBJECTS


def list_hashed_files(hash_function):
    """Return the files that `hash_function` reads."""
    paths = set()
    read_bytes = Path.read_bytes
    hash_source_files.cache_clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "read_bytes", lambda path: paths.add(path) or read_bytes(path))
        hash_function()
    return paths


@pytest.mark.parametrize("name", CODE_HASHES)
def test_hash_covers_every_imported_module_and_its_language_data(import_graph, name):
    hash_function, roots = CODE_HASHES[name]
    imported_files = list_imported_files(import_graph, roots)
    subjects = list_loaded_subjects(imported_files)
    expected_files = imported_files | {path for path in LANGUAGE_FILES if path.stem in subjects}
    missing_files = expected_files - list_hashed_files(hash_function)
    assert sorted(str(path.relative_to(PACKAGE_DIRECTORY)) for path in missing_files) == []


@pytest.mark.parametrize("name", SOURCES)
def test_source_declares_exactly_the_language_subjects_that_it_loads(import_graph, name):
    loaded_subjects = list_loaded_subjects(list_imported_files(import_graph, CODE_HASHES[name][1]))
    assert {*SOURCES[name].language_subjects, *SHARED_LANGUAGE_SUBJECTS} == loaded_subjects


@pytest.mark.parametrize(
    ("path", "expected_names"),
    [
        ("languages/da/stance.toml", set()),
        ("languages/nl/dossiers.toml", {"wob"}),
        ("languages/da/news.toml", {"news", "minutes"}),
        ("sources/wob/documents.py", {"wob"}),
        ("formats/html.py", {*SOURCES}),
        ("languages/nl/redactions.toml", {"pages", *SOURCES}),
        ("formats/pages/ocr/tesseract.py", {"pages", *SOURCES}),
    ],
)
def test_changed_file_invalidates_only_the_caches_that_depend_on_it(path, expected_names):
    assert (PACKAGE_DIRECTORY / path).exists()
    hashed_files = {name: list_hashed_files(CODE_HASHES[name][0]) for name in ("pages", *SOURCES)}
    assert {name for name, paths in hashed_files.items() if PACKAGE_DIRECTORY / path in paths} == expected_names
