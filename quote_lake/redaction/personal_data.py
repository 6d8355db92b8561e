"""Suggest names, addresses and phone numbers for redaction, using the patterns in languages/*/personal.toml."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

import regex

from quote_lake.languages.loader import load_language_data
from quote_lake.redaction.dossier import DossierDocument, group_into_spans
from quote_lake.redaction.matching import WordSpan

NAME_PART_PATTERN = r"(?!(?i:{not_names})\b)\p{Lu}\p{Lu}?\p{Ll}[\p{L}'’-]{0,30}"
NAME_PATTERN = (
    rf"(?:(?:\p{{Lu}}\.){{1,5}}\ ?(?:(?:{{infix}})\ ){{0,2}})?{NAME_PART_PATTERN}"
    rf"(?:\ (?:(?:{{infix}})\ ){{0,2}}{NAME_PART_PATTERN}){{0,2}}"
)
MIN_NAME_CHARS = 3


def annotate_personal_data(documents: Sequence[DossierDocument]) -> list[DossierDocument]:
    """Return `documents` with `personal` filled in. A name found in one document is suggested in all of them."""
    name_spans = [list(_find_pattern_spans(document, "names")) for document in documents]
    infixes = {infix for language in load_language_data("personal").values() for infix in language["infix"].split()}
    known_name_parts = {
        part
        for document, spans in zip(documents, name_spans, strict=True)
        for span in spans
        for part in _split_name_parts(document.get_text(span))
        if len(part) >= MIN_NAME_CHARS and part.lower() not in infixes
    }
    annotated = []
    for document, spans in zip(documents, name_spans, strict=True):
        indexes = {index for span in (*spans, *_find_pattern_spans(document, "others")) for index in span.indexes}
        indexes |= {
            index
            for index, word in enumerate(document.words)
            if known_name_parts.intersection(_split_name_parts(word.text))
        }
        # Include the particles between two parts of a name.
        for index, word in enumerate(document.words):
            if word.text in infixes and index - 1 in indexes and indexes & {index + 1, index + 2}:
                indexes.add(index)
        annotated.append(
            replace(document, personal=tuple(filter(None, map(document.trim_punctuation, group_into_spans(indexes)))))
        )
    return annotated


def _split_name_parts(text: str) -> list[str]:
    return [part.capitalize() for part in regex.findall(r"\p{Lu}\p{L}+", text)]


def _find_pattern_spans(document: DossierDocument, group: str) -> Iterator[WordSpan]:
    lines = [document.get_word_texts(line) for line in document.split_lines(WordSpan(0, len(document.words)))]
    text = "\n".join(" ".join(line) for line in lines)
    word_offsets = list(accumulate((len(word.text) + 1 for word in document.words), initial=0))
    for pattern in _compile_patterns(group):
        for match in pattern.finditer(text):
            for start, end in match.spans("data"):
                yield WordSpan(bisect_right(word_offsets, start) - 1, bisect_right(word_offsets, end - 1))


@cache
def _compile_patterns(group: str) -> list[regex.Pattern[str]]:
    patterns = []
    for language in load_language_data("personal").values():
        for pattern in language[group]:
            expanded = pattern.replace("{name}", NAME_PATTERN)
            for placeholder in ("infix", "not_names", "given_names"):
                expanded = expanded.replace(f"{{{placeholder}}}", "|".join(language[placeholder].split()))
            patterns.append(regex.compile(expanded, regex.VERBOSE | regex.MULTILINE))
    return patterns
