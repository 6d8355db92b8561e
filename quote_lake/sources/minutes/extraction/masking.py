"""Mask explicit stance words, with this project's rules or with those published by Akiba et al."""

import re

from quote_lake.sources.minutes.extraction.patterns import load_pattern_set

STANCE_MASK = "[STANCE]"


def mask_stance_words(text: str, language: str) -> str:
    """Replace the stance expressions in `text`, including their negations and intensifiers, with `STANCE_MASK`."""
    patterns = load_pattern_set("masking", language)
    for name, replacement in patterns.tables["masks"].items():
        text = getattr(patterns, name).sub(replacement, text)
    return text


def mask_as_published(text: str, language: str) -> str:
    """Replace only the words of the two stance labels in `text` with `STANCE_MASK`."""
    return re.sub("|".join(map(re.escape, _load_stance_words(language))), STANCE_MASK, text)


def infer_published_stance(text: str, language: str) -> str | None:
    """Return the stance of `text` under the published rules, or None.

    If only one stance word occurs, it determines the stance. Otherwise the first formulaic declaration does.
    """
    stances = _load_stance_words(language)
    present_words = [word for word in stances if word in text]
    if len(present_words) == 1:
        return stances[present_words[0]]
    match = re.search(load_pattern_set("masking", language).tables["published"]["formula"], text)
    return stances[match[1]] if match else None


def _load_stance_words(language: str) -> dict[str, str]:
    return {word: stance for stance, word in load_pattern_set("masking", language).tables["labels"].items()}
