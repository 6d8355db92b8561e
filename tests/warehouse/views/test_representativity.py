"""The representativity views and their checks."""

import pytest
from pytest import approx

from quote_lake.schemas.reference import ExecutiveOffice
from quote_lake.sources.reference.bundled import load_bundled_tables


@pytest.fixture
def chamber_database(database):
    """Return a database with two elections: Hill has 6 of 10 seats until mid-2020, and 2 afterwards."""
    for party, axis in (("Hill", "left"), ("Dale", "right"), ("Moor", None)):
        database.insert_row("parties", country="DK", party=party, axis=axis)
    for start, end, seats in (("2019-01-01", "2020-06-30", (6, 3, 1)), ("2020-07-01", None, (2, 7, 1))):
        for party, number in zip(("Hill", "Dale", "Moor"), seats, strict=True):
            database.insert_row(
                "seats", country="DK", chamber="Ting", party=party, seats=number, valid_from=start, valid_to=end
            )
    return database


def test_seat_shares_use_each_quote_date_and_include_unquoted_parties(chamber_database):
    chamber_database.insert_quotes(3, "Ane", party="Hill", said_on="2020-06-30")
    chamber_database.insert_quotes(1, "Bo", party="Dale", said_on="2020-07-01")
    assert chamber_database.fetch_rows("select party, quotes, quote_share, seat_share from party_representativity") == [
        ("Hill", 3, 0.75, approx((3 * 0.6 + 0.2) / 4)),
        ("Dale", 1, 0.25, approx((3 * 0.3 + 0.7) / 4)),
        ("Moor", 0, 0.0, approx(0.1)),
    ]
    assert chamber_database.fetch_rows("select axis, seat_share from axis_representativity") == [
        ("left", approx((3 * 6 + 2) / 36)),
        ("right", approx((3 * 3 + 7) / 36)),
    ]


def test_duplicates_chairs_and_off_topic_quotes_do_not_count(chamber_database):
    (original_id,) = chamber_database.insert_quotes(1, "Ane", party="Hill")
    for exclusion in ({"duplicate_of": original_id}, {"is_chair": True}, {"is_off_topic": True}):
        chamber_database.insert_quotes(1, "Ane", party="Hill", **exclusion)
    assert chamber_database.fetch_rows("select party, quotes from party_representativity") == [("Hill", 1)]


def test_unknown_speakers_are_listed_but_excluded_from_shares(chamber_database):
    chamber_database.insert_quotes(1, "Ane", party="Hill")
    chamber_database.insert_quotes(2, "Cai", role_type="politician")
    chamber_database.insert_quotes(3, "Dr Eg", role_type="expert")
    chamber_database.insert_quotes(4)
    assert chamber_database.fetch_rows(
        "select speaker_type, party, quotes, quote_share from party_representativity"
    ) == [
        ("other", "unknown", 3, None),
        ("politician", "unknown", 2, None),
        ("politician", "Hill", 1, 1.0),
        ("unknown", "unknown", 4, None),
    ]


def test_sources_are_separate_and_multiple_topics_do_not_double_count(chamber_database):
    chamber_database.insert_row("articles", document_id="d", outlet="Posten")
    for quote_id in chamber_database.insert_quotes(2, "Ane", party="Hill", said_on="2019-05-01", document_id="d"):
        for topic in ("tax", "roads"):
            chamber_database.insert_row("quote_topics", quote_id=quote_id, topic=topic, found_by="quote")
    chamber_database.insert_label(quote_id, "irrelevant", target="roads", task="relevance")
    chamber_database.insert_quotes(5, "Bo", party="Dale", said_on="2019-05-01", source="minutes")
    for view in ("party", "gender", "axis"):
        assert chamber_database.fetch_rows(f"select sum(quotes) from {view}_representativity") == [(7,)]
    assert chamber_database.fetch_rows("select source, party from party_representativity where quote_share = 1") == [
        ("minutes", "Dale"),
        ("news", "Hill"),
    ]
    assert chamber_database.fetch_rows("select topic, quotes from topic_representativity where value = 'Hill'") == [
        ("roads", 1),
        ("tax", 2),
    ]
    assert chamber_database.fetch_rows("select outlet, quotes from outlet_representativity where value = 'Hill'") == [
        ("Posten", 2)
    ]


