"""Tests of bundle segmentation and front matter detection."""

from datetime import date

import pytest

from quote_lake.schemas.sources import StampRow
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents
from tests.support.wob_documents import (
    DECISION_LINES,
    LAW_LINES,
    PROSE_LINES,
    build_page,
    build_pdf,
    build_printed_email,
    get_attributed_quotes,
    get_facts,
)

FULL_PAGE = PROSE_LINES * 23
MAIL = build_printed_email("Fietsbrug", "Hoi Bram,", "De brug is af.", "Groet,", "Ada")
MEMO = ["Memo", "Betreft: Onderhoud", *PROSE_LINES]


def get_page_ranges(*pages):
    return [
        (document.first_page, document.last_page) for document in parse_file_documents("wob", ".pdf", build_pdf(*pages))
    ]


@pytest.mark.parametrize(
    "stamps",
    [
        ("689883", "689881", "689915"),
        ("Document 12", "Document 3", "Document 4"),
        ("C.2", "C.1", "D.1"),
        ("1", "2", "3"),
        ("DOC-0007", "DOC-0008", "DOC-0009"),
        ("2021-101", "2021-102", "2021-103"),
        ("Doc. 1.2", "Doc. 1.3", "Doc. 1.4"),
    ],
)
def test_stamps_on_every_page_take_precedence_over_content(stamps):
    first, second, third = stamps
    pages = [
        (FULL_PAGE, first),
        (MAIL, first),
        (FULL_PAGE, second),
        (FULL_PAGE, third),
        (MEMO, third),
        (FULL_PAGE, third),
    ]
    assert get_page_ranges(*(build_page(lines, stamp) for lines, stamp in pages)) == [(1, 2), (3, 3), (4, 6)]


def test_stamps_may_be_on_first_pages_only():
    stamps = ["Doc. 1", None, None, "Doc. 2", "Doc. 2a", None]
    documents = parse_file_documents("wob", ".pdf", build_pdf(*(build_page(FULL_PAGE, stamp) for stamp in stamps)))
    assert [(document.last_page, get_facts(document, StampRow)) for document in documents] == [
        (3, [StampRow("1")]),
        (4, [StampRow("2")]),
        (6, [StampRow("2a")]),
    ]


def test_attachment_suffixes_are_not_page_numbers():
    attachments = [build_page(PROSE_LINES * 4, f"Doc. 1.{number}") for number in (1, 2, 3, 4)]
    assert len(get_page_ranges(build_page(MAIL, "Doc. 1"), *attachments, build_page(MAIL, "Doc. 2"))) == 6


def test_emails_that_each_have_page_number_one_are_separate_documents():
    assert get_page_ranges(
        *(build_page(build_printed_email(subject, "De brug is af."), footer="1") for subject in ("Aa", "Bb", "Cc"))
    ) == [
        (1, 1),
        (2, 2),
        (3, 3),
    ]


def test_two_incidental_margin_numbers_do_not_override_content():
    stamps = [None, "2019", None, None, None, None, None, "4410"]
    assert len(get_page_ranges(*(build_page(MAIL, stamp) for stamp in stamps))) == 8


def test_misread_or_missing_stamp_does_not_split_a_document():
    stamps = ["00007", "00001", "00007", None, "00007", "00008", "00008"]
    assert get_page_ranges(*(build_page(FULL_PAGE, stamp) for stamp in stamps)) == [(1, 5), (6, 7)]


@pytest.mark.parametrize("number", ["{}", "00{}"])
def test_sequential_page_numbers_are_not_stamps(number):
    contents = [FULL_PAGE, FULL_PAGE, PROSE_LINES, MAIL, MEMO, FULL_PAGE]
    assert get_page_ranges(*(build_page(lines, number.format(count)) for count, lines in enumerate(contents, 11))) == [
        (1, 3),
        (4, 4),
        (5, 6),
    ]


def test_two_files_printed_in_one_second_are_two_documents():
    footers = [f"file:///{name}.htm[3-12-2020 15:22:17]" for name in ("RE%20Brug", "FW%20Status%20van%20de%20pont")]
    assert get_page_ranges(
        build_page(PROSE_LINES, footer=footers[0]), build_page(["De pont vaart weer."], footer=footers[1])
    ) == [(1, 1), (2, 2)]


