"""The code hashes that key the page cache and the parse cache.

tests/integration/test_code_hashes.py checks each against the modules and language data that its code loads.
"""

from collections.abc import Iterable

from quote_lake.core.hashing import compute_content_id, hash_source_files
from quote_lake.languages.loader import list_language_codes
from quote_lake.sources.registry import SOURCES

PAGE_CODE_GLOBS = (
    "formats/pages/**/*",
    "formats/file.py",
    "text/decoding.py",
    "languages/*.py",
    "schemas/base.py",
    "schemas/pages.py",
    "core/errors.py",
    "core/limits.py",
)
PAGE_LANGUAGE_SUBJECTS = ("redactions",)
SHARED_PARSING_CODE_GLOBS = (
    "ingestion/jobs.py",
    "ingestion/tables.py",
    "sources/*.py",
    "formats/**/*",
    "text/*",
    "languages/*.py",
    "schemas/*",
    "core/errors.py",
    "core/hashing.py",
    "core/labels.py",
    "core/limits.py",
)
SHARED_LANGUAGE_SUBJECTS = (*PAGE_LANGUAGE_SUBJECTS, "pivots")
"""The subjects that every parse job loads: those of its pages and of its MinHash signatures."""


def hash_page_code() -> str:
    """Return the hash of the code and language data that read the pages of a PDF or an image."""
    return _hash_code_and_data(PAGE_CODE_GLOBS, PAGE_LANGUAGE_SUBJECTS)


def hash_parsing_code(source: str) -> str:
    """Return the hash of the package of `source`, the layers below it, and the language subjects that it declares."""
    subjects = (*SHARED_LANGUAGE_SUBJECTS, *SOURCES[source].language_subjects)
    return _hash_code_and_data((f"sources/{source}/**/*", *SHARED_PARSING_CODE_GLOBS), subjects)


def _hash_code_and_data(code_globs: Iterable[str], language_subjects: Iterable[str]) -> str:
    data_globs = (f"languages/*/{subject}.toml" for subject in language_subjects)
    # A new language changes the result of `detect_language`, whichever subjects it has.
    return compute_content_id(hash_source_files(*code_globs, *data_globs), *list_language_codes())[:10]
