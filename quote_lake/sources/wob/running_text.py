"""Reflowing of rows into running text, with a mapping from text offsets back to rows and pages."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from quote_lake.schemas.pages import Page
from quote_lake.schemas.sources import WordBoxRow
from quote_lake.sources.wob.messages.greetings import is_salutation
from quote_lake.sources.wob.rows import TextRow, is_hyphenated_break, is_line_continuation


@dataclass(frozen=True)
class ReflowedText:
    rows: Sequence[TextRow]
    text: str
    row_offsets: list[int]
    """The offset in `text` at which each row starts."""
    continuation_indices: set[int]
    """The indices of the rows that are joined to the previous row without a line break."""

    @classmethod
    def from_rows(cls, rows: Sequence[TextRow], prose_runs: Iterable[Sequence[int]]) -> ReflowedText:
        """Join `rows` into text.

        Rows are reflowed only within one of `prose_runs`, so that no sentence has two authors.
        """
        continuation_indices = {
            index
            for run in prose_runs
            for previous_index, index in pairwise(run)
            if previous_index + 1 == index
            and is_line_continuation(rows[previous_index], rows[index])
            and not is_salutation(rows[previous_index])
        }
        pieces, row_offsets, length = [], [], 0
        for index, row in enumerate(rows):
            separator = _choose_separator(rows[index - 1], row, index in continuation_indices) if index else ""
            pieces += [separator, row.text]
            row_offsets.append(length + len(separator))
            length = row_offsets[-1] + len(row.text)
        return cls(rows, "".join(pieces), row_offsets, continuation_indices)

    def get_row_end(self, row_index: int) -> int:
        return self.row_offsets[row_index] + len(self.rows[row_index].text)

    def get_page_number(self, offset: int) -> int | None:
        return self.rows[bisect_right(self.row_offsets, offset) - 1].page

    def iter_paragraph_spans(self, row_indices: Sequence[int]) -> Iterator[tuple[int, int]]:
        start = None
        for index in row_indices:
            start = self.row_offsets[index] if start is None else start
            if index + 1 not in self.continuation_indices:
                yield start, self.get_row_end(index)
                start = None

    def iter_word_positions(self, pages: Sequence[Page]) -> Iterator[WordBoxRow]:
        page_by_number: dict[int | None, Page] = {page.number: page for page in pages}
        for row, start in zip(self.rows, self.row_offsets, strict=True):
            for word in row.words:
                page = page_by_number[row.page]
                yield WordBoxRow(page.number, start, start + len(word.text), *page.to_file_orientation(word.box))
                start += len(word.text) + 1


def _choose_separator(above: TextRow, row: TextRow, is_continuation: bool) -> str:
    if is_continuation:
        return "" if is_hyphenated_break(above, row) else " "
    return "\n\n" if row.has_space_above or row.page != above.page else "\n"
