"""Load the per-language data files, languages/<code>/<subject>.toml, and detect the language of a text."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES_DIRECTORY = Path(__file__).parent
DETECTION_SAMPLE_CHARS = 600
CONFIRMATION_SAMPLE_CHARS = 3000
MIN_UNSUPPORTED_MARGIN = 25.0
"""The log-likelihood by which an unsupported language must lead. Short Danish texts often score Norwegian first."""


@cache
def load_language_data(subject: str) -> dict[str, dict[str, Any]]:
    """Return the contents of every language's `subject` file, keyed by language code."""
    paths = sorted(LANGUAGES_DIRECTORY.glob(f"*/{subject}.toml"))
    return {path.parent.name: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


def detect_language(text: str) -> str:
    """Return the code of the most probable language of `text`, among those in `LANGUAGES_DIRECTORY`."""
    return max(list_language_codes(), key=_score_languages(text[:DETECTION_SAMPLE_CHARS]).__getitem__)


def detect_any_language(text: str) -> str:
    """Return the ISO 639-1 code of the language of `text`, which need not be in `LANGUAGES_DIRECTORY`."""
    # A foreign quote or page header at the start must not decide, so an unsupported result needs a longer sample.
    for sample_chars in (DETECTION_SAMPLE_CHARS, CONFIRMATION_SAMPLE_CHARS):
        scores = _score_languages(text[:sample_chars])
        supported_language = max(list_language_codes(), key=scores.__getitem__)
        best_language = max(scores, key=scores.__getitem__)
        if scores[best_language] - scores[supported_language] < MIN_UNSUPPORTED_MARGIN:
            return supported_language
    return best_language


@cache
def list_language_codes() -> list[str]:
    """Return the codes of the languages that have data files."""
    return sorted({path.parent.name for path in LANGUAGES_DIRECTORY.glob("*/*.toml")})


def _score_languages(text: str) -> dict[str, float]:
    return dict(_load_language_identifier().rank(text))


@cache
def _load_language_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(sorted({code for code in identifier.nb_classes if len(code) == 2}))
    return identifier


def load_print_words(key: str) -> frozenset[str]:
    """Return the words under `key` in the print.toml files of all languages.

    An export's boilerplate need not be in the language of its articles.
    """
    return frozenset(word for language in load_language_data("print").values() for word in language[key])
