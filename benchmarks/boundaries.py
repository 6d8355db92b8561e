"""Measure segmentation F1 on synthetic bundles: python benchmarks/boundaries.py ../shared/data [SEED]

Real documents with known boundaries have their stamps removed, are shuffled into bundles, and are stamped in each
style.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from quote_lake.formats.file import File
from quote_lake.schemas.pages import Box, Line, Page, Word
from quote_lake.sources.wob import layout
from quote_lake.sources.wob.segmentation import bundles
from quote_lake.sources.wob.word_geometry import join_words

BUNDLE_COUNT, DOCUMENTS_PER_BUNDLE = 8, 15
MISSED_STAMP_SHARE, MISREAD_STAMP_SHARE = 0.1, 0.03
"""The shares of stamps that OCR misses, and that it reads with one wrong digit."""
TOP_LEFT, TOP_MIDDLE, TOP_RIGHT = (0.05, 0.02), (0.45, 0.02), (0.82, 0.02)
BOTTOM_LEFT, BOTTOM_RIGHT = (0.05, 0.975), (0.85, 0.975)
LABELLED_PAGE_RANGES = {
    "bundles/avv_rapportageformulier": [(1, 3)],
    "bundles/ekv_mozambique": [(1, 7), (10, 12), (13, 18)],
    "bundles/fin_abdup": [(1, 3)],
    "decisions/coronasteun_contacten": [(1, 4)],
    "decisions/ggz_strategisch_gedrag_scan_ocr": [(1, 5)],
    "decisions/kifid_evaluatie": [(1, 3), (6, 6), (7, 8), (9, 11), (12, 12)],
    "decisions/notulen_ministerraad": [(1, 6)],
    "decisions/pelagische_visserij": [(1, 7)],
    "decisions/reisadvies_china": [(1, 6)],
}
"""First and last pages, model-labelled. Several letters have fewer pages than their printed page count."""
Pages = tuple[Page, ...]


@dataclass(frozen=True)
class PagePosition:
    """The position of a page in a bundle. All fields are one-based."""

    document: int
    page: int
    bundle_page: int

    @property
    def shuffled_document(self) -> int:
        return self.document * 37 % 101


@dataclass(frozen=True)
class StampStyle:
    format_stamp: Callable[[PagePosition], object]
    corners: tuple[tuple[float, float], ...] = (TOP_RIGHT,)
    """The stamp positions, of which each page gets one at random."""
    is_on_first_pages: bool = False


STAMP_STYLES = {
    "no stamps": StampStyle(lambda position: ""),
    "pages counted, 000123": StampStyle(lambda position: f"{position.bundle_page + 100:06}", (BOTTOM_RIGHT,)),
    "pages counted, 23": StampStyle(lambda position: position.bundle_page, (BOTTOM_RIGHT,)),
    "689883 on every page": StampStyle(lambda position: 689000 + position.shuffled_document),
    "689883 in any corner": StampStyle(
        lambda position: 689000 + position.shuffled_document, (TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT)
    ),
    "689883 in the first half": StampStyle(
        lambda position: 689000 + position.shuffled_document if position.document < DOCUMENTS_PER_BUNDLE / 2 else ""
    ),
    "00007 on every page": StampStyle(lambda position: f"{position.document:05}", (BOTTOM_RIGHT,)),
    "7 on every page": StampStyle(lambda position: position.document),
    "7 on every page, top middle": StampStyle(lambda position: position.document, (TOP_MIDDLE,)),
    "7 on every page, bottom left": StampStyle(lambda position: position.document, (BOTTOM_LEFT,)),
    "DOC-0007 on every page": StampStyle(lambda position: f"DOC-{position.document:04}"),
    "7.1, 7.2 by page": StampStyle(lambda position: f"{position.document}.{position.page}"),
    "00007 on first pages": StampStyle(lambda position: f"{position.document:05}", is_on_first_pages=True),
    "7 on first pages": StampStyle(lambda position: position.document, is_on_first_pages=True),
    "7 on first pages, any order": StampStyle(lambda position: position.shuffled_document, is_on_first_pages=True),
    "7 on first pages, either side": StampStyle(
        lambda position: position.document, (TOP_LEFT, TOP_RIGHT), is_on_first_pages=True
    ),
    "Document 7 on first pages": StampStyle(
        lambda position: f"Document {position.document}", (TOP_LEFT,), is_on_first_pages=True
    ),
    "C.2 on first pages": StampStyle(lambda position: f"C.{position.document}", is_on_first_pages=True),
}


def load_labelled_documents(data_directory: Path, read_pages: Callable[[Path], Pages]) -> Iterator[Pages]:
    spans = {f"wob/{name}.pdf": list(page_ranges) for name, page_ranges in LABELLED_PAGE_RANGES.items()}
    for row in map(json.loads, (data_directory / "gold/boundaries.jsonl").read_text().splitlines()):
        spans.setdefault(row["file"], []).append((row["first_page"], row["last_page"]))
    for name, page_ranges in spans.items():
        pages = read_pages(data_directory / "inbox" / name)
        yield from (pages[first - 1 : last] for first, last in page_ranges)
    yield from map(read_pages, sorted(data_directory.glob("inbox/wob/woningdelen/*.pdf")))


def remove_stamps(page: Page) -> Page:
    """Return `page` without its document stamps, keeping its page number."""
    marks = layout.build_page_layout(page).marks
    numbers = set(marks.stamps.values()) - {str(marks.page_number)}
    words = (word for row in marks.rows for word in row.words)
    stamps = {word for word in words if word.text.rstrip(".") in numbers or word.text.lower().startswith("doc")}
    lines = (replace(line, words=tuple(word for word in line.words if word not in stamps)) for line in page.lines)
    return replace(page, lines=tuple(lines))


def add_stamp(page: Page, style: StampStyle, position: PagePosition, rng: random.Random) -> Page:
    text, (left, top) = str(style.format_stamp(position)), rng.choice(style.corners)
    if not text or rng.random() < MISSED_STAMP_SHARE or (style.is_on_first_pages and position.page > 1):
        return page
    if rng.random() < MISREAD_STAMP_SHARE:
        text = text[:-1] + rng.choice("123456789")
    lefts = (left, left + 0.08)
    words = [Word(word, Box(x, top, x + 0.07, top + 0.012)) for word, x in zip(text.split(), lefts, strict=False)]
    return replace(page, lines=(*page.lines, Line(join_words(words), words[0].box, words=tuple(words))))


def compute_boundary_f1(documents: list[Pages], style: StampStyle, seed: int) -> float:
    """Return the document-level F1: a document is correct only if its first and last page both match."""
    rng = random.Random(seed)
    correct_count = predicted_count = 0
    for _ in range(BUNDLE_COUNT):
        pages: list[Page] = []
        expected_spans = set()
        for number, document in enumerate(rng.sample(documents, DOCUMENTS_PER_BUNDLE), 1):
            expected_spans.add((len(pages) + 1, len(pages) + len(document)))
            for page_number, page in enumerate(document, 1):
                position = PagePosition(number, page_number, len(pages) + 1)
                pages.append(replace(add_stamp(page, style, position, rng), number=position.bundle_page))
        segments = bundles.split_bundle([layout.build_page_layout(page) for page in pages], ())
        spans = {(segment.layouts[0].number, segment.layouts[-1].number) for segment in segments}
        correct_count, predicted_count = correct_count + len(spans & expected_spans), predicted_count + len(spans)
    return 2 * correct_count / (predicted_count + BUNDLE_COUNT * DOCUMENTS_PER_BUNDLE)


def main(
    data_directory: Path, seed: int, read_pages: Callable[[Path], Pages] = lambda path: File("wob", ".pdf", path).pages
) -> None:
    documents = [tuple(map(remove_stamps, pages)) for pages in load_labelled_documents(data_directory, read_pages)]
    for name, style in STAMP_STYLES.items():
        print(f"{name:32}{compute_boundary_f1(documents, style, seed):.2f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
