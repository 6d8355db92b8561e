"""Match phrases and sentences regardless of case, accents, punctuation and line breaks."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

IDEOGRAPHS = "\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff"
"""Chinese and Japanese are written without spaces, so each of their characters is a token and a word."""
TOKEN_PATTERN = re.compile(rf"[{IDEOGRAPHS}]|[^\W\d_{IDEOGRAPHS}]+|\d+")
WORD_PATTERN = re.compile(rf"[{IDEOGRAPHS}]|[^\s{IDEOGRAPHS}]+")
IDEOGRAPH_PATTERN = re.compile(f"[{IDEOGRAPHS}]")
SHINGLE_TOKENS = 4
MIN_COMMON_TOKEN_SHARE = 0.7
"""Similar sentences share a shingle, and their longest common subsequence covers this share of the shorter one."""


class WordSpan(NamedTuple):
    """A range of indexes into a list of words; `end` is exclusive."""

    start: int
    end: int

    @property
    def indexes(self) -> range:
        return range(self.start, self.end)

    def contains(self, other: WordSpan) -> bool:
        return self.start <= other.start and other.end <= self.end


@lru_cache(2**17)
def tokenize_text(text: str) -> tuple[str, ...]:
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return tuple(TOKEN_PATTERN.findall(unaccented.casefold()))


def is_ideograph(text: str) -> bool:
    return bool(IDEOGRAPH_PATTERN.fullmatch(text))


class PhraseIndex:
    """Finds phrases in `words`, comparing only letters and digits, at token boundaries.

    `Jansen` matches `p.jansen@x.nl` and `Jan- sen`, but not `Jansenius`.
    """

    def __init__(self, words: Sequence[str]) -> None:
        tokens = [token for word in words for token in tokenize_text(word)]
        self._joined_tokens = "".join(tokens)
        self._token_offsets = list(accumulate(map(len, tokens), initial=0))
        self._word_indexes = [index for index, word in enumerate(words) for _ in tokenize_text(word)]
        # Cached, because every request resolves the phrases of all decisions again.
        self.find_phrase = cache(self._find_phrase)

    def _find_phrase(self, phrase: str, before: str = "", after: str = "") -> list[WordSpan]:
        """Return the occurrences of `phrase` that directly follow `before` and directly precede `after`."""
        prefix, query, suffix = ("".join(tokenize_text(text)) for text in (before, phrase, after))
        matches, offset = [], -1
        while query and (offset := self._joined_tokens.find(prefix + query + suffix, offset + 1)) >= 0:
            start, end = offset + len(prefix), offset + len(prefix) + len(query)
            first, last = bisect_left(self._token_offsets, start), bisect_left(self._token_offsets, end)
            if (self._token_offsets[first], self._token_offsets[last]) == (start, end):
                matches.append(WordSpan(self._word_indexes[first], self._word_indexes[last - 1] + 1))
        return matches


class SentenceSimilarityIndex:
    """Finds tokenized sentences that differ only slightly, such as by an OCR error or an inline reply."""

    def __init__(self, sentences: Iterable[tuple[str, ...]]) -> None:
        self._sentences_by_shingle = defaultdict(list)
        for sentence in sentences:
            for shingle in generate_shingles(sentence):
                self._sentences_by_shingle[shingle].append(sentence)
        self.find_similar = cache(self._find_similar)

    def _find_similar(self, tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
        candidates = {
            candidate
            for shingle in generate_shingles(tokens)
            for candidate in self._sentences_by_shingle.get(shingle, ())
        }
        return [
            candidate
            for candidate in candidates
            if LCSseq.similarity(tokens, candidate) >= MIN_COMMON_TOKEN_SHARE * min(len(tokens), len(candidate))
        ]


def generate_shingles(tokens: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Yield the n-grams of `SHINGLE_TOKENS` tokens. A shorter sequence yields itself."""
    return (tokens[start : start + SHINGLE_TOKENS] for start in range(max(1, len(tokens) - SHINGLE_TOKENS + 1)))


@lru_cache(2**12)
def align_words(words: tuple[str, ...], other_words: tuple[str, ...]) -> list[WordSpan]:
    """Return the corresponding span of `other_words` for each of `words`; it is empty if that copy lacks the word."""
    alignment = [WordSpan(0, 0)] * len(words)
    indexes, other_indexes = (
        [index for index, word in enumerate(sequence) if tokenize_text(word)] for sequence in (words, other_words)
    )
    opcodes = Levenshtein.opcodes(
        [tokenize_text(words[index]) for index in indexes],
        [tokenize_text(other_words[index]) for index in other_indexes],
    )
    # Words between two matching blocks are spelled differently, such as a word hyphenated over two lines.
    previous_end = other_previous_end = 0
    for block in opcodes.as_matching_blocks():
        if block.b > other_previous_end:
            for index in indexes[previous_end : block.a]:
                alignment[index] = WordSpan(other_indexes[other_previous_end], other_indexes[block.b - 1] + 1)
        previous_end, other_previous_end = block.a + block.size, block.b + block.size
        for index, other_index in zip(
            indexes[block.a : previous_end], other_indexes[block.b : other_previous_end], strict=True
        ):
            alignment[index] = WordSpan(other_index, other_index + 1)
    return alignment


def get_enclosing_span(spans: Sequence[WordSpan]) -> WordSpan | None:
    """Return the span from the first to the last non-empty one of `spans`, or None if all are empty."""
    non_empty = [span for span in spans if span.indexes]
    return WordSpan(non_empty[0].start, non_empty[-1].end) if non_empty else None
