"""A dossier as its reviewer sees it: words on pages, and what is suggested about them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from quote_lake.core.hashing import compute_content_id
from quote_lake.redaction.matching import PhraseIndex, SentenceSimilarityIndex, WordSpan, tokenize_text
from quote_lake.schemas.pages import Box


class DossierWord(NamedTuple):
    text: str
    page: int
    box: Box


class PageArea(NamedTuple):
    page: int
    box: Box


@dataclass(frozen=True)
class DossierSentence:
    span: WordSpan
    paragraph: int
    opinions: tuple[str, ...]
    """The kinds of personal opinion that the champion or the rules see in it."""
    risk: float
    is_quoted: bool = False
    """It stands in an older message that the document quotes."""

    def is_suggested(self, law: str) -> bool:
        # Article 5.2 of the Woo excludes forecasts.
        return any(kind != "expectation" or law == "wob" for kind in self.opinions)


@dataclass(frozen=True)
class DossierMessage:
    span: WordSpan
    key: str | None
    """The same for every copy of the message; None if a copy cannot be recognised."""
    is_own: bool


@dataclass(frozen=True, eq=False)
class DossierDocument:
    document_id: str
    path: str
    sha256: str
    suffix: str
    kind: str
    title: str | None
    published_on: date | None
    pages: tuple[int, ...]
    is_laid_out: bool
    """Whether its pages are ours, because the file has none: an e-mail or a Word file."""
    words: tuple[DossierWord, ...]
    sentences: tuple[DossierSentence, ...] = ()
    messages: tuple[DossierMessage, ...] = ()
    personal: tuple[WordSpan, ...] = ()
    """Likely names, addresses and phone numbers."""
    gaps: tuple[PageArea, ...] = ()
    """What the file had redacted already."""
    former: tuple[str, ...] = ()
    """The hashes of the files that lay at its path before."""

    @property
    def name(self) -> str:
        return self.title or self.path.rpartition("/")[2] + ("" if self.is_laid_out else f", page {self.pages[0]}")

    @cached_property
    def phrase_index(self) -> PhraseIndex:
        return PhraseIndex([word.text for word in self.words])

    @cached_property
    def version(self) -> str:
        """Changes when a position would mean another word."""
        return compute_content_id(self.sha256, *(word.text for word in self.words))

    def get_word_texts(self, span: WordSpan) -> tuple[str, ...]:
        return tuple(word.text for word in self.words[span.start : span.end])

    def get_text(self, span: WordSpan) -> str:
        return " ".join(self.get_word_texts(span))

    def trim_punctuation(self, span: WordSpan) -> WordSpan | None:
        """Without the bare punctuation at its ends."""
        lettered = [at for at in span.indexes if tokenize_text(self.words[at].text)]
        return WordSpan(lettered[0], lettered[-1] + 1) if lettered else None

    def find_spans_in_area(self, area: PageArea, min_overlap: float = 0) -> list[WordSpan]:
        """The words of which more than this share lies in the area."""
        words = enumerate(self.words)
        return group_into_spans(
            at
            for at, word in words
            if word.page == area.page and word.box.compute_overlap_share(area.box) > min_overlap
        )

    def compute_risk(self, law: str) -> float:
        """How many personal opinions to expect in it."""
        return sum(sentence.risk for sentence in self.sentences if sentence.is_suggested(law))

    def split_lines(self, span: WordSpan) -> list[WordSpan]:
        breaks = [at for at in span.indexes[1:] if not _is_same_line(self.words[at - 1], self.words[at])]
        return [WordSpan(*ends) for ends in pairwise([span.start, *breaks, span.end]) if span.indexes]

    def get_line_areas(self, span: WordSpan) -> list[PageArea]:
        """One rectangle for each line that the words take."""
        lines = (self.words[start:end] for start, end in self.split_lines(span))
        return [PageArea(line[0].page, Box.from_boxes(word.box for word in line)) for line in lines]


@dataclass(frozen=True)
class UnreadFile:
    path: str
    message: str | None


@dataclass(frozen=True, eq=False)
class Dossier:
    dossier_id: str
    name: str
    documents: tuple[DossierDocument, ...]
    unread: tuple[UnreadFile, ...] = ()

    @cached_property
    def sentences_by_tokens(self) -> dict[tuple[str, ...], list[tuple[DossierDocument, DossierSentence]]]:
        """By their tokens."""
        found = defaultdict(list)
        for document in self.documents:
            for sentence in document.sentences:
                found[tokenize_text(document.get_text(sentence.span))].append((document, sentence))
        return dict(found)

    def find_similar_sentences(self, words: Iterable[str]) -> list[tuple[DossierDocument, DossierSentence]]:
        return [
            place
            for each in self._similarity_index.find_similar(tokenize_text(" ".join(words)))
            for place in self.sentences_by_tokens[each]
        ]

    @cached_property
    def _similarity_index(self) -> SentenceSimilarityIndex:
        return SentenceSimilarityIndex(filter(None, self.sentences_by_tokens))


def group_into_spans(indexes: Iterable[int]) -> list[WordSpan]:
    """Positions as unbroken stretches."""
    stretches = groupby(enumerate(sorted(indexes)), key=lambda pair: pair[1] - pair[0])
    return [WordSpan(run[0], run[-1] + 1) for run in ([at for _, at in pairs] for _, pairs in stretches)]


def _is_same_line(last: DossierWord, word: DossierWord) -> bool:
    is_level = last.box.y0 < (word.box.y0 + word.box.y1) / 2 < last.box.y1
    return word.page == last.page and is_level and word.box.x0 >= last.box.x0
