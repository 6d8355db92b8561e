"""The review state of one document: its suggestions combined with the reviewers' decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from quote_lake.redaction.anchors import LAYERS, OPINION_LAYER, WORDS_LAYER, AnchoredDecision
from quote_lake.redaction.decision_layer import DecisionLayer
from quote_lake.redaction.dossier import DossierDocument, PageArea, group_into_spans
from quote_lake.redaction.matching import WordSpan, tokenize_text

MIN_COVERED_SHARE = 0.9
"""The share of a word's area that a drawn box must cover for the word to count as unreadable."""


@dataclass(frozen=True)
class Annotation:
    """A span that a reviewer can decide on, with its current state."""

    layer: str
    span: WordSpan
    state: str
    """One of `plain`, `suggested`, `asked`, `redacted` and `kept`."""
    decision: AnchoredDecision | None

    @property
    def key(self) -> str:
        return f"{self.layer}-{self.span.start}-{self.span.end}"


@dataclass(frozen=True)
class BoxAnnotation:
    """A drawn box that is `redacted` or `asked`."""

    area: PageArea
    state: str
    decision: AnchoredDecision

    @property
    def key(self) -> str:
        return "-".join(map(str, ("box", self.area.page, *self.area.box)))


@dataclass(frozen=True)
class RedactedArea:
    area: PageArea
    ground: str


