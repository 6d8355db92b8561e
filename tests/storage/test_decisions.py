"""Tests of the append-only decision log."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from quote_lake.core.errors import LakeError
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import Lake


@pytest.fixture
def log(tmp_path):
    return DecisionLog(Lake.from_home(tmp_path).create_directories())


def build_label(quote_id, value, author="ann"):
    return Decision("label", quote_id, value, author, "polarity")


def get_active_labels(log):
    return [(decision.subject_id, decision.value) for decision in log.get_active_decisions()]


def test_undo_reverts_whole_action_of_given_decision_only(log):
    log.add_decisions(build_label("a", "positive"))
    first_id = log.add_decisions(build_label("a", "negative"), build_label("b", "negative"))
    log.add_decisions(build_label("c", "neutral"))
    assert len(log.undo_action(first_id + 1, "bob")) == 2
    assert get_active_labels(log) == [("a", "positive"), ("c", "neutral")]
    assert [action.undone_by for action in log.list_actions()] == [None, "bob", None]


def test_redo_restores_original_order_and_can_be_undone_again(log):
    first_id = log.add_decisions(build_label("a", "positive"))
    log.add_decisions(build_label("a", "negative"))
    for _ in range(2):
        log.undo_action(first_id, "ann")
        assert get_active_labels(log) == [("a", "negative")]
        log.redo_action(first_id, "ann")
        assert get_active_labels(log) == [("a", "positive"), ("a", "negative")]


def test_undo_or_redo_that_changes_nothing_raises(log):
    decision_id = log.add_decisions(build_label("a", "positive"))
    with pytest.raises(LakeError, match="is not undone"):
        log.redo_action(decision_id, "ann")
    log.undo_action(decision_id, "ann")
    with pytest.raises(LakeError, match="already undone"):
        log.undo_action(decision_id, "ann")
    with pytest.raises(LakeError, match="no decision 99"):
        log.undo_action(99, "ann")


def test_actions_are_paged_and_authors_ignore_case(log):
    ids = [log.add_decisions(build_label(str(index), "positive", author)) for index, author in enumerate("ÅåbÅ")]
    actions = log.list_actions(author="å", before_id=ids[3], limit=1)
    assert [action.decisions[0].subject_id for action in actions] == ["1"]


def test_erasure_removes_bytes_of_undone_decisions(log):
    log.undo_action(log.add_decisions(Decision("span", "gone", "hemmelig titel", "ann", "role")), "ann")
    assert log.erase_subjects(["gone"]) == 1
    assert b"hemmelig" not in log.lake.decisions_file.read_bytes()
    log.add_decisions(build_label("new", "positive"))
    assert len(log.get_active_decisions()) == 1


def test_concurrent_writes_are_separate_actions(log):
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda index: log.add_decisions(build_label(str(index), "positive")), range(20)))
    log.undo_action(1, "ann")
    assert len(log.get_active_decisions()) == 19
