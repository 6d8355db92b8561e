"""Create redaction decisions without the web application."""

from dataclasses import replace
from unittest.mock import patch

from quote_lake.core.hashing import compute_content_id
from quote_lake.core.worker_pool import WorkerPool
from quote_lake.redaction.actions import ReviewAction
from quote_lake.redaction.anchors import OPINION_LAYER, VERDICT_KEEP
from quote_lake.redaction.build import refresh_dossiers
from quote_lake.redaction.decision_factory import DecisionFactory
from quote_lake.redaction.dossier import DossierDocument, DossierWord
from quote_lake.redaction.repository import DossierRepository
from quote_lake.redaction.state import DossierReview
from quote_lake.schemas.pages import Box
from quote_lake.storage.decisions import DecisionLog
from tests.support.lakes import write_inbox_files

REDACT_FACTORY, KEEP_FACTORY = (
    DecisionFactory("ann", verdict, compute_content_id("Kwikstaartbrug"), uncovers=verdict == VERDICT_KEEP)
    for verdict in ("5.2", VERDICT_KEEP)
)


class InlinePool(WorkerPool):
    """Runs jobs in this process, because starting a worker takes far longer than parsing a test's files."""

    def map(self, function, jobs):
        return ((index, function(*job)) for index, job in enumerate(jobs))


def add_review_files(lake, files):
    """Write `files`, by path within inbox/review, and rebuild the dossiers."""
    with patch("quote_lake.redaction.build.WorkerPool", InlinePool):
        refresh_dossiers(write_inbox_files(lake, {f"review/{path}": content for path, content in files.items()}))


def prepare_dossier(lake, files):
    """Rebuild and return the dossier of `REDACT_FACTORY` and `KEEP_FACTORY`, containing only `files`."""
    for file in lake.inbox.glob("review/Kwikstaartbrug/*"):
        file.unlink()
    add_review_files(lake, {f"Kwikstaartbrug/{name}": content for name, content in files.items()})
    return DossierRepository(lake).list_dossiers()[0]


def find_document(dossier, name):
    return next(document for document in dossier.documents if document.path.endswith(name))


def decide_on_phrase(factory, document, phrase, layer=OPINION_LAYER):
    return factory.create_for_words(document, layer, document.phrase_index.find_phrase(phrase)[0])


def get_redacted_text(review, document):
    return " ".join(
        document.words[index].text for index in sorted(review.document_reviews[document.document_id].redacted_words)
    )


def decide_open_suggestions(dossier, decisions, factory=KEEP_FACTORY):
    """Return the review of `dossier` with `decisions`, and with every open suggestion decided by `factory`."""
    factory = replace(factory, dossier_id=dossier.dossier_id)
    document_reviews = DossierReview(dossier, decisions, "woo").document_reviews.values()
    open_suggestions = [
        (document_review.document, suggestion)
        for document_review in document_reviews
        for suggestion in document_review.suggestions
        if suggestion.state == "suggested"
    ]
    default_decisions = [
        decision
        for document, suggestion in open_suggestions
        for decision in factory.create_for_words(document, suggestion.layer, suggestion.span)
    ]
    return DossierReview(dossier, default_decisions + decisions, "woo")


def build_text_document(text):
    """Return a document with the words of `text` on a grid, one row for each line."""
    words = tuple(
        DossierWord(word, 1, Box(column / 100, row / 100, (column + 0.9) / 100, (row + 0.9) / 100))
        for row, line in enumerate(text.splitlines())
        for column, word in enumerate(line.split())
    )
    return DossierDocument("d", "review/d.txt", "hash", ".txt", "document", None, None, (1,), True, words)


def find_annotation(review, document, text, layer=None):
    """Return the first annotation of `document` whose text, without a full stop, is `text`."""
    return next(
        annotation
        for annotation in review.document_reviews[document.document_id].list_annotations()
        if document.get_text(annotation.span).rstrip(".") == text.rstrip(".") and layer in (None, annotation.layer)
    )


class Reviewer:
    """Acts on the first dossier of `lake` as the review page does, and records the decisions in its log."""

    def __init__(self, lake, author="ann"):
        self.lake, self.author, self.log = lake, author, DecisionLog(lake.review)

    def build_review(self):
        return DossierReview(DossierRepository(self.lake).list_dossiers()[0], self.log.get_active_decisions(), "woo")

    def act(self, name, text, file_name=""):
        review = self.build_review()
        document = find_document(review.dossier, file_name)
        action = ReviewAction(name, self.author, review.dossier, review.document_reviews[document.document_id])
        self.log.add_decisions(*action.decide_on_annotation(find_annotation(review, document, text)))

    def dismiss_notices(self):
        review = self.build_review()
        for notice in review.notices:
            self.log.add_decisions(*notice.create_dismissal(self.author, review.dossier.dossier_id))

    def list_texts(self, state):
        """Return the text of every annotation in `state`, in reading order."""
        return [
            review.document.get_text(annotation.span)
            for review in self.build_review().document_reviews.values()
            for annotation in review.list_annotations()
            if annotation.state == state
        ]
