"""Map words of a message to the same words in its copies, such as in a reply or a forward."""

from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from quote_lake.redaction.dossier import Dossier, DossierDocument, group_into_spans
from quote_lake.redaction.matching import WordSpan, align_words, get_enclosing_span, tokenize_text

MIN_SPELLING_SIMILARITY = 70
"""The `fuzz.ratio` from which a word of the copy is taken for a misreading of the original's."""
MIN_FRAGMENT_CHARS = 3


@dataclass(frozen=True)
class CopiedSpan:
    """The counterpart of a span in one copy of its message. The spans index the words of `document`."""

    document: DossierDocument
    enclosing_span: WordSpan | None
    """From the first to the last corresponding word, with everything that the copy has between them."""
    matched_spans: list[WordSpan]
    """The words that are spelled the same or nearly so."""
    uncertain_spans: list[WordSpan]
    """What the copy has in the position of the words that have no match."""


def find_copied_spans(dossier: Dossier, document: DossierDocument, span: WordSpan) -> Iterator[CopiedSpan]:
    for message in document.messages:
        offset = message.span.start
        indexes = range(max(span.start, offset) - offset, min(span.end, message.span.end) - offset)
        for other_document, copy in dossier.messages_by_key[message.key] if message.key and indexes else ():
            if copy is not message:
                yield _map_words(document.get_word_texts(message.span), indexes, other_document, copy.span)


def _map_words(words: tuple[str, ...], indexes: range, document: DossierDocument, copy_span: WordSpan) -> CopiedSpan:
    copy_words = document.get_word_texts(copy_span)
    alignment = align_words(words, copy_words)
    matched: set[int] = set()
    uncertain: set[int] = set()
    for index in indexes:
        tokens, aligned = tokenize_text(words[index]), alignment[index].indexes
        similar = [other for other in aligned if _is_similar(tokens, tokenize_text(copy_words[other]))]
        if tokens and not similar:
            # Mail clients order header fields and the parts of a name differently.
            reverse_alignment = align_words(copy_words, words)
            similar = [
                other
                for other, word in enumerate(copy_words)
                if tokenize_text(word) == tokens
                and tokens not in (tokenize_text(words[source]) for source in reverse_alignment[other].indexes)
            ]
        matched.update(similar)
        uncertain.update(() if similar else aligned)
    enclosing = get_enclosing_span(alignment[indexes.start : indexes.stop])
    return CopiedSpan(
        document,
        enclosing and WordSpan(copy_span.start + enclosing.start, copy_span.start + enclosing.end),
        group_into_spans(copy_span.start + index for index in matched),
        group_into_spans(copy_span.start + index for index in uncertain - matched),
    )


def _is_similar(tokens: tuple[str, ...], other_tokens: tuple[str, ...]) -> bool:
    shorter, longer = sorted(("".join(tokens), "".join(other_tokens)), key=len)
    is_fragment = shorter in longer if len(shorter) >= MIN_FRAGMENT_CHARS else longer.startswith(shorter)
    return bool(shorter) and (is_fragment or fuzz.ratio(shorter, longer) >= MIN_SPELLING_SIMILARITY)
