"""Rules that detect personal policy opinions in Dutch and English sentences."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from quote_lake.languages.loader import load_language_data

NO_OPINION_LABEL = "none"
OPINION_LANGUAGE = "nl"
MAX_SENTENCE_CHARS = 1000


@dataclass(frozen=True)
class OpinionRule:
    name: str
    label: str
    is_precise: bool
    pattern: re.Pattern[str]


@cache
def load_opinion_rules() -> tuple[OpinionRule, ...]:
    """Return the rules of `OPINION_LANGUAGE`, each with the phrases that any language lists under its name."""
    languages = load_language_data("opinions")
    return tuple(
        OpinionRule(
            name,
            rule["label"],
            rule.get("is_precise", False),
            compile_phrases(phrase for rules in languages.values() for phrase in rules[name]["phrases"]),
        )
        for name, rule in languages[OPINION_LANGUAGE].items()
    )


def normalize_sentence(sentence: str) -> str:
    """Return the first `MAX_SENTENCE_CHARS` of `sentence` in lower-case ASCII, without accents."""
    text = unicodedata.normalize("NFKD", sentence[:MAX_SENTENCE_CHARS].replace("’", "'").lower())
    return text.encode("ascii", "ignore").decode()


def match_opinion_rules(sentence: str) -> list[bool]:
    """Return, for each rule of `load_opinion_rules`, whether it matches `sentence`."""
    text = normalize_sentence(sentence)
    return [bool(rule.pattern.search(text)) for rule in load_opinion_rules()]


def select_opinion_label(rule_matches: list[bool], is_precise: bool = False) -> str:
    """Return the label of the first opinion rule that matched, or `NO_OPINION_LABEL`.

    By default all rules count (high recall). With `is_precise`, only the high-precision rules count, and a matching
    rule with `NO_OPINION_LABEL` vetoes them.
    """
    matched_rules = [rule for rule, has_matched in zip(load_opinion_rules(), rule_matches, strict=True) if has_matched]
    if is_precise:
        matched_rules = (
            []
            if any(rule.label == NO_OPINION_LABEL for rule in matched_rules)
            else [rule for rule in matched_rules if rule.is_precise]
        )
    return next((rule.label for rule in matched_rules if rule.label != NO_OPINION_LABEL), NO_OPINION_LABEL)


def compile_phrases(phrases: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that matches any of `phrases` as whole words, where " ... " matches up to 60 characters."""
    alternatives = "|".join(phrases).replace(" ... ", r"\b.{0,60}\b")
    return re.compile(rf"\b(?:{alternatives})(?:\b|(?<=\W))")