@pytest.mark.parametrize(("members", "seat_share"), [(10, approx(0.3)), (5, None), (20, None)])
def test_gender_seat_share_requires_a_roster_of_the_chamber_size(chamber_database, members, seat_share):
    for number in range(members):
        chamber_database.insert_row("speakers", speaker_id=f"m{number}", gender="female" if number < 3 else "male")
        chamber_database.insert_row("memberships", speaker_id=f"m{number}", country="DK", chamber="Ting")
    chamber_database.insert_row("speakers", speaker_id="Dr Eg", gender="female")
    chamber_database.insert_quotes(1, "m0", party="Hill", said_on="2019-05-01")
    chamber_database.insert_quotes(1, "Dr Eg", said_on="2019-05-01")
    actual = chamber_database.fetch_rows(
        "select speaker_type, seat_share from gender_representativity where gender = 'female'"
    )
    assert actual == [("other", None), ("politician", seat_share)]


def test_undated_quotes_are_not_compared_with_seats(chamber_database):
    chamber_database.insert_quotes(8, "Ane", party="Hill")
    chamber_database.insert_quotes(1, "Ane", party="Hill", said_on="2019-05-01")
    chamber_database.insert_quotes(1, "Bo", party="Dale", said_on="2021-05-01")
    sql = "select quotes, quote_share, compared_share, seat_share from overall_representativity where value = 'Hill'"
    assert chamber_database.fetch_rows(sql) == [(9, 0.9, 0.5, approx(0.4))]


def test_local_council_is_not_compared_with_national_seats(chamber_database):
    chamber_database.insert_row("speakers", speaker_id="Ane", assembly="Havnby")
    chamber_database.insert_quotes(1, "Ane", party="Hill", said_on="2019-05-01", source="minutes")
    assert chamber_database.fetch_rows("select party, seat_share from party_representativity") == [("Hill", None)]


@pytest.mark.parametrize(
    ("assembly", "seat_share"), [("TING", 0.6), ("ParlaMint-DK FT", 0.6), ("Havnby Byråd", None), (None, None)]
)
def test_sitting_assembly_determines_comparison_with_national_seats(chamber_database, assembly, seat_share):
    chamber_database.insert_row("sittings", document_id="d", assembly=assembly)
    chamber_database.insert_quotes(1, "Ane", party="Hill", said_on="2019-05-01", source="minutes", document_id="d")
    assert chamber_database.fetch_rows("select seat_share from party_representativity where party = 'Hill'") == [
        (seat_share,)
    ]


def test_upper_house_is_not_compared_with_lower_house_seats(chamber_database):
    chamber_database.insert_row("sittings", document_id="d", assembly="ParlaMint-DK EK", is_upper_house=True)
    chamber_database.insert_quotes(1, "Ane", party="Hill", said_on="2019-05-01", source="minutes", document_id="d")
    assert chamber_database.fetch_rows("select quotes, seat_share from party_representativity") == [(1, None)]


def test_member_of_both_parliament_and_council_is_compared_in_parliament_and_news(chamber_database):
    chamber_database.insert_row("speakers", speaker_id="Ane", assembly="Havnby")
    chamber_database.insert_row("memberships", speaker_id="Ane", country="DK", chamber="Ting")
    chamber_database.insert_row("sittings", document_id="d", assembly="Ting")
    chamber_database.insert_quotes(1, "Ane", party="Hill", said_on="2019-05-01", source="minutes", document_id="d")
    chamber_database.insert_quotes(1, "Ane", party="Hill", said_on="2019-05-01")
    assert chamber_database.fetch_rows("select seat_share from party_representativity where party = 'Hill'") == [
        (0.6,),
        (0.6,),
    ]


def test_council_party_shares_require_high_party_coverage(database):
    for speaker in ("Ane", "Bo", "Cai", "Dan"):
        database.insert_row("speakers", speaker_id=speaker, assembly="Havnby")
    database.insert_quotes(6, "Ane", party="Hill", source="minutes")
    database.insert_quotes(2, "Bo", source="minutes")
    database.insert_quotes(9, "Cai", role="direktør", source="minutes")
    shares = "select party, quotes, quote_share from party_representativity where speaker_type = 'politician'"
    assert database.fetch_rows(shares) == [("unknown", 8, None)]
    database.insert_quotes(4, "Dan", party="Dale", source="minutes")
    assert database.fetch_rows(shares) == [("Hill", 6, 0.6), ("Dale", 4, 0.4), ("unknown", 2, None)]


