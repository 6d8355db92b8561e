"""Detection of a dossier's front matter: the decision, the law text and the inventory."""

from collections.abc import Sequence
from itertools import takewhile

from quote_lake.sources.wob.messages.greetings import is_salutation
from quote_lake.sources.wob.patterns import compile_each_term, compile_term_pattern
from quote_lake.sources.wob.rows import TextRow
from quote_lake.sources.wob.segmentation.first_page_scoring import (
    LETTERHEAD_ROW_COUNT,
    has_email_header,
    has_memo_heading,
)

FRONT_MATTER_KINDS = ("decision", "law", "inventory")
"""Documents of these kinds are not internal deliberation, so no quotes are extracted from them."""
MAX_OPENING_CHARS, MAX_HEADING_CHARS = 2500, 400
MIN_LEGAL_TERMS = 3
NEARLY_EMPTY_PAGE_CHARS = 200


def detect_front_matter_kind(rows: Sequence[TextRow], previous_kind: str | None = None) -> str | None:
    """Return "decision" or "law" if `rows` start such a document, else None.

    `previous_kind` is the kind of the previous page.
    """
    # An e-mail or memo about a request is deliberation, even if it quotes the law.
    if has_email_header(rows) or has_memo_heading(rows):
        return None
    text = " ".join(row.text for row in rows)[:MAX_OPENING_CHARS]
    law_match = compile_term_pattern("bundle.laws").search(text[:MAX_HEADING_CHARS])
    if law_match and (
        previous_kind != "decision" or compile_term_pattern("bundle.appendices").search(text[: law_match.start()])
    ):
        return "law"
    if previous_kind != "decision" and _is_draft(rows):
        return None
    return (
        "decision"
        if compile_term_pattern("bundle.acts").search(text) and compile_term_pattern("bundle.decisions").search(text)
        else None
    )


def is_possible_continuation(text: str) -> bool:
    """Return True if the page `text` could be a later page of a decision or of the law text."""
    term_count = sum(bool(pattern.search(text)) for pattern in compile_each_term("bundle.legal_words"))
    return len(text) < NEARLY_EMPTY_PAGE_CHARS or term_count >= MIN_LEGAL_TERMS


def _is_draft(rows: Sequence[TextRow]) -> bool:
    """Return True if a draft marker precedes the salutation. The body is ignored, as a decision may discuss drafts."""
    letterhead_rows = takewhile(lambda row: not is_salutation(row), rows[:LETTERHEAD_ROW_COUNT])
    return any(compile_term_pattern("bundle.drafts").search(row.text) for row in letterhead_rows)
