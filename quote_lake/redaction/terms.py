"""Find a term in a document. A redaction matches broadly, and a keep only the very same words."""

from itertools import accumulate, pairwise

from quote_lake.redaction.dossier import DossierDocument
from quote_lake.redaction.matching import WordSpan, tokenize_text

HYPHENS = ("-", "\u00ad", "\u2010", "¬")


def find_term_candidates(document: DossierDocument, term: str) -> list[WordSpan]:
    """Return the spans with the letters of `term` or of its Dutch possessive form, however they are spaced."""
    return document.phrase_index.find_phrase(term) + document.phrase_index.find_phrase(f"{term}s")


def find_term_hits(document: DossierDocument, term: str) -> list[WordSpan]:
    """Return the spans that redacting `term` covers: "Ende" covers `Endes`, `En- de` and `ende@x.nl`, not `en de`."""
    return [span for span in find_term_candidates(document, term) if not _is_split(document, span, term)]


def find_split_names(document: DossierDocument, term: str) -> list[WordSpan]:
    """Return the capitalized spans that spell `term` with a space inside a word, as OCR does in `Kroon vogel`."""
    return [
        span
        for span in find_term_candidates(document, term)
        if _is_split(document, span, term) and not document.words[span.start].text.islower()
    ]


def find_exact_occurrences(document: DossierDocument, term: str) -> list[WordSpan]:
    """Return the spans that keeping `term` applies to: those that consist of its words and nothing else."""
    letters = "".join(tokenize_text(term))
    return [
        span for span in find_term_hits(document, term) if "".join(tokenize_text(document.get_text(span))) == letters
    ]


def _is_split(document: DossierDocument, span: WordSpan, term: str) -> bool:
    """Return True if `span` has a space between two letters that are in one word of `term`."""
    words = [word for word in document.get_word_texts(span) if tokenize_text(word)]
    if len(words) == 1:
        return False
    term_tokens, word_letters = tokenize_text(term), ["".join(tokenize_text(word)) for word in words]
    term_breaks = set(accumulate(map(len, term_tokens), initial="".join(word_letters).find("".join(term_tokens))))
    return any(
        offset not in term_breaks
        and not word.endswith(HYPHENS)
        and (tokenize_text(word)[-1] + tokenize_text(next_word)[0]).isalpha()
        for (word, next_word), offset in zip(pairwise(words), accumulate(map(len, word_letters)), strict=False)
    )
