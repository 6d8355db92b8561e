"""Row types of the facts that readers extract from minutes, news and Wob dossiers, and of text signatures."""

from dataclasses import dataclass
from datetime import date

from quote_lake.schemas.base import declare_table


@declare_table("read.sittings")
@dataclass(frozen=True, slots=True)
class Sitting:
    """A fact about a document that is the minutes of a sitting."""

    assembly: str | None
    meeting: str | None
    session: str | None = None
    """The legislative session. Bill numbers can restart in each session."""
    is_provisional: bool = False
    is_upper_house: bool = False


@declare_table("read.unsupported_languages")
@dataclass(frozen=True, slots=True)
class UnsupportedLanguage:
    """A fact about an article from which nothing is extracted, because its language has no news.toml."""

    language: str


@declare_table("read.statements")
@dataclass(frozen=True, slots=True)
class StatementRow:
    """A fact about a news article: one piece of indirect speech. The fields are those of `Quote`."""

    text: str
    char_start: int
    char_end: int
    speaker_name: str | None
    speaker_probability: float | None
    gender: str | None
    party: str | None
    role: str | None
    employer: str | None
    speech_verb: str | None


@declare_table("read.turns")
@dataclass(frozen=True, slots=True)
class TurnRow:
    """A fact about a quote: its position and agenda item in its sitting."""

    position: int
    speaker_label: str | None
    agenda_item: str | None
    is_debate: bool


@declare_table("read.bills")
@dataclass(frozen=True, slots=True)
class Bill:
    """A fact about a sitting: a bill or petition that it debated."""

    target: str
    title: str | None
    is_petition: bool
    year: int | None
    """Set if the minutes state it, as they do for a petition that was carried over."""


@declare_table("read.frames")
@dataclass(frozen=True, slots=True)
class FramePageRow:
    """A fact about a page without speech: metadata of a sitting whose text may be in a sibling file."""

    assembly: str | None
    title: str | None = None
    published_on: date | None = None
    is_listed: bool = False
    """True for one of several sittings in a list, which cannot be matched to a file that has no title."""


@declare_table("read.articles")
@dataclass(frozen=True, slots=True)
class ArticleRow:
    """A fact about a document that is a news article."""

    outlet: str | None
    url: str | None = None
    byline: str | None = None
    section: str | None = None


@declare_table("read.quote_signatures")
@dataclass(frozen=True, slots=True)
class QuoteSignature:
    word_count: int
    wording: int
    """Equal for texts that differ only in case, spacing and punctuation."""
    pivots: int
    """Equal for texts with the same negations and numbers."""
    bands: tuple[int, ...]
    """MinHash bands. Similar texts very likely share one."""
    sketch: bytes
    """One bit of each MinHash. Texts of Jaccard similarity j differ in about (1 - j) / 2 of their bits."""


@declare_table("read.document_signatures")
@dataclass(frozen=True, slots=True)
class DocumentSignature:
    sentences: tuple[int, ...]
    """The lowest hashes of its sentences, in ascending order. Copies of a text sample the same sentences."""


@declare_table("read.words")
@dataclass(frozen=True, slots=True)
class WordBoxRow:
    """The bounding box of a span of a document's text, in fractions of the page from its top left."""

    page: int
    char_start: int
    char_end: int
    x0: float
    y0: float
    x1: float
    y1: float


@declare_table("read.messages")
@dataclass(frozen=True, slots=True)
class MessageRow:
    position: int
    char_start: int
    char_end: int
    page: int | None
    sent_on: date | None
    subject: str | None
    sender: str | None
    organisation: str | None
    repeat_key: str | None
    """Equal in every copy of the message. None if there is too little metadata to identify a copy."""
    is_own: bool = False
    """True for the document's top-level message, False for a quoted one."""


@declare_table("read.stamps")
@dataclass(frozen=True, slots=True)
class StampRow:
    """A number printed on a document's pages, by which the inventory may list it."""

    number: str


@declare_table("read.entries")
@dataclass(frozen=True, slots=True)
class InventoryEntry:
    """A row of an inventory."""

    position: int
    page: int | None
    number: str | None
    reference: str | None
    title: str | None
    kind: str | None
    dated_on: date | None
    verdict: str | None
    verdict_text: str | None
    grounds: tuple[str, ...]
    sender: str | None
    recipient: str | None
    remark: str | None
