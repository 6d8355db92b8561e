"""Terms and patterns from languages/*/dossiers.toml, merged because one e-mail thread can mix Dutch and English."""

import re
import unicodedata
from functools import cache

from quote_lake.languages.loader import load_language_data


@cache
def get_dossier_terms(path: str) -> tuple[str, ...]:
    """Return the terms of all languages at the dotted `path`, such as `mail.closings`."""
    table, _, key = path.rpartition(".")
    sections = (language.get(table, {}) if table else language for language in load_language_data("dossiers").values())
    return tuple(term for section in sections for term in section.get(key, ()))


@cache
def get_dossier_keys(table: str) -> tuple[str, ...]:
    return tuple({key: None for language in load_language_data("dossiers").values() for key in language.get(table, ())})


@cache
def compile_term_pattern(path: str, template: str = "{}") -> re.Pattern[str]:
    """Compile the terms at `path` into one alternation, substituted for `{}` in `template`."""
    return re.compile(template.replace("{}", f"(?:{'|'.join(get_dossier_terms(path))})"), re.IGNORECASE)


@cache
def compile_each_term(path: str) -> tuple[re.Pattern[str], ...]:
    """Compile each term at `path` separately, since terms with the same named groups cannot share a pattern."""
    return tuple(re.compile(term, re.IGNORECASE) for term in get_dossier_terms(path))


def normalize_words(text: str) -> str:
    """Return the case-folded words of `text`, without punctuation, which OCR does not preserve reliably."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def normalize_letters(text: str) -> str:
    return normalize_words(text).replace(" ", "")
