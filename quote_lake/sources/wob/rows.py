"""`TextRow`, the common representation of a line of a page or a text file, and the rules for joining rows."""

import re
from dataclasses import dataclass

from quote_lake.schemas.pages import REDACTION_MARKER, Word
from quote_lake.sources.wob.patterns import get_dossier_terms

# Fonts and OCR can turn a bullet into any single symbol, or into "e" or "o".
BULLET_PATTERN = re.compile(
    rf"(?:[^\w\s{REDACTION_MARKER}<(\[€§@'\"‘“.,;]|[oe]|\(?(?:\d{{1,2}}(?:\.\d{{1,2}})*|[a-z]|[ivx]{{2,4}})[.)]) +"
)
SENTENCE_END_PATTERN = re.compile(r"[.!?:][\"'’”)\]]*$")
NO_STYLES: frozenset[str] = frozenset()
MAX_FRAGMENT_WORDS = 3
"""A row with at most this many words ends in a hard line break."""


@dataclass(frozen=True, slots=True)
class TextRow:
    text: str
    page: int | None = None
    words: tuple[Word, ...] = ()
    has_space_above: bool = False
    """Whether vertical white space precedes the row."""
    is_full_width: bool = False
    """Whether the row reaches the right margin, so that the next row may continue it."""
    quote_depth: int = 0
    """The number of `>` quote levels."""
    styles: frozenset[str] = NO_STYLES
    """The colours, weights or sizes of the row's prose, if the file provides them."""
    starts_attachment: bool = False
    """Whether this is the first row of a page that scores as the start of another document, such as an attachment."""

    @property
    def is_gap(self) -> bool:
        return not self.text.replace(REDACTION_MARKER, "").strip(" .,")

    @property
    def left(self) -> float:
        return self.words[0].box.x0

    @property
    def right(self) -> float:
        return self.words[-1].box.x1


def is_line_continuation(above: TextRow, row: TextRow) -> bool:
    """Return True if `row` continues the row `above` after a soft line wrap."""
    if above.quote_depth != row.quote_depth or above.is_gap or row.is_gap or BULLET_PATTERN.match(row.text):
        return False
    if above.text[-1].isalnum() and _is_sentence_start(row.text):
        return False
    is_mid_sentence = row.text[0].islower() and not SENTENCE_END_PATTERN.search(above.text)
    if row.has_space_above:
        return is_mid_sentence and above.is_full_width
    return above.is_full_width or (is_mid_sentence and len(above.text.split()) > MAX_FRAGMENT_WORDS)


def _is_sentence_start(text: str) -> bool:
    first_word, _, rest = text.partition(" ")
    return first_word.istitle() and first_word.lower() in get_dossier_terms("sentence_openers") and rest[:1].islower()


def is_hyphenated_break(above: TextRow, row: TextRow) -> bool:
    """Return True if the row `above` ends in a hyphenated word that `row` completes."""
    return bool(re.search(r"\w[-‐]$", above.text[-2:])) and row.text.split()[0] not in get_dossier_terms("conjunctions")
