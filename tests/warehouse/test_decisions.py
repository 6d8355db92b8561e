"""How user decisions are applied to the published tables."""

import pytest

from quote_lake.schemas.inputs import Decision
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

STATEMENT = "Vi vil bygge en ny bro over fjorden inden næste valg, og det skal ske uden at hæve skatten"
FILES = assign_inbox_paths(
    make_document(
        "2018-01-01", make_quote("a", "Ane Ro", party="S", role="ordfører", gender="female"), make_quote("a2", "Ane Ro")
    ),
    make_document("2018-01-02", make_quote("b", "Bent Ly"), make_quote("b2", "Bent Ly")),
    make_document("2018-01-03", make_quote("c", "Cille Mo")),
) | {
    "reference/roster.csv": "name,party\nCille Mo,SF\n",
    "labels/rows.csv": "id,text,task,target,label\nrow,Luk grænsen nu,stance,national_policy,for\n",
}


@pytest.fixture(scope="module")
def harness_and_ids(tmp_path_factory):
    with open_warehouse(tmp_path_factory.mktemp("decisions"), FILES) as harness:
        quotes = harness.fetch_rows("select external_id, quote_id, document_id, speaker_id from quotes")
        yield harness, *({row[0]: row[column_index] for row in quotes} for column_index in (1, 2, 3))


def test_speaker_correction_discards_extracted_party_and_role(harness_and_ids):
    harness, quotes, _, speakers = harness_and_ids
    harness.load_decisions(
        Decision("speaker", quotes["a"], "cille mo", "ann"), Decision("speaker", quotes["b"], None, "ann")
    )
    assert harness.fetch_quote_columns("a", "speaker_id, party, role, attribution") == (
        speakers["c"],
        "Socialistisk Folkeparti",
        None,
        "human",
    )
    assert harness.fetch_quote_columns("b", "speaker_id, speaker_name") == (None, None)
    assert harness.fetch_rows("select gender from speakers where name = 'Cille Mo'") == [(None,)]


def test_merge_chain_resolves_to_roster_member(harness_and_ids):
    harness, _, _, speakers = harness_and_ids
    harness.load_decisions(
        Decision("merge", speakers["a"], speakers["b"], "ann"), Decision("merge", speakers["b"], speakers["c"], "ann")
    )
    assert harness.fetch_rows("select speaker_id, name, aliases from speakers") == [
        (speakers["c"], "Cille Mo", ["Ane Ro", "Bent Ly"])
    ]
    assert harness.fetch_quote_columns("b", "speaker_name, party") == ("Cille Mo", "Socialistisk Folkeparti")
    assert harness.fetch_rows("from lost_decisions") == []


def test_merge_cycle_resolves_to_smallest_id(harness_and_ids):
    harness, _, _, speakers = harness_and_ids
    harness.load_decisions(
        Decision("merge", speakers["a"], speakers["b"], "ann"), Decision("merge", speakers["b"], speakers["a"], "ann")
    )
    assert (
        harness.fetch_quote_columns("a", "speaker_id")
        == harness.fetch_quote_columns("b", "speaker_id")
        == min(speakers["a"], speakers["b"])
    )


def test_labels_spans_and_off_topic_flags_apply_and_orphaned_decision_is_reported(harness_and_ids):
    harness, quotes, documents, _ = harness_and_ids
    harness.load_decisions(
        Decision("label", quotes["row"], "against", "ann", "stance", "national_policy", "audit"),
        Decision("label", quotes["c"], "expert", "ann", "role"),
        Decision("span", quotes["b2"], "vagtchef", "ann", "role"),
        Decision("off_topic", documents["a"], "true", "ann"),
        Decision("off_topic", quotes["a2"], "false", "ann"),
        Decision("off_topic", quotes["b"], "true", "ann"),
        Decision("label", "gone", "for", "bob", "stance", "national_policy"),
    )
    assert harness.fetch_rows("select label, origin, is_audit from labels where task = 'stance' order by origin") == [
        ("against", "human", True),
        ("for", "imported", False),
    ]
    assert [harness.fetch_quote_columns(tag, "role_type") for tag in ("b", "b2", "c")] == ["police", "police", "expert"]
    assert harness.fetch_rows("select external_id from quotes where is_off_topic order by 1") == [("a",), ("b",)]
    assert harness.fetch_rows("select document_id from articles where is_off_topic") == [(documents["a"],)]
    assert harness.fetch_check_values("decisions_find_their_subjects") == ["label by bob"]


