"""Dehyphenation of line ends, using the words of the same file as the dictionary."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from quote_lake.languages.loader import load_print_words

SOFT_HYPHEN = "\xad"
HYPHENS = ("-", "\u2010", SOFT_HYPHEN)
CONJUNCTIONS = load_print_words("conjunctions")
MIN_HYPHENATED_LINE_SHARE = 0.03
"""A file uses hyphenation if more than this share of its lines end in mid-word."""
MIN_ATTESTED_WORD_SHARE = 0.25
"""A file also uses hyphenation if more than this share of its split words occur unsplit elsewhere."""
_WORD_PATTERN = re.compile(r"[\w-]*")
_MAX_WORD_CHARS = 60


class Dehyphenator:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def prepare_line_join(self, text: str, next_line: str) -> str:
        """Return `text` with its final hyphen or space adjusted so that `next_line` can be appended."""
        if not text:
            return text
        if not text.endswith(HYPHENS) or not text[-2:-1].strip():
            is_joined = text[-1] in "/–—" and text[-2:-1].isalnum() and next_line[0].islower()  # og/eller
            return text if is_joined else text + " "
        prefix, suffix = _get_word_parts(text, next_line)
        is_seen_whole = (prefix + suffix).casefold() in self._vocabulary
        is_seen_hyphenated = f"{prefix}-{suffix}".casefold() in self._vocabulary
        if text[-1] == SOFT_HYPHEN or (suffix.islower() and is_seen_whole and not is_seen_hyphenated):
            return text[:-1]
        if suffix in CONJUNCTIONS:
            return text[:-1] + "- "
        is_compound = is_seen_hyphenated or not _can_be_hyphenation(prefix, suffix)
        return text[:-1] + ("-" if is_compound or not self._uses_hyphenation else "")

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {word.strip(".,:;!?\"'“”„»«()").casefold() for word in set(" ".join(self._lines).split())}

    @cached_property
    def _uses_hyphenation(self) -> bool:
        word_parts = [_get_word_parts(text, line) for text, line in pairwise(self._lines) if text.endswith(HYPHENS)]
        rejoined_words = [
            (prefix + suffix).casefold() for prefix, suffix in word_parts if _can_be_hyphenation(prefix, suffix)
        ]
        is_attested = sum(word in self._vocabulary for word in rejoined_words) > MIN_ATTESTED_WORD_SHARE * len(
            rejoined_words
        )
        return is_attested or len(rejoined_words) > MIN_HYPHENATED_LINE_SHARE * len(self._lines)


def _get_word_parts(text: str, line: str) -> tuple[str, str]:
    """Return the word before the final hyphen of `text`, and the first word of `line`."""
    reversed_text = text[-_MAX_WORD_CHARS:-1][::-1]
    return _WORD_PATTERN.findall(reversed_text)[0][::-1], _WORD_PATTERN.findall(line[:_MAX_WORD_CHARS])[0]


def _can_be_hyphenation(prefix: str, suffix: str) -> bool:
    return len(prefix) > 1 and prefix[-1].islower() and suffix[:1].islower() and suffix not in CONJUNCTIONS
