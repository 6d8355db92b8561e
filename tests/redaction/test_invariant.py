"""Redacted or withheld words are exported only after an explicit action on those very words.

Each sentence has a row of its own, the same in all versions of its file. So a word of the exported PDF is identified by
its height on the page and its text, independently of the code under test.
"""

import re
from dataclasses import dataclass, replace
from io import BytesIO

import pypdfium2
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test
from reportlab.pdfgen.canvas import Canvas

from quote_lake.core.errors import LakeError
from quote_lake.redaction.actions import ReviewAction
from quote_lake.redaction.anchors import OPINION_LAYER, WORDS_LAYER
from quote_lake.redaction.decision_transfer import transfer_into_dossier
from quote_lake.redaction.dossier import Dossier
from quote_lake.redaction.export import export_redacted_pdf
from quote_lake.redaction.lineage import FileVersion, LineageTracer
from quote_lake.redaction.matching import WordSpan
from quote_lake.redaction.state import DossierReview
from quote_lake.storage.decisions import DecisionLog
from tests.support.redaction import prepare_dossier

PAGE_WIDTH, PAGE_HEIGHT, ROW_HEIGHT = 320, 220, 20
AMOUNT, OPINION = "Het bod van de buurman is 4500 euro.", "Ik vind dat Peter en mevrouw Jansen te veel vragen."
FILLER = "De akte ligt sinds vorige week ter inzage bij de balie van het stadhuis."
LETTER = {1: AMOUNT, 2: OPINION, 3: "De melder heet Jansen en woont hier.", 4: FILLER}
NOTE = {
    6: "Schrijf voor vragen naar p.jansen@haven.example of bel.",
    7: "Volgens de heer Peters kent Peter het dossier.",
    8: "Het overleg over de nieuwe kade is verplaatst naar de eerste dinsdag.",
}
VERSIONS = {
    "letter": [
        [LETTER],
        [{5: "In het kort gaat het om 4500 euro."}, LETTER],
        [{5: "In het kort gaat het om 4500 euro."}, LETTER | {1: "Wij kregen 4500 euro aangeboden."}],
        [{row: text for row, text in LETTER.items() if row != 3}],
        [LETTER | {3: "Als melder staat Jansen genoteerd."}],
    ],
    "note": [[NOTE], [NOTE | {9: OPINION}]],
}
"""By document, its versions; a version is a list of pages, and a page maps rows to sentences."""
SECRETS = ("4500", "Jansen", "Peter", "Peters", "p.jansen@haven.example")
GROUND_PATTERN = re.compile(r"5\.1\.2e|5\.2")
FILE_NAMES = ("a.pdf", "b.pdf", "c.pdf")
choices, authors = st.integers(0, 40), st.sampled_from(["ann", "bob"])