@pytest.mark.parametrize(
    ("answers", "expected_label"),
    [
        (["ann for audit", "bob against second"], "for"),
        (["ann for audit", "bob against second", "ANN neutral correction"], "neutral"),
        (["ann for audit", "bob against second", "bob neutral correction"], "for"),
        (["ann for audit", "bob against second", "eva against adjudication", "ann neutral correction"], "against"),
    ],
)
def test_first_coder_label_stands_until_adjudication(harness_and_ids, answers, expected_label):
    harness, quotes, _, _ = harness_and_ids
    harness.load_decisions(
        *(
            Decision("label", quotes["a"], label, author, "stance", "national_policy", queue)
            for author, label, queue in map(str.split, answers)
        )
    )
    assert harness.fetch_rows("select label, is_audit from labels where origin = 'human'") == [(expected_label, True)]


def test_split_restores_merged_speaker(harness_and_ids):
    harness, _, _, speakers = harness_and_ids
    merges = [Decision("merge", speakers[tag], speakers["b"], "ann") for tag in "ac"]
    harness.load_decisions(*merges)
    assert harness.fetch_rows("from speaker_merges order by merged_name") == [
        (speakers["a"], "Ane Ro", speakers["b"]),
        (speakers["c"], "Cille Mo", speakers["b"]),
    ]
    harness.load_decisions(*merges, Decision("merge", speakers["a"], None, "bob"))
    assert harness.fetch_quote_columns("a", "speaker_id, speaker_name") == (speakers["a"], "Ane Ro")


def test_typed_speaker_is_cleaned_like_a_roster_name(harness_and_ids):
    harness, quotes, _, speakers = harness_and_ids
    typed_names = {"a": "Bent Ly (V)", "a2": "Mo, Cille", "b": "Dorte Å (S)"}
    harness.load_decisions(*(Decision("speaker", quotes[tag], name, "ann") for tag, name in typed_names.items()))
    assert [harness.fetch_quote_columns(tag, "speaker_name, party") for tag in typed_names] == [
        ("Bent Ly", "Venstre"),
        ("Cille Mo", "Socialistisk Folkeparti"),
        ("Dorte Å", "Socialdemokratiet"),
    ]
    assert harness.fetch_quote_columns("a", "speaker_id") == speakers["b"]


def test_speaker_correction_applies_to_duplicates_and_nothing_else(tmp_path):
    quotes = [
        ("2018-01-01", "original", "Ane Ro", STATEMENT),
        ("2018-01-02", "copy", "Ane Ro", STATEMENT),
        ("2018-01-03", "edited copy", "Ane Ro", STATEMENT.replace("fjorden", "bæltet")),
        ("2018-01-04", "other speaker", "Bent Ly", STATEMENT),
        ("2018-01-05", "short", "Ane Ro", "Ingen kommentarer"),
        ("2018-01-05", "short copy", "Ane Ro", "Ingen kommentarer"),
        ("2018-06-01", "short, said again", "Ane Ro", "Ingen kommentarer"),
    ]
    documents = [make_document(day, make_quote(tag, name, text), prose=tag) for day, tag, name, text in quotes]
    with open_warehouse(tmp_path, assign_inbox_paths(*documents)) as harness:
        harness.load_decisions(
            *(
                Decision("speaker", harness.fetch_quote_columns(tag, "quote_id"), "Cille Mo", "ann")
                for tag in ("copy", "short")
            )
        )
        assert harness.fetch_rows(
            "select speaker_name, count(*), count(*) filter (duplicate_of is null) from quotes group by all order by 1"
        ) == [("Ane Ro", 1, 1), ("Bent Ly", 1, 1), ("Cille Mo", 5, 2)]
