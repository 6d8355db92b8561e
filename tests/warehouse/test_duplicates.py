"""Detection of duplicate quotes and story versions."""

import pytest

from quote_lake.schemas.sources import MessageRow
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

LONG_TEXT = (
    "Vi vil bygge 300 nye boliger ved havnen, fordi byen vokser hurtigt og familierne mangler et sted at bo i fred"
)
OTHER_TEXT = "Færgen skal sejle hver time hele sommeren, så øens beboere kan passe deres arbejde på fastlandet"
STOCK_PHRASE = "Det har jeg ingen kommentarer til"
BOILERPLATE = " ".join(f"Denne artikel må kun bruges efter aftale nummer {number}." for number in range(4))


def make_prose(subject, sentence_count):
    return " ".join(f"Her står sætning {number} i historien om {subject}." for number in range(sentence_count))


def make_sitting(day, subject, *quotes):
    return make_document(day, *quotes, prose=make_prose(subject, 12), kind="sitting")


def make_email(tag, key, text="Akkoord."):
    message = MessageRow(1, 0, 1000, None, None, None, None, None, key)
    return make_document(
        "2020-01-01", make_quote(tag, text=text), prose=make_prose(tag, 3), kind="email", facts=[message]
    )


NEWS = [
    make_document(
        "2018-01-01",
        make_quote("first", "Ane Ro", LONG_TEXT),
        make_quote("pull quote", "Ane Ro", OTHER_TEXT),
        prose=make_prose("a", 9),
    ),
    make_document("2018-03-01", make_quote("repeated", "Ane Ro", LONG_TEXT.upper() + "!"), prose=make_prose("b", 9)),
    make_document(
        "2018-01-02", make_quote("edited", "Ane Ro", LONG_TEXT.replace("hurtigt", "stærkt")), prose=make_prose("c", 9)
    ),
    make_document(
        "2018-01-02", make_quote("negated", "Ane Ro", LONG_TEXT.replace("vil", "vil ikke")), prose=make_prose("d", 9)
    ),
    make_document(
        "2018-01-02", make_quote("renumbered", "Ane Ro", LONG_TEXT.replace("300", "800")), prose=make_prose("e", 9)
    ),
    make_document("2018-01-02", make_quote("echoed", "Per Bo", LONG_TEXT), prose=make_prose("f", 9)),
    make_document(
        "2018-02-01",
        make_quote("stock", "Per Bo", STOCK_PHRASE),
        make_quote("unnamed", None, OTHER_TEXT),
        prose=make_prose("g", 9),
    ),
    make_document("2018-02-02", make_quote("stock next day", "Per Bo", STOCK_PHRASE), prose=make_prose("h", 9)),
    make_document(
        "2018-02-02",
        make_quote("stock same day", "Per Bo", STOCK_PHRASE),
        make_quote("unnamed 2", None, OTHER_TEXT),
        prose=make_prose("i", 9),
    ),
    make_document(
        "2018-05-01",
        make_quote("brief", "Dam", "Nej tak"),
        make_quote("brief 2", None, "Ja da"),
        prose=make_prose("broen", 4),
    ),
    make_document(
        "2018-05-02",
        make_quote("longer", "Dam", "Nej tak"),
        make_quote("longer 2", None, "Ja da"),
        prose=make_prose("broen", 14),
    ),
    make_document(
        None, make_quote("as text", "Dam", "Nej tak."), prose=make_prose("broen", 14).replace(" i ", " i\u00a0")
    ),
    make_document("2018-07-01", make_quote("flash"), prose=make_prose("stormen", 15)),
    make_document("2018-07-01", make_quote("feature"), prose=make_prose("stormen", 90)),
    *(
        make_document(f"2018-06-0{day}", make_quote(f"notice {day}"), prose=make_prose(day, 2) + BOILERPLATE)
        for day in range(1, 8)
    ),
]
MINUTES = [
    make_sitting(
        "2019-01-01",
        "skat",
        make_quote("speech", "Ane Ro", LONG_TEXT),
        make_quote("yes", "Ane Ro", "Ja"),
        make_quote("y2", "Ane Ro", "Ja"),
    ),
    make_sitting("2019-01-01", "veje", make_quote("other sitting", "Ane Ro", LONG_TEXT)),
    make_sitting("2019-01-02", "skat", make_quote("other day", "Ane Ro", LONG_TEXT)),
    make_sitting("2019-02-01", "skoler", make_quote("saved", "Ane Ro", "Tak")),
    make_sitting("2019-02-01", "skoler", make_quote("saved again", "Ane Ro", "Tak")),
]
WOB = [make_email("mail", "one"), make_email("in a chain", "one"), make_email("other mail", "two")]


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    files = (
        assign_inbox_paths(*NEWS)
        | assign_inbox_paths(*MINUTES, source="minutes")
        | assign_inbox_paths(*WOB, source="wob")
    )
    with open_warehouse(tmp_path_factory.mktemp("duplicates"), files) as harness:
        yield harness


@pytest.mark.parametrize(
    ("copy", "first"),
    [("repeated", "first"), ("edited", "first"), ("longer", "brief"), ("as text", "brief"), ("longer 2", "brief 2")],
)
def test_identical_or_near_identical_quote_is_duplicate_of_the_earliest(harness, copy, first):
    assert harness.fetch_quote_columns(copy, "duplicate_of, speaker_id") == harness.fetch_quote_columns(
        first, "quote_id, speaker_id"
    )
    assert harness.fetch_quote_columns(first, "duplicate_of") is None


@pytest.mark.parametrize(
    "tag",
    [
        *("negated", "renumbered", "echoed", "stock", "unnamed", "unnamed 2"),
        *("speech", "yes", "y2", "other sitting", "other day", "other mail"),
    ],
)
def test_independent_statement_is_not_a_duplicate(harness, tag):
    assert harness.fetch_quote_columns(tag, "duplicate_of") is None


@pytest.mark.parametrize(
    "tags", [("saved", "saved again"), ("mail", "in a chain"), ("stock next day", "stock same day")]
)
def test_smaller_quote_id_is_the_original_on_the_same_date(harness, tags):
    (first, first_duplicate_of), (_, second_duplicate_of) = sorted(
        harness.fetch_quote_columns(tag, "quote_id, duplicate_of") for tag in tags
    )
    assert (first_duplicate_of, second_duplicate_of) == (None, first)


def test_versions_share_a_story_id_and_boilerplate_is_ignored(harness):
    story_sizes = harness.fetch_rows(
        "select story_id, count(*) from articles group by 1 having count(*) > 1 order by 2"
    )
    storm_story_id = min(harness.fetch_quote_columns(tag, "document_id") for tag in ("flash", "feature"))
    assert story_sizes == [(storm_story_id, 2), (harness.fetch_quote_columns("brief", "document_id"), 3)]


def test_copy_of_an_excluded_quote_is_not_a_duplicate(tmp_path):
    with open_warehouse(tmp_path, assign_inbox_paths(*NEWS[:2]), '[corpus]\nexclude_files = ["news/0.txt"]') as harness:
        assert harness.fetch_quote_columns("repeated", "duplicate_of, is_off_topic") == (None, False)


def test_checks_report_conflicting_speakers_and_duplicate_share(harness):
    assert harness.fetch_check_values("words_have_one_speaker") == ["Ane Ro and Per Bo"]
    assert dict(harness.fetch_rows("from checks.duplicates_are_few"))["wob"] == pytest.approx(1 / 3)