def test_executive_without_party_does_not_reduce_party_coverage(database):
    for office in load_bundled_tables()[ExecutiveOffice]:
        database.insert_row("input.executive_offices", ending=office.ending)
    for speaker in ("Ane", "Bo"):
        database.insert_row("speakers", speaker_id=speaker, assembly="Havnby")
    database.insert_quotes(3, "Ane", party="Hill", role="9番", source="minutes")
    database.insert_quotes(3, "Bo", role="市長", role_type="politician", source="minutes")
    assert database.fetch_rows("select party, quotes from party_representativity order by 1") == [
        ("Hill", 3),
        ("unknown", 3),
    ]


def test_council_quotes_do_not_affect_comparison_with_parliament(chamber_database):
    chamber_database.insert_row("speakers", speaker_id="Ane", assembly="Havnby")
    chamber_database.insert_row("sittings", document_id="ting", assembly="Ting")
    chamber_database.insert_quotes(90, "Ane", party="Hill", said_on="2019-05-01", source="minutes")
    for number, speaker, party in ((6, "Bo", "Hill"), (4, "Cai", "Dale")):
        chamber_database.insert_quotes(
            number, speaker, party=party, said_on="2019-05-01", source="minutes", document_id="ting"
        )
    shares = "quote_share, compared_share, seat_share"
    expected = [(0.96, 0.6, approx(0.6))]
    assert chamber_database.fetch_rows(f"select {shares} from party_representativity where party = 'Hill'") == expected
    assert (
        chamber_database.fetch_rows(f"select {shares} from overall_representativity where value = 'Hill'") == expected
    )
    assert chamber_database.fetch_rows("from checks.parties_match_their_seats") == []


@pytest.mark.parametrize(("is_validated", "probability", "rows"), [(True, 0.9, 1), (True, 0.6, 0), (False, 0.9, 0)])
def test_document_match_needs_a_validated_confident_relevance_prediction(database, is_validated, probability, rows):
    (quote_id,) = database.insert_topic_quotes(1, "document", speaker="Ane", party="Hill")
    prediction = {"label": "relevant", "probability": probability, "is_validated": is_validated}
    database.insert_row(
        "model.predictions", quote_id=quote_id, task="relevance", target="money", alias="champion", **prediction
    )
    assert len(database.fetch_rows("from topic_representativity where value = 'Hill'")) == rows


def test_skew_checks_report_groups_with_at_least_30_quotes(chamber_database):
    chamber_database.insert_row("speakers", speaker_id="Bo", gender="male")
    checks = ("parties_match_their_seats", "genders_are_balanced", "sides_are_balanced", "labels_are_balanced")

    def fetch_worst_rows():
        return [chamber_database.fetch_rows(f"from checks.{name} order by value desc limit 1") for name in checks]

    chamber_database.insert_stances(29, "for", speaker="Bo", party="Dale", said_on="2019-05-01")
    assert fetch_worst_rows() == [[]] * 4
    chamber_database.insert_stances(1, "for", speaker="Bo", party="Dale", said_on="2019-05-01")
    assert fetch_worst_rows() == [
        [("news DK Dale above its seats", approx(0.7))],
        [("news DK politician male", 1)],
        [("news DK politician right", 1)],
        [("stance da for", 1)],
    ]


def test_roles_are_counted_case_insensitively(database):
    database.insert_quotes(2, "Ane", role="Borgmester", speech_verb="siger")
    database.insert_quotes(1, "Bo", role="borgmester", speech_verb="mener")
    database.insert_quotes(1, "Cai", role="lærer")
    database.insert_quotes(1)
    sql = "select value, quotes, speakers, quote_share from who_is_quoted where dimension = 'role' order by value"
    assert database.fetch_rows(sql) == [("borgmester", 3, 2, 0.75), ("lærer", 1, 1, 0.25), ("unknown", 1, 0, None)]