def test_page_numbers_and_print_footers_determine_boundaries():
    footers = [
        "Pagina 1 van 2",
        "Pagina 2 van 2",
        "file:///a.htm[3-12-2020 15:22:17]",
        "file:///a.htm[3-12-2020 15:22:17]",
    ]
    footers += ["file:///b.htm[3-12-2020 15:24:01]"]
    contents = [PROSE_LINES, MEMO, FULL_PAGE, MAIL, FULL_PAGE]
    assert get_page_ranges(
        *(build_page(lines, footer=footer) for lines, footer in zip(contents, footers, strict=True))
    ) == [
        (1, 2),
        (3, 4),
        (5, 5),
    ]


def test_bundle_wide_page_numbers_do_not_merge_documents():
    contents = [DECISION_LINES, *[MAIL] * 13]
    assert (
        len(
            get_page_ranges(
                *(build_page(lines, footer=f"Pagina {count} van 14") for count, lines in enumerate(contents, 1))
            )
        )
        == 14
    )


@pytest.mark.parametrize(
    ("contents", "footers", "expected"),
    [
        ([FULL_PAGE, PROSE_LINES, MAIL], ["Pagina 1 van 6", "Pagina 2 van 6", None], [(1, 2), (3, 3)]),
        ([PROSE_LINES, MEMO, MEMO, FULL_PAGE], ["Pagina 1 van 5", None, None, "Pagina 4 van 5"], [(1, 4)]),
        ([PROSE_LINES, MAIL], [None, "13"], [(1, 1), (2, 2)]),
        ([MAIL, MAIL, MEMO, MAIL], ["1", "2", "3", "4"], [(1, 1), (2, 2), (3, 3), (4, 4)]),
    ],
    ids=["pages withheld", "numbers missed by OCR", "isolated number", "short bundle numbered throughout"],
)
def test_page_numbers_group_only_the_pages_of_their_document(contents, footers, expected):
    assert (
        get_page_ranges(*(build_page(lines, footer=footer) for lines, footer in zip(contents, footers, strict=True)))
        == expected
    )


def test_misread_stamp_digit_on_last_page_does_not_split_a_document():
    marks = [("689883", "1 van 3"), ("689883", "2 van 3"), ("689888", "3 van 3"), ("689915", None), ("689915", None)]
    assert get_page_ranges(*(build_page(FULL_PAGE, *stamp_and_footer) for stamp_and_footer in marks)) == [
        (1, 3),
        (4, 5),
    ]


def test_misread_page_number_is_not_a_stamp():
    stamps = [f"{count:05}" for count in (1, 2, 3, 3, 5, 6, 7, 8)]
    assert get_page_ranges(*(build_page(FULL_PAGE, stamp) for stamp in stamps)) == [(1, 8)]


def test_date_below_title_starts_a_document_unless_repeated_from_previous_page():
    note, other = ([title, f"Datum: {day} mei 2021", *PROSE_LINES] for title, day in (("De brug", 3), ("De pont", 4)))
    assert get_page_ranges(
        build_page(PROSE_LINES), build_page(note), build_page(["Vervolg", *note[1:]]), build_page(other)
    ) == [
        (1, 1),
        (2, 3),
        (4, 4),
    ]


def test_quoted_header_at_top_of_page_continues_the_thread():
    assert get_page_ranges(
        build_page(build_printed_email("RE: Fietsbrug", *FULL_PAGE[:40])),
        build_page(MAIL),
        build_page(build_printed_email("Pont", "Hij vaart.")),
    ) == [(1, 2), (3, 3)]


def test_decision_and_law_are_separate_documents_without_quotes():
    documents = parse_file_documents(
        "wob",
        ".pdf",
        build_pdf(build_page(DECISION_LINES), build_page(LAW_LINES), build_page(PROSE_LINES * 3), build_page(MAIL)),
    )
    assert [(document.kind, bool(document.quotes)) for document in documents] == [
        ("decision", False),
        ("law", False),
        ("document", True),
        ("email", True),
    ]
    assert (documents[0].title, documents[0].published_on) == ("Besluit op uw Wob-verzoek", date(2021, 5, 3))


