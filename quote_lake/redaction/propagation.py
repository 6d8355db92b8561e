"""Suggest redacting text that repeats redacted or withheld text, where no message header identifies it as a copy."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from quote_lake.redaction.anchors import OPINION_LAYER, WORDS_LAYER, Passage
from quote_lake.redaction.annotations import DocumentReview
from quote_lake.redaction.dossier import Dossier, DossierDocument, DossierSentence, group_into_spans
from quote_lake.redaction.matching import SHINGLE_TOKENS, WordSpan, align_words, tokenize_text

type PropagatedSpan = tuple[DossierDocument, str, WordSpan]
"""A document, a layer and the span to suggest in it."""


def find_propagated_spans(dossier: Dossier, document_reviews: Mapping[str, DocumentReview]) -> Iterator[PropagatedSpan]:
    """Yield the spans of `dossier` that repeat hidden text. They are only suggestions: a reviewer decides."""
    redacted_sentences = set(chain.from_iterable(map(_iter_redacted_sentences, document_reviews.values())))
    for words, layer, word_indexes in redacted_sentences:
        yield from _find_repetitions(dossier, words, layer, word_indexes)
    # Suggest withheld text only where it is quoted: a draft is often withheld while its final version is released.
    for words in _collect_withheld_sentences(dossier, document_reviews):
        yield from (
            (document, OPINION_LAYER, sentence.span)
            for document, sentence in dossier.find_similar_sentences(words)
            if sentence.is_quoted
        )


def find_passage_repetitions(dossier: Dossier, passage: Passage, layer: str) -> Iterator[PropagatedSpan]:
    """Yield the counterparts of the phrase of `passage` in the sentences of `dossier` that resemble the passage."""
    before, phrase, after = (tuple(text.split()) for text in passage)
    return _find_repetitions(dossier, before + phrase + after, layer, range(len(before), len(before + phrase)))


def _find_repetitions(
    dossier: Dossier, words: tuple[str, ...], layer: str, word_indexes: Sequence[int]
) -> Iterator[PropagatedSpan]:
    for document, sentence in dossier.find_similar_sentences(words):
        if layer == OPINION_LAYER:
            yield document, layer, sentence.span
        else:
            alignment = align_words(words, document.get_word_texts(sentence.span))
            aligned_indexes = {
                sentence.span.start + index for word_index in word_indexes for index in alignment[word_index].indexes
            }
            yield from ((document, layer, span) for span in group_into_spans(aligned_indexes))


def _iter_redacted_sentences(document_review: DocumentReview) -> Iterator[tuple[tuple[str, ...], str, tuple[int, ...]]]:
    """Yield the words, layer and redacted word indexes of each sentence that has a redaction.

    Terms that are not sentences are skipped, because they already apply to the whole dossier.
    """
    document = document_review.document
    redacted_by_layer = {
        layer_name: {
            index
            for index, decision in layer.iter_redactions()
            if decision.row.kind != "term" or layer_name == OPINION_LAYER
        }
        for layer_name, layer in document_review.layers.items()
    }
    redacted_by_layer[WORDS_LAYER].update(
        index
        for drawn in document_review.drawn_areas
        for span in document.find_covered_spans(drawn.area)
        for index in span.indexes
    )
    for layer, word_indexes in redacted_by_layer.items():
        for span in (sentence.span for sentence in document.sentences) if word_indexes else ():
            if redacted_indexes := word_indexes.intersection(span.indexes):
                yield (
                    document.get_word_texts(span),
                    layer,
                    tuple(sorted(index - span.start for index in redacted_indexes)),
                )


def _collect_withheld_sentences(
    dossier: Dossier, document_reviews: Mapping[str, DocumentReview]
) -> set[tuple[str, ...]]:
    """Return the sentences of withheld documents.

    Short formulas and quoted sentences are excluded if a released document contains them unquoted.
    """

    def is_released(document: DossierDocument, sentence: DossierSentence) -> bool:
        tokens = tokenize_text(document.get_text(sentence.span))
        return (sentence.is_quoted or len(tokens) < SHINGLE_TOKENS) and any(
            not (other_sentence.is_quoted or document_reviews[other_document.document_id].withholding_ground)
            for other_document, other_sentence in dossier.sentences_by_tokens[tokens]
        )

    documents = [
        document_review.document for document_review in document_reviews.values() if document_review.withholding_ground
    ]
    return {
        document.get_word_texts(sentence.span)
        for document in documents
        for sentence in document.sentences
        if not is_released(document, sentence)
    }
