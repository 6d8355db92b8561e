"""The output of a reader: documents, their quotes, and facts about either."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from quote_lake.schemas.base import declare_table


@declare_table("read.quotes")
@dataclass(frozen=True, slots=True)
class Quote:
    """A quote. `text` equals the document's text[char_start:char_end], which a blocking check enforces."""

    text: str
    char_start: int
    char_end: int
    page: int | None = None
    said_on: date | None = None
    """Set only if it differs from the document's date, as for a message in a thread."""
    speaker_name: str | None = None
    speaker_ref: str | None = None
    """The source's own id for the speaker, such as ParlaMint's."""
    speaker_scope: str | None = None
    """The scope in which the name is unique, such as a council, so that namesakes are not merged. None: global."""
    gender: str | None = None
    """Inferred from a pronoun in the text, never from a first name."""
    party: str | None = None
    """The party as spelled in the source."""
    role: str | None = None
    employer: str | None = None
    medium: str | None = None
    speech_verb: str | None = None
    attribution: str | None = None
    is_chair: bool = False
    passage: int | None = None
    """A number that the parts of one statement share within the document. None: a single-part statement."""
    external_id: str | None = None
    language: str | None = None
    """None: the document's language."""
    speaker_probability: float | None = None
    """The ranker's probability for `speaker_name`. None if the source states the speaker or there is none."""
    speaker_candidates: tuple[str, ...] = ()
    """The names that the ranker considered, most probable first. Set only if it abstained."""
    facts: Sequence[object] = ()


@declare_table("read.documents")
@dataclass(frozen=True, slots=True)
class Document:
    text: str
    kind: str
    title: str | None = None
    published_on: date | None = None
    language: str | None = None
    country: str | None = None
    """The ISO 3166 alpha-2 code, if the source determines it."""
    first_page: int | None = None
    last_page: int | None = None
    key: str | None = None
    """An identifier that is stable across revisions. The lake keeps one document per key."""
    revision: int = 0
    """Among documents with the same key, the one with the highest revision is kept."""
    quotes: Sequence[Quote] = ()
    facts: Sequence[object] = ()


@declare_table("read.readings")
@dataclass(frozen=True, slots=True)
class ParseResult:
    documents: Iterable[Document] = ()
    facts: Sequence[object] = ()
    status: str = "ok"
    message: str | None = None


@declare_table("read.labels")
@dataclass(frozen=True, slots=True)
class QuoteLabel:
    """A fact about a quote: its label for `task`. If `label` is None, the row requests a prediction."""

    task: str
    label: str | None
    origin: str
    target: str | None = None


@declare_table("read.label_rows")
@dataclass(frozen=True, slots=True)
class LabelRow:
    """A fact about a document that is one row of a label file."""

    fold_group: str | None
    """The cross-validation group, such as an article or an assembly. A group is never split across folds."""
    topic: str | None