def test_email_or_memo_about_a_decision_is_not_front_matter():
    documents = parse_file_documents(
        "wob",
        ".pdf",
        build_pdf(
            build_page(build_printed_email("Concept", *DECISION_LINES[3:])), build_page(["Nota", *DECISION_LINES[1:]])
        ),
    )
    assert [document.kind for document in documents] == ["email", "document"]


@pytest.mark.parametrize(
    ("pages", "kinds"),
    [
        ([build_page(["CONCEPT", *DECISION_LINES])], ["document"]),
        ([build_page(["Datum [datum]", *DECISION_LINES[1:]])], ["document"]),
        ([build_page(DECISION_LINES, "Document 12")], ["document"]),
        ([build_page(DECISION_LINES, "689883"), build_page(MAIL, "689871")], ["document", "email"]),
        ([build_page(DECISION_LINES), build_page(MAIL), build_page(DECISION_LINES)], ["decision", "email", "document"]),
        ([build_page(DECISION_LINES, "21004410")], ["decision"]),
        (
            [build_page(["Betreft Besluit op uw Wob-verzoek over het concept", *DECISION_LINES[2:], "Concept"])],
            ["decision"],
        ),
        ([build_page(MAIL), build_page(DECISION_LINES)], ["email", "decision"]),
    ],
)
def test_released_draft_is_not_classified_as_decision(pages, kinds):
    assert [document.kind for document in parse_file_documents("wob", ".pdf", build_pdf(*pages))] == kinds


def test_letter_reference_on_later_pages_is_not_a_stamp():
    later_page = [build_page(FULL_PAGE, "21004410", f"Pagina {count} van 4") for count in (2, 3, 4)]
    assert get_page_ranges(build_page(DECISION_LINES, footer="Pagina 1 van 4"), *later_page) == [(1, 4)]


def test_skipped_stamp_number_allows_an_unstamped_document_start():
    stamps = ["Doc. 1", None, "Doc. 2", None, "Doc. 4", "Doc. 5"]
    assert get_page_ranges(*(build_page(MAIL, stamp) for stamp in stamps)) == [(1, 2), (3, 3), (4, 4), (5, 5), (6, 6)]


@pytest.mark.parametrize(("later_page", "count"), [(FULL_PAGE, 2), (MAIL, 5)])
def test_stamp_suffix_is_a_page_number_unless_pages_score_as_first_pages(later_page, count):
    pages = [(MEMO, "7.1"), (later_page, "7.2"), (later_page, "7.3"), (MEMO, "8.1"), (later_page, "8.2")]
    assert len(get_page_ranges(*(build_page(lines, stamp) for lines, stamp in pages))) == count


@pytest.mark.parametrize("ending", [[], ["Groet,", "Ada", "", "Dit bericht is alleen bestemd voor de geadresseerde."]])
def test_attachment_with_its_emails_stamp_is_not_attributed_to_the_sender(ending):
    pages = (build_printed_email("Brug", "Zie de bijlage.", *ending), MEMO)
    (document,) = parse_file_documents("wob", ".pdf", build_pdf(*(build_page(lines, "Document 1") for lines in pages)))
    assert (get_attributed_quotes(document)[0], get_attributed_quotes(document)[-1]) == (
        ("Ada Vlinder", "Zie de bijlage."),
        (None, " ".join(PROSE_LINES)),
    )


def test_an_empty_page_belongs_to_a_document():
    assert get_page_ranges(build_page(), build_page(MAIL), build_page()) == [(1, 1), (2, 3)]


@needs_shared
def test_a_real_bundle_of_digital_pages_is_split_by_content():
    documents = parse_file_documents(
        "wob", ".pdf", (SHARED_DATA_DIRECTORY / "inbox/wob/decisions/kifid_evaluatie.pdf").read_bytes()
    )
    assert [(document.kind, document.first_page) for document in documents] == [
        *[("decision", 1), ("law", 4), ("inventory", 5), ("email", 6)],
        *[("document", 7), ("document", 9), ("document", 12)],
    ]
