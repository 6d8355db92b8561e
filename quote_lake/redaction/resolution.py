"""Find the words of an anchor, in the file where it was made or in a later version of that file."""

from quote_lake.redaction.anchors import Anchor, Passage, get_anchor_page
from quote_lake.redaction.dossier import DossierDocument
from quote_lake.redaction.matching import WordSpan


def find_phrase_on_page(document: DossierDocument, page: int, phrase: str) -> list[WordSpan]:
    matches = document.phrase_index.find_phrase(phrase)
    return [span for span in matches if get_anchor_page(document, document.words[span.start].page) == page]


def find_passage(document: DossierDocument, passage: Passage) -> list[WordSpan]:
    """Return the occurrences of the phrase of `passage` that have its context, on any page."""
    return document.phrase_index.find_phrase(passage.phrase, passage.before, passage.after)


def resolve_in_own_file(document: DossierDocument, anchor: Anchor) -> list[WordSpan]:
    """Return the span that a `words` anchor refers to: none if it is lost, several if a re-parse made it ambiguous."""
    (passage,) = anchor.passages
    occurrences = find_phrase_on_page(document, anchor.page, passage.phrase)
    in_context = [span for span in find_passage(document, passage) if span in occurrences]
    indexed = occurrences[anchor.occurrence_index : anchor.occurrence_index + 1]
    if anchor.occurrence_count is None:
        return indexed
    # If the page has gained or lost an occurrence, the index may refer to another one.
    is_index_valid = anchor.occurrence_count == len(occurrences) and (not in_context or indexed[0] in in_context)
    return indexed if is_index_valid else in_context


def resolve_in_successor(document: DossierDocument, anchor: Anchor) -> list[WordSpan]:
    """Return the spans of a later version of the file that a `words` anchor refers to."""
    (passage,) = anchor.passages
    if anchor.occurrence_count is not None:
        return find_passage(document, passage)
    # Without a context, this is only a guess. It does not count as found, so a notice is shown as well.
    occurrences = find_phrase_on_page(document, anchor.page, passage.phrase)
    return occurrences if len(occurrences) == 1 else []