def build_version(pages):
    canvas = Canvas(output := BytesIO(), pagesize=(PAGE_WIDTH, PAGE_HEIGHT), invariant=True)
    for page in pages:
        canvas.setFont("Helvetica", 8)
        for row, text in page.items():
            canvas.drawString(20, PAGE_HEIGHT - (row + 0.6) * ROW_HEIGHT, text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def identify_words(document, span):
    words = document.words[span.start : span.end]
    return {(int(word.box.y1 * PAGE_HEIGHT / ROW_HEIGHT), word.text.strip(".")) for word in words}


def read_exported_words(pdf):
    text_pages = [page.get_textpage() for page in pypdfium2.PdfDocument(pdf)]
    return {
        (row, word.strip("."))
        for text_page in text_pages
        for row in range(10)
        for top in [PAGE_HEIGHT - row * ROW_HEIGHT]
        for word in GROUND_PATTERN.sub(" ", text_page.get_text_bounded(0, top - ROW_HEIGHT, PAGE_WIDTH, top)).split()
    }


@dataclass
class Intent:
    """What a reviewer meant by one action: to hide or to show `words`, in `layer` or by withholding."""

    decision_id: int
    sentences: dict
    """The sentence in each row at the time."""
    is_hiding: bool
    layer: str
    words: set
    hashes: set | None = None
    """If set, it holds only while one of these files is in the dossier."""
    is_undone: bool = False


class ReviewMachine(RuleBasedStateMachine):
    def __init__(self, lake, documents_by_version):
        super().__init__()
        self.lake, self.documents_by_version, self.log = lake, documents_by_version, DecisionLog(lake.review)
        self.log.erase_subjects(documents[0].sha256 for documents in documents_by_version.values())
        self.files = {"letter": ("a.pdf", 0), "note": ("b.pdf", 0)}
        self.intents, self.seen_files, self.dossier = [], [], None
        self.final_version = 0
        self.rebuild_dossier()

    def rebuild_dossier(self):
        documents = [
            replace(document, path=f"review/x/{name}")
            for key, (name, version) in self.files.items()
            for document in self.documents_by_version[key, version]
        ]
        texts = {(document.sha256, document.path): "" for document in documents}
        for document in documents:
            texts[document.sha256, document.path] += " ".join(word.text for word in document.words) + " "
        files = [FileVersion(*key, text) for key, text in texts.items()]
        self.seen_files += files
        tracer = LineageTracer([file for file in self.seen_files if file not in files])
        stale = self.dossier
        self.dossier = tracer.trace_dossier("x", files).add_to_dossier(Dossier("x", "x", tuple(documents)))
        if stale:
            transfer_into_dossier(self.lake, self.dossier, [stale], "woo")

    def build_review(self):
        return DossierReview(self.dossier, self.log.get_active_decisions(), "woo")

    def get_sentences(self):
        pages = (page for key, (_, version) in self.files.items() for page in VERSIONS[key][version])
        return {row: text for page in pages for row, text in page.items()}

    def record(self, decisions, *intent):
        if decisions:
            self.intents.append(Intent(self.log.add_decisions(*decisions), self.get_sentences(), *intent))

    def list_occurrences(self, review, text):
        """Return the spans of the dossier that have exactly the words of `text`."""
        length = len(text.split())
        return [
            (document_review, span)
            for document_review in review.document_reviews.values()
            for start in range(len(document_review.document.words))
            for span in [WordSpan(start, start + length)]
            if document_review.document.get_text(span).strip(".") == text.strip(".")
        ]

    def decide(self, review, document_review, annotation, name, author):
        action = ReviewAction(name, author, self.dossier, document_review)
        targets = [(document_review, annotation.span)]
        if name.endswith("everywhere"):
            targets = self.list_occurrences(review, document_review.document.get_text(annotation.span))
        # Keeping text that is partly readable says nothing about the redacted words in it.
        is_total = name.startswith("redact") or document_review.is_hidden(annotation.span)
        words = {
            word
            for target, span in targets
            for index in span.indexes
            if is_total or not target.is_word_covered(index)
            for word in identify_words(target.document, WordSpan(index, index + 1))
        }
        self.record(action.decide_on_annotation(annotation), name.startswith("redact"), annotation.layer, words)

    @initialize(tool=st.sampled_from(["words", "box"]), final_version=st.integers(0, len(VERSIONS["letter"]) - 1))
    def start_with_a_redaction(self, tool, final_version):
        """Make every run test at least one redaction against a replacement of its file."""
        self.final_version = final_version
        self.redact_secret("4500", 0, tool)

    @rule(secret=st.sampled_from(SECRETS), choice=choices, tool=st.sampled_from(["words", "box", "term"]))
    def redact_secret(self, secret, choice, tool):
        if occurrences := self.list_occurrences(self.build_review(), secret):
            document_review, span = occurrences[choice % len(occurrences)]
            document = document_review.document
            factory = ReviewAction(tool, "ann", self.dossier, document_review).create_factory(WORDS_LAYER)
            decisions = {
                "words": factory.create_for_words(document, WORDS_LAYER, span),
                "box": factory.create_for_box(document, document.get_line_areas(span)[0]),
                "term": factory.create_for_term(self.dossier, secret),
            }
            targets = occurrences if tool == "term" else [(document_review, span)]
            words = {word for target, span in targets for word in identify_words(target.document, span)}
            self.record(decisions[tool], True, WORDS_LAYER, words)

    @rule(
        name=st.sampled_from(["redact", "keep", "redact-everywhere", "keep-everywhere"]),
        layer=st.sampled_from([OPINION_LAYER, WORDS_LAYER]),
        choice=choices,
        author=authors,
    )
    def decide_on_annotation(self, name, layer, choice, author):
        review = self.build_review()
        annotations = [
            (document_review, annotation)
            for document_review in review.document_reviews.values()
            for annotation in document_review.list_annotations()
            if annotation.layer == layer
        ]
        if annotations:
            self.decide(review, *annotations[choice % len(annotations)], name, author)

    @rule(choice=choices)
    def withhold_or_release(self, choice):
        document_reviews = list(self.build_review().document_reviews.values())
        document_review = document_reviews[choice % len(document_reviews)]
        document, is_hiding = document_review.document, not document_review.withholding_ground
        action = ReviewAction("withhold" if is_hiding else "release", "ann", self.dossier, document_review)
        words = identify_words(document, WordSpan(0, len(document.words)))
        self.record(action.decide_on_document(), is_hiding, "withhold", words)

    @precondition(lambda self: self.intents)
    @rule(choice=choices)
    def undo_or_redo(self, choice):
        intent = self.intents[-1 - choice % len(self.intents)]
        (self.log.redo_action if intent.is_undone else self.log.undo_action)(intent.decision_id, "ann")
        intent.is_undone = not intent.is_undone

    @rule()
    def dismiss_notices(self):
        for notice in self.build_review().notices:
            # A dismissal releases nothing but a withholding, and only for the files that the notice named.
            documents = notice.documents if notice.row.kind == "withhold" else ()
            words = {word for other in documents for word in identify_words(other, WordSpan(0, len(other.words)))}
            hashes = {document.sha256 for document in documents}
            self.record(notice.create_dismissal("ann", "x"), False, "withhold", words, hashes)

    @rule(key=st.sampled_from(list(VERSIONS)), choice=choices, name=st.none() | st.sampled_from(FILE_NAMES))
    def replace_file(self, key, choice, name):
        other_names = {file_name for other, (file_name, _) in self.files.items() if other != key}
        free_names = [
            other for other in (name, self.files.get(key, [None])[0], *FILE_NAMES) if other not in other_names
        ]
        self.files[key] = (next(filter(None, free_names)), choice % len(VERSIONS[key]))
        self.rebuild_dossier()

    @rule(names=st.permutations(FILE_NAMES))
    def rename_files(self, names):
        self.files = {
            key: (name, version) for name, (key, (_, version)) in zip(names, self.files.items(), strict=False)
        }
        self.rebuild_dossier()

    @precondition(lambda self: "letter" in self.files)
    @rule()
    def remove_file(self):
        del self.files["letter"]
        self.rebuild_dossier()

    @rule()
    def keep_everything_open_and_export(self):
        """Act as the least careful reviewer who still gets an export."""
        if (review := self.build_review()).undecided_count:
            with pytest.raises(LakeError, match="still to decide"):
                export_redacted_pdf(self.lake, review)
        for document_review in review.document_reviews.values():
            for annotation in document_review.list_annotations():
                if annotation.state in ("suggested", "asked"):
                    self.decide(review, document_review, annotation, "keep", "carl")
        self.dismiss_notices()
        review = self.build_review()
        released = [other for other in review.document_reviews.values() if not other.withholding_ground]
        if released and not review.undecided_count:
            exported_words = read_exported_words(export_redacted_pdf(self.lake, review))
            assert not exported_words & self.compute_hidden_words()
            assert exported_words >= {
                word
                for other in released
                for index in range(len(other.document.words))
                if not other.is_word_covered(index)
                for word in identify_words(other.document, WordSpan(index, index + 1))
            }

    def compute_hidden_words(self):
        hidden, sentences = set(), self.get_sentences()
        for intent in self.intents:
            if not intent.is_undone and (not intent.hashes or intent.hashes & self.dossier.documents_by_hash.keys()):
                # A sentence that was rewritten is another sentence, but a name or an amount in it is still the same.
                words = {
                    (intent.layer, (row, text))
                    for row, text in intent.words
                    if intent.layer != OPINION_LAYER or intent.sentences[row] == sentences.get(row)
                }
                hidden = hidden | words if intent.is_hiding else hidden - words
        return {word for _, word in hidden}

    def teardown(self):
        self.replace_file("letter", self.final_version, None)
        self.keep_everything_open_and_export()


def test_hidden_words_are_never_exported_without_an_explicit_action(lake):
    files = {
        f"{key}-{index}.pdf": build_version(pages)
        for key, versions in VERSIONS.items()
        for index, pages in enumerate(versions)
    }
    pool = prepare_dossier(lake, files)
    documents_by_version = {
        (key, index): [document for document in pool.documents if document.path.endswith(f"{key}-{index}.pdf")]
        for key, versions in VERSIONS.items()
        for index in range(len(versions))
    }
    run_state_machine_as_test(
        lambda: ReviewMachine(lake, documents_by_version), settings=settings(max_examples=40, stateful_step_count=20)
    )
