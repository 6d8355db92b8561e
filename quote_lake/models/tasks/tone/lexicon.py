"""Count the tone words of a text, using the lexicon in languages/<code>/tone.toml."""

import re
from collections import Counter
from functools import cache, lru_cache

from quote_lake.core.labels import EMOTIONS
from quote_lake.languages.loader import load_language_data

EMOTION_POLARITIES = dict.fromkeys(("anger", "disgust", "fear", "sadness"), "negative")
EMOTION_POLARITIES |= dict.fromkeys(("joy", "trust"), "positive")
TONES = ("positive", "negative", "not positive", "not negative", *EMOTIONS)
TOKEN_PATTERN = re.compile(r"\w+|[,.;:!?]")
NEGATION_SCOPE_TOKENS = 4
MIN_COMPOUND_PART_CHARS = 5


def count_tones(text: str, language: str) -> Counter[str]:
    """Count each of `TONES` in `text`. A negation applies to the next `NEGATION_SCOPE_TOKENS` words of its clause."""
    counts: Counter[str] = Counter()
    if language not in load_language_data("tone"):
        return counts
    negations = load_language_data("tone")[language]["negations"].split()
    negated_tokens_left = 0
    for token in TOKEN_PATTERN.findall(text.lower()):
        if tone := _find_word_tone(token, language):
            polarity = EMOTION_POLARITIES.get(tone, tone)
            if not negated_tokens_left:
                counts.update({tone, polarity})
            elif polarity in ("positive", "negative"):
                counts[f"not {polarity}"] += 1
        negated_tokens_left = (
            NEGATION_SCOPE_TOKENS if token in negations else max(negated_tokens_left - 1, 0) * token.isalnum()
        )
    return counts


@lru_cache(maxsize=100_000)
def _find_word_tone(word: str, language: str) -> str | None:
    from simplemma import is_known, lemmatize

    word_tones, lemma = _load_word_tones(language), lemmatize(word[:40], lang=language).lower()
    if tone := word_tones.get(word) or word_tones.get(lemma):
        return None if tone == "plain" else tone
    # The last part of a compound is its head, so try it before the first. The remainder must be a known word.
    offsets = range(MIN_COMPOUND_PART_CHARS - 1, len(lemma) - MIN_COMPOUND_PART_CHARS + 1)
    splits = [
        *((lemma[offset:], lemma[:offset]) for offset in offsets),
        *((lemma[:-offset], lemma[-offset:]) for offset in offsets),
    ]
    part_tones = (word_tones[part] for part, rest in splits if part in word_tones and is_known(rest, lang=language))
    return next((tone for tone in part_tones if tone != "plain"), None)


@cache
def _load_word_tones(language: str) -> dict[str, str]:
    return {
        word: tone for tone, words in load_language_data("tone")[language]["words"].items() for word in words.split()
    }
