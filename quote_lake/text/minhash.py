"""MinHash signatures with which stage.stories and stage.duplicates find copies. Computed once, at parse time."""

import re
import unicodedata
from functools import cache
from hashlib import blake2b, shake_128
from itertools import pairwise
from zlib import crc32

import numpy as np

from quote_lake.languages.loader import load_language_data
from quote_lake.schemas.sources import DocumentSignature, QuoteSignature

SKETCH_BITS = 256
BAND_COUNT = 5
MAX_SKETCHED_WORDS = 2000
MAX_SAMPLED_SENTENCES = 32
MIN_SENTENCE_CHARS = 25

_WORD_PATTERN = re.compile(r"\w+")
_SENTENCE_END_PATTERN = re.compile(r"[.!?。\n]")
# Multiply-shift hashing. The constants come from SHAKE, since a random generator's stream may change between releases.
_HASH_MULTIPLIERS, _HASH_OFFSETS = np.frombuffer(shake_128(b"minhash").digest(16 * SKETCH_BITS), "<u8").reshape(2, -1)


def compute_quote_signature(text: str, language: str | None) -> QuoteSignature:
    """Return the exact hashes and the word-bigram MinHash of `text`. `language` selects the pivot words."""
    words = _WORD_PATTERN.findall(_fold_text(text))
    bigram_hashes = np.array(
        [crc32(" ".join(bigram).encode()) for bigram in pairwise(["", *words[:MAX_SKETCHED_WORDS], ""])], "u8"
    )
    minima = (bigram_hashes[:, None] * _HASH_MULTIPLIERS + _HASH_OFFSETS).min(axis=0) >> 32
    is_pivot = _compile_pivot_pattern(language).fullmatch
    # Include the next word, so that a moved negation or a changed unit counts as a change too.
    pivots = [f"{word} {next_word}" for word, next_word in pairwise([*words, ""]) if is_pivot(word)]
    numbers = [word for word in words if word.isdigit()]
    return QuoteSignature(
        word_count=len(words),
        wording=_hash_strings("".join(words), *numbers),
        pivots=_hash_strings(*pivots),
        bands=tuple((minima[:BAND_COUNT] << 31 ^ minima[BAND_COUNT : 2 * BAND_COUNT]).tolist()),
        sketch=np.packbits((minima & 1).astype(bool)).tobytes(),
    )


def compute_document_signature(text: str) -> DocumentSignature:
    """Return the `MAX_SAMPLED_SENTENCES` lowest hashes of the sentences in `text`."""
    sentences = ["".join(_WORD_PATTERN.findall(sentence)) for sentence in _SENTENCE_END_PATTERN.split(_fold_text(text))]
    distinctive_sentences = {sentence for sentence in sentences if len(sentence) >= MIN_SENTENCE_CHARS} or {
        "".join(sentences)
    }
    return DocumentSignature(tuple(sorted(map(_hash_strings, distinctive_sentences - {""}))[:MAX_SAMPLED_SENTENCES]))


@cache
def _compile_pivot_pattern(language: str | None) -> re.Pattern[str]:
    """Compile a pattern for pivot words, such as numbers and negations, which near-duplicates must share."""
    words_by_kind = load_language_data("pivots").get(language or "", {})
    words = [word.replace("*", ".*") for word_list in words_by_kind.values() for word in word_list.split()]
    return re.compile("|".join([r"\D*\d.*", *words]))


def _fold_text(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _hash_strings(*parts: str) -> int:
    return int.from_bytes(blake2b(" ".join(parts).encode(), digest_size=8).digest(), signed=True)
