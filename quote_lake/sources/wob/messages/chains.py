"""Splitting of an e-mail thread into messages, which assigns each row to its author."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from quote_lake.sources.wob.messages.bodies import split_message_body
from quote_lake.sources.wob.messages.headers import EMPTY_HEADER, MessageHeader, parse_message_header
from quote_lake.sources.wob.rows import TextRow


@dataclass(frozen=True)
class ThreadPart:
    """A message, or the text before the first header. Rows are identified by their index in the document."""

    header: MessageHeader | None
    row_indices: list[int] = field(default_factory=list)
    body_indices: list[int] = field(default_factory=list)
    """The rows without header, signature and disclaimer."""
    unattributed_indices: list[int] = field(default_factory=list)
    """Prose that may have another author: below the signature or below a redacted header."""
    has_inline_replies: bool = False
    """Whether a later message inserted its replies into this body."""

    def get_body_text(self, rows: Sequence[TextRow]) -> str:
        return " ".join(rows[index].text for index in self.body_indices)


def split_thread(rows: Sequence[TextRow], is_email: bool) -> list[ThreadPart]:
    first_part, *later_parts = _split_at_headers(rows)
    is_thread = is_email or any(part.header for part in later_parts)
    parts = [_strip_signature(rows, first_part) if is_thread else first_part]
    parts += [_strip_signature(rows, part) if part.header else part for part in later_parts]
    return [part for part in parts if part.row_indices]


def _strip_signature(rows: Sequence[TextRow], part: ThreadPart) -> ThreadPart:
    body, unattributed = split_message_body(rows, part.body_indices, (part.header or EMPTY_HEADER).sender_name)
    return replace(part, body_indices=body, unattributed_indices=unattributed)


def _split_at_headers(rows: Sequence[TextRow]) -> list[ThreadPart]:
    parts = [ThreadPart(None)]
    part_by_depth = {0: parts[0]}
    index = 0
    while index < len(rows):
        depth = rows[index].quote_depth
        if rows[index].starts_attachment:
            parts.append(ThreadPart(None))
            part_by_depth = {0: parts[-1]}
        if header := parse_message_header(rows, index):
            new_part = ThreadPart(header, list(range(index, index + header.row_count)))
            parts.append(new_part)
            index += header.row_count
            # A quoted message has the quote depth of its text; shallower rows still belong to the outer message.
            text_depth = max(depth, rows[index].quote_depth if index < len(rows) and header.is_quoted else 0)
            part_by_depth = {level: part for level, part in part_by_depth.items() if level < text_depth} | {
                text_depth: new_part
            }
            continue
        if depth not in part_by_depth:
            part_by_depth[depth] = ThreadPart(MessageHeader(0, is_email=True, is_quoted=True))
            parts.append(part_by_depth[depth])
        part_by_depth[depth].row_indices.append(index)
        part_by_depth[depth].body_indices.append(index)
        index += 1
    return parts
