"""Normalise withholding grounds, including spelling variants and OCR errors, to the codes of the Wob and the Woo."""

import re
from typing import NamedTuple

from rapidfuzz import fuzz

from quote_lake.languages.loader import load_language_data


class WithholdingGround(NamedTuple):
    law: str
    protected_interest: str


_DUTCH_DATA = load_language_data("redactions")["nl"]
REDACTION_WORDS: dict[str, list[str]] = _DUTCH_DATA["words"]
GROUNDS = {
    code: WithholdingGround(law, interest) for law in ("Wob", "Woo") for code, interest in _DUTCH_DATA[law].items()
}
SECTION_LIKE_CODES = {code for code in GROUNDS if not code[-1].isalpha()}
"""Codes that, outside a box, cannot be distinguished from section numbers."""

_OCR_CONFUSIONS = {
    "1": "1il|!",
    "0": "0o",
    "5": "5s$",
    "2": "2z",
    "e": "e6€8",
    "g": "g9q",
    "i": "i1l|ïí!",
    "a": "a3",
    "c": "c¢",
}
"""For each character of a code, the characters that OCR may recognise it as."""
_SEPARATOR_REGEX = r"[\s.,:;()_-]{0,4}"
_FILLER_PATTERN = re.compile(rf"\b(?:{'|'.join(REDACTION_WORDS['filler'])})\b")
_ORDINAL_PATTERN = re.compile(rf"\b(?:{'|'.join(REDACTION_WORDS['ordinals'])})\b")
_ADDITIONAL_LETTER_PATTERN = re.compile(r"\s?(?:,|en|&|\+|/)\s?([a-i])\b(?![.-]\w)")
_CODE_PREFIX_PATTERN = re.compile(r"\W{0,2}(?:[5s]\W?1\W?[12]|1?0\W?[12])\W?\w?\W?$")
_CODES = list(GROUNDS)


def _compile_code_pattern(confusions: dict[str, str]) -> re.Pattern[str]:
    def build_group(code: str) -> str:
        characters = (f"[{re.escape(confusions.get(char, char))}]" for char in code.replace(".", ""))
        return f"({_SEPARATOR_REGEX.join(characters)})"

    # Reject a match inside a word or a date, but accept 5.2.1, which is the first paragraph of 5.2.
    return re.compile(rf"(?<![^\W_])(?<!\d[.-])(?:{'|'.join(map(build_group, _CODES))})(?![^\W_]|-\d)")


_EXACT_CODE_PATTERN, _OCR_CODE_PATTERN = _compile_code_pattern({}), _compile_code_pattern(_OCR_CONFUSIONS)


def find_grounds(text: str) -> list[str]:
    """Return the ground codes in `text`, which is expected to contain some: a box label or an inventory cell."""
    text = " ".join(text.casefold().split())
    normalized = _FILLER_PATTERN.sub(
        "", _ORDINAL_PATTERN.sub(lambda match: str(REDACTION_WORDS["ordinals"].index(match[0]) + 1), text)
    )
    normalized = " ".join(re.sub(r"[,\s]{2,}", ", ", normalized).split())
    codes = _find_codes(_EXACT_CODE_PATTERN, normalized) or _find_codes(_OCR_CODE_PATTERN, normalized)
    labels = [
        ground
        for ground, phrases in _DUTCH_DATA["labels"].items()
        if any(_contains_phrase(text, phrase) for phrase in phrases)
    ]
    return list(dict.fromkeys(codes + labels))


def is_partly_legible(text: str) -> bool:
    """Return True if `text` starts like a ground code whose letter is truncated or misrecognised."""
    return "." in text and bool(_CODE_PREFIX_PATTERN.match(text.casefold()))


def parse_exact_ground(text: str) -> str | None:
    """Return the ground code if all of `text` is unambiguously that code, else None."""
    match = _OCR_CODE_PATTERN.fullmatch(text.casefold().strip("()[]<>.,;: "))
    if not match or not re.search(r"\d.*[a-z]$", match[0]):
        return None
    code = _get_matched_code(match)
    return None if code in SECTION_LIKE_CODES else code


def _contains_phrase(text: str, phrase: str) -> bool:
    """Return True if `text` contains `phrase`, tolerating about one OCR error."""
    return len(text) >= 0.8 * len(phrase) and fuzz.partial_ratio(phrase, text) >= 90


def _get_matched_code(match: re.Match[str]) -> str:
    """Return the code of `match`. The pattern has one capture group per code."""
    return str(_CODES[(match.lastindex or 0) - 1])


def _find_codes(pattern: re.Pattern[str], text: str) -> list[str]:
    codes = []
    for match in pattern.finditer(text):
        code = _get_matched_code(match)
        is_plain_number = code in SECTION_LIKE_CODES and match[0].isalnum()
        if is_plain_number or not any(char.isdigit() for char in match[0]):
            continue
        codes.append(code)
        end = match.end()
        while (letter_match := _ADDITIONAL_LETTER_PATTERN.match(text, end)) and code[:-1] + letter_match[1] in GROUNDS:
            codes.append(code[:-1] + letter_match[1])
            end = letter_match.end()
    return codes
