"""Detection of inline replies in quoted messages, whose sentences then get no speaker because authorship is mixed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import SequenceMatcher
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from quote_lake.schemas.pages import REDACTION_MARKER
from quote_lake.sources.wob.messages import fields
from quote_lake.sources.wob.messages.chains import ThreadPart
from quote_lake.sources.wob.messages.greetings import is_salutation
from quote_lake.sources.wob.messages.headers import EMPTY_HEADER, FILE_EXTENSION_PATTERN, MessageHeader
from quote_lake.sources.wob.patterns import compile_term_pattern
from quote_lake.sources.wob.rows import SENTENCE_END_PATTERN, TextRow

MAX_SHORT_REPLY_WORDS = 20
TOKEN_PATTERN = re.compile(rf"[^\W_]+|{REDACTION_MARKER}")
MAX_COMPARED_WORDS = 2000
MIN_IDENTIFYING_WORDS = 10
"""A shorter message can be matched to a copy only by its sent minute."""
CLOCK_DRIFT_MINUTES = (0, 1, 59)
"""Accepted differences between the sent minute of the sender's copy and that of the recipient's."""
MIN_COMMON_WORD_SHARE = 0.8
"""The share of a message's words that must survive another round of printing and OCR."""
MIN_INSERTION_CHARS = 6
"""Fewer inserted characters are treated as OCR noise."""


@dataclass(frozen=True)
class _MessageCopy:
    minute: str | None
    words: list[str]


class MessageCopyIndex:
    """The messages of one file, indexed by sent date and sender."""

    def __init__(self) -> None:
        self._copies: defaultdict[tuple[date | None, str | None], list[_MessageCopy]] = defaultdict(list)

    def add(self, header: MessageHeader, text: str) -> None:
        if header.sent_on:
            self._copies[header.sent_on, header.sender_name].append(_build_message_copy(header, text))

    def has_copy_without_insertions(self, header: MessageHeader, text: str) -> bool:
        """Return True if the index has a shorter copy of this message, to which `text` adds words."""
        message_copy = _build_message_copy(header, text)
        other_copies = self._copies.get((header.sent_on, header.sender_name), ())
        return any(
            _is_shorter_copy(other_copy, message_copy) and _has_insertions(message_copy, other_copy)
            for other_copy in other_copies
        )


def mark_inline_replies(
    rows: Sequence[TextRow], parts: Sequence[ThreadPart], copies: MessageCopyIndex
) -> Iterator[ThreadPart]:
    """Yield `parts` with `has_inline_replies` set on each quoted message that the part above replies within."""
    yield from parts[:1]
    for reply, quoted in pairwise(parts):
        yield replace(quoted, has_inline_replies=_has_inline_replies(rows, quoted, reply, copies))


def _has_inline_replies(
    rows: Sequence[TextRow], quoted: ThreadPart, reply: ThreadPart, copies: MessageCopyIndex
) -> bool:
    if not quoted.header:
        return False
    if _is_announcing_inline_replies(rows, reply):
        return True
    return not _is_mailbox_owner_name(rows, reply) and (
        _has_mixed_styles(rows, quoted)
        or _has_replier_tags((reply.header or EMPTY_HEADER).sender_name, quoted.get_body_text(rows))
        or copies.has_copy_without_insertions(quoted.header, quoted.get_body_text(rows))
    )


def _is_mailbox_owner_name(rows: Sequence[TextRow], part: ThreadPart) -> bool:
    """Return True if `part` is the name that Outlook prints above a message, which is therefore not quoted."""
    first = rows[part.row_indices[0]]
    return (
        not part.header
        and len(part.row_indices) == 1
        and bool(first.page)
        and not SENTENCE_END_PATTERN.search(first.text)
    )


def _is_announcing_inline_replies(rows: Sequence[TextRow], reply: ThreadPart) -> bool:
    """Return True if `reply` announces inline replies, says little more than "see below", or has an empty body.

    A forward that says "see below" or is empty only passes the message on.
    """
    text, subject = reply.get_body_text(rows), (reply.header or EMPTY_HEADER).subject
    if compile_term_pattern("mail.interleavings").search(text):
        return True
    if compile_term_pattern("mail.pointers").search(text) and len(text.split()) <= MAX_SHORT_REPLY_WORDS:
        return not compile_term_pattern("mail.forwards", r"{}\b").match(subject)
    is_silent = not reply.unattributed_indices and all(_is_bare_salutation(rows[index]) for index in reply.body_indices)
    has_attachment = any(FILE_EXTENSION_PATTERN.search(rows[index].text) for index in reply.row_indices)
    return is_silent and not has_attachment and bool(compile_term_pattern("mail.replies", r"{}\b").match(subject))


def _is_bare_salutation(row: TextRow) -> bool:
    return is_salutation(row) and not row.text.endswith((".", "!", "?"))


def _has_mixed_styles(rows: Sequence[TextRow], quoted: ThreadPart) -> bool:
    return len({style for index in quoted.body_indices for style in rows[index].styles}) > 1


def _has_replier_tags(replier: str | None, text: str) -> bool:
    """Return True if `text` contains the name or initials of `replier` as a tag, such as "[Ada]" or "AV:"."""
    if not replier:
        return False
    words = replier.split()
    initials = ["".join(word[0] for word in name_words) for name_words in (words, (words[0], words[-1]))]
    tags = "|".join(map(re.escape, (replier, words[0], *initials)))
    return bool(re.search(rf"[\[<](?:{tags})[\]>:]|\b(?:{tags}):", text))


def _build_message_copy(header: MessageHeader, text: str) -> _MessageCopy:
    return _MessageCopy(
        fields.parse_sent_minute(header.sent), TOKEN_PATTERN.findall(text.casefold())[:MAX_COMPARED_WORDS]
    )


def _is_shorter_copy(other_copy: _MessageCopy, message_copy: _MessageCopy) -> bool:
    if other_copy.minute and message_copy.minute:
        is_known = abs(int(other_copy.minute) - int(message_copy.minute)) in CLOCK_DRIFT_MINUTES
    else:
        is_known = len(other_copy.words) >= MIN_IDENTIFYING_WORDS
    is_shorter = 0 < len(other_copy.words) < len(message_copy.words)
    return (
        is_known
        and is_shorter
        and LCSseq.similarity(other_copy.words, message_copy.words) >= MIN_COMMON_WORD_SHARE * len(other_copy.words)
    )


def _has_insertions(message_copy: _MessageCopy, other_copy: _MessageCopy) -> bool:
    """Return True if `message_copy` has text that `other_copy` lacks.

    Words that were misread or redacted in one copy are substitutions, and do not count as insertions.
    """
    opcodes = SequenceMatcher(None, other_copy.words, message_copy.words).get_opcodes()
    for _, other_start, other_end, start, end in opcodes:
        other_text, text = "".join(other_copy.words[other_start:other_end]), "".join(message_copy.words[start:end])
        if REDACTION_MARKER not in other_text and len(text) - len(other_text) >= MIN_INSERTION_CHARS:
            return True
    return False