@dataclass
class DocumentReview:
    """The decisions in effect for one document. `DossierReview` fills the fields before any property is read."""

    document: DossierDocument
    law: str
    layers: dict[str, DecisionLayer] = field(default_factory=lambda: {name: DecisionLayer() for name in LAYERS})
    boxes: list[AnchoredDecision] = field(default_factory=list)
    """The drawn boxes and the open questions about them."""
    withholdings: list[AnchoredDecision] = field(default_factory=list)

    @property
    def withholding_ground(self) -> str | None:
        """The legal ground on which the whole document is withheld, or None if it is not withheld."""
        return self.withholdings[-1].row.value if self.withholdings else None

    @cached_property
    def redacted_words(self) -> dict[int, str]:
        """The legal ground of each redacted word, by word index. A sentence's ground overrides a word's."""
        return {
            word_index: str(decision.row.value)
            for layer in self.layers.values()
            for word_index, decision in layer.iter_redactions()
        }

    @cached_property
    def drawn_areas(self) -> list[RedactedArea]:
        grounds = {decision.anchor.area: decision.row.value for decision in self.boxes if decision.is_redaction}
        return [RedactedArea(area, str(ground)) for area, ground in grounds.items()]

    def list_redacted_areas(self) -> list[RedactedArea]:
        """Return the areas that the export blacks out: the drawn boxes, then the lines of redacted words."""
        by_ground = groupby(
            sorted(self.redacted_words, key=self.redacted_words.__getitem__), self.redacted_words.__getitem__
        )
        return self.drawn_areas + [
            RedactedArea(area, ground)
            for ground, word_indexes in by_ground
            for span in group_into_spans(word_indexes)
            for area in self.document.get_line_areas(span)
        ]

    def is_word_covered(self, word_index: int) -> bool:
        """Return True if the word at `word_index` is redacted or overlaps a drawn box."""
        return word_index in self.redacted_words or self._compute_covered_share(word_index) > 0

    def is_hidden(self, span: WordSpan) -> bool:
        """Return True if no word of `span` is readable in the export."""
        return not any(map(self._is_readable, span.indexes))

    @cached_property
    def suggestions(self) -> list[Annotation]:
        opinions = {sentence.span for sentence in self.document.sentences if sentence.is_suggested(self.law)}
        personal = self.document.personal
        repeated_indexes = self.layers[WORDS_LAYER].repeated_indexes.keys() - _collect_indexes(personal)
        spans_by_layer = {
            OPINION_LAYER: sorted(opinions | self.layers[OPINION_LAYER].repeated_spans),
            WORDS_LAYER: [*personal, *group_into_spans(filter(self._is_readable, repeated_indexes))],
        }
        return [
            self._build_annotation(layer_name, span, is_suggested=True)
            for layer_name, spans in spans_by_layer.items()
            for span in spans
        ]

    def list_annotations(self) -> list[Annotation]:
        """Return an annotation for every sentence, suggestion and other decided span, in reading order."""
        suggested = {annotation.span for annotation in self.suggestions if annotation.layer == OPINION_LAYER}
        annotations = [
            self._build_annotation(OPINION_LAYER, sentence.span)
            for sentence in self.document.sentences
            if sentence.span not in suggested
        ]
        annotations += self.suggestions
        for layer_name, layer in self.layers.items():
            annotated = _collect_indexes(
                annotation.span for annotation in annotations if annotation.layer == layer_name
            )
            spans = map(self.document.trim_punctuation, layer.list_open_spans(excluded_indexes=annotated))
            annotations += [self._build_annotation(layer_name, span) for span in spans if span]
        return sorted(annotations, key=lambda annotation: (annotation.span.start, annotation.layer))

    def list_box_annotations(self) -> list[BoxAnnotation]:
        questions_last = sorted(self.boxes, key=lambda decision: decision.is_question)
        return [
            BoxAnnotation(area, "asked" if decision.is_question else "redacted", decision)
            for area, decision in {decision.anchor.area: decision for decision in questions_last}.items()
        ]

    def list_questions(self, annotation: Annotation | BoxAnnotation) -> list[AnchoredDecision]:
        """Return the open requests for a second opinion on `annotation`."""
        if isinstance(annotation, Annotation):
            return self.layers[annotation.layer].list_questions(annotation.span)
        return [decision for decision in self.boxes if decision.is_question and decision.anchor.area == annotation.area]

    def describe_annotation(self, annotation: Annotation | BoxAnnotation) -> str:
        return self.document.get_text(annotation.span) if isinstance(annotation, Annotation) else "A drawn box"

    def extend_to_sentences(self, span: WordSpan, extent: str) -> list[WordSpan]:
        """Return the sentences that overlap `span`, plus those that `extent` adds.

        `extent` is `previous`, `next`, `paragraph` or `document`; any other value returns no span. `previous` and
        `next` add the nearest sentence that is not redacted yet, so repeating them extends the redaction further.
        """
        sentences = self.document.sentences
        overlapping = [
            index
            for index, sentence in enumerate(sentences)
            if sentence.span.start < span.end and span.start < sentence.span.end
        ]
        if not overlapping:
            return []
        is_unredacted = [
            self._build_annotation(OPINION_LAYER, sentence.span).state != "redacted" for sentence in sentences
        ]
        added_by_extent = {
            "previous": [index for index in range(overlapping[0]) if is_unredacted[index]][-1:],
            "next": [index for index in range(overlapping[-1] + 1, len(sentences)) if is_unredacted[index]][:1],
            "paragraph": [
                index
                for index, sentence in enumerate(sentences)
                if sentence.paragraph == sentences[overlapping[0]].paragraph
            ],
            "document": list(range(len(sentences))),
        }
        return (
            [sentences[index].span for index in sorted({*overlapping, *added_by_extent[extent]})]
            if extent in added_by_extent
            else []
        )

    @cached_property
    def second_opinion_requests(self) -> list[Annotation | BoxAnnotation]:
        """The annotations with an open question. Withholding the document does not answer one."""
        has_questions = any(any(layer.questions.values()) for layer in self.layers.values())
        annotations: list[Annotation | BoxAnnotation] = [
            *(self.list_annotations() if has_questions else ()),
            *self.list_box_annotations(),
        ]
        return [annotation for annotation in annotations if annotation.state == "asked"]

    @property
    def undecided_count(self) -> int:
        suggestions = () if self.withholding_ground else self.suggestions
        return sum(annotation.state == "suggested" for annotation in suggestions) + len(self.second_opinion_requests)

    def _build_annotation(self, layer_name: str, span: WordSpan, is_suggested: bool = False) -> Annotation:
        layer = self.layers[layer_name]
        if questions := layer.list_questions(span):
            return Annotation(layer_name, span, "asked", questions[-1])
        decisions = list(filter(None, map(layer.find_decision, span.indexes)))
        if not decisions and not is_suggested:
            return Annotation(layer_name, span, "plain", None)
        readable_indexes = list(filter(self._is_readable, span.indexes))
        if not readable_indexes:
            state = "redacted"
        elif all(map(layer.find_keep, readable_indexes)):
            state = "kept"
        else:
            state = "suggested" if is_suggested else "plain"
        return Annotation(layer_name, span, state, decisions[-1] if decisions else None)

    def _is_readable(self, word_index: int) -> bool:
        return (
            word_index not in self.redacted_words
            and bool(tokenize_text(self.document.words[word_index].text))
            and self._compute_covered_share(word_index) < MIN_COVERED_SHARE
        )

    def _compute_covered_share(self, word_index: int) -> float:
        _, page, box = self.document.words[word_index]
        return max(
            (box.compute_overlap_share(drawn.area.box) for drawn in self.drawn_areas if drawn.area.page == page),
            default=0,
        )


def _collect_indexes(spans: Iterable[WordSpan]) -> set[int]:
    return {word_index for span in spans for word_index in span.indexes}
