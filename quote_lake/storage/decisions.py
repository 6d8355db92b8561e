"""decisions.sqlite: an append-only log of decisions; only `erase_subjects` deletes from it.

`undone` lists the actions that are undone now. A redo moves its row to `redone`, so both stay on record.
`lake.review` has a separate log, because a decision on an unreleased dossier can contain its text.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from datetime import datetime

from quote_lake.core.errors import LakeError
from quote_lake.core.files import open_sqlite
from quote_lake.schemas.inputs import Decision, fold_author
from quote_lake.storage.lake import Lake

# Stored in every lake, in the order of the fields of `Decision`.
DECISION_COLUMNS = (
    "kind",
    "subject_id",
    "value",
    "author",
    "task",
    "target",
    "queue",
    "char_start",
    "char_end",
    "made_at",
)
DECISIONS_SCHEMA_SQL = f"""
create table if not exists decisions (
    decision_id integer primary key autoincrement, action, {", ".join(DECISION_COLUMNS)}
);
create table if not exists undone (action primary key, author, made_at default current_timestamp);
create table if not exists redone (action, undone_by, undone_at, author, made_at default current_timestamp);
create index if not exists decisions_by_action on decisions (action);
create index if not exists decisions_by_question on decisions (kind, task, target);
create index if not exists decisions_by_subject on decisions (subject_id);
create view if not exists standing as select * from decisions where action not in (select action from undone);
"""
INSERT_DECISION_SQL = (
    f"insert into decisions (action, {', '.join(DECISION_COLUMNS)}) values (?{', ?' * len(DECISION_COLUMNS)})"
)
SELECT_DECISIONS_SQL = f"select {', '.join(DECISION_COLUMNS)}, decision_id"
SELECT_ACTIONS_SQL = """
select action, undone.author, undone.made_at
from (select distinct action from decisions where {condition} order by action desc limit ?)
left join undone using (action)
order by action desc
"""


@dataclass(frozen=True)
class Action:
    """The decisions that were recorded together. They are undone and redone together."""

    decisions: list[Decision]
    undone_by: str | None
    undone_at: datetime | None


@dataclass(frozen=True)
class DecisionLog:
    lake: Lake

    def add_decisions(self, *decisions: Decision) -> int:
        """Record `decisions` as one action, and return the id of the first."""
        with self._open_database() as db:
            db.execute("begin immediate")
            next_id_sql = "select coalesce(max(seq), 0) + 1 from sqlite_sequence where name = 'decisions'"
            (first_id,) = db.execute(next_id_sql).fetchone()
            db.executemany(
                INSERT_DECISION_SQL,
                [(first_id, *astuple(decision)[:-2], decision.made_at.isoformat()) for decision in decisions],
            )
            return int(first_id)

    def undo_action(self, decision_id: int, author: str) -> list[Decision]:
        """Undo the action that contains `decision_id` and return its decisions. Those it overrode apply again."""
        with self._open_database() as db:
            action = _get_action_number(db, decision_id)
            if not db.execute("insert or ignore into undone (action, author) values (?, ?)", [action, author]).rowcount:
                raise LakeError(f"Decision {decision_id} is already undone. Nothing was changed.")
            return _select_decisions(db, "decisions", {"action": action})

    def redo_action(self, decision_id: int, author: str) -> list[Decision]:
        """Restore the undone action that contains `decision_id`, at its original position, and return its decisions."""
        with self._open_database() as db:
            action = _get_action_number(db, decision_id)
            db.execute(
                "insert into redone (action, undone_by, undone_at, author) select *, ? from undone where action = ?",
                [author, action],
            )
            if not db.execute("delete from undone where action = ?", [action]).rowcount:
                raise LakeError(f"Decision {decision_id} is not undone. Nothing was changed.")
            return _select_decisions(db, "decisions", {"action": action})

    def get_active_decisions(self, **filters: str | int | None) -> list[Decision]:
        """Return the decisions that are not undone, oldest first. `filters` maps columns to required values."""
        with self._open_database() as db:
            return _select_decisions(db, "standing", filters)

    def get_undone_decisions(self, **filters: str | None) -> list[Decision]:
        """Return the decisions that are undone, oldest first. `filters` maps columns to required values."""
        with self._open_database() as db:
            return _select_decisions(
                db, "(select * from decisions where action in (select action from undone))", filters
            )

    def list_actions(
        self, *, author: str | None = None, before_id: int | None = None, limit: int = -1, **filters: str | None
    ) -> list[Action]:
        """Return the newest `limit` actions with a decision that matches `filters`, including undone ones.

        `author` and `before_id`, if given, select the actions by that person and those older than that decision.
        """
        conditions: dict[str, object] = {f"{column} is ?": value for column, value in filters.items()}
        if author:
            conditions["fold_author(author) = ?"] = fold_author(author)
        if before_id:
            conditions["decision_id < ?"] = before_id
        sql = SELECT_ACTIONS_SQL.format(condition=" and ".join(["true", *conditions]))
        with self._open_database() as db:
            return [
                Action(
                    _select_decisions(db, "decisions", {"action": action}),
                    undone_by,
                    undone_at and datetime.fromisoformat(undone_at),
                )
                for action, undone_by, undone_at in db.execute(sql, [*conditions.values(), limit])
            ]

    def erase_subjects(self, subject_ids: Iterable[str]) -> int:
        """Delete all decisions on `subject_ids`, including undone ones, and return their count."""
        with self._open_database() as db:
            subjects_sql = "select value from json_each(?)"
            cursor = db.execute(
                f"delete from decisions where subject_id in ({subjects_sql})", [json.dumps([*subject_ids])]
            )
            return cursor.rowcount

    @contextmanager
    def _open_database(self) -> Iterator[sqlite3.Connection]:
        with open_sqlite(self.lake.decisions_file, DECISIONS_SCHEMA_SQL) as db:
            db.create_function("fold_author", 1, fold_author, deterministic=True)
            yield db


def _get_action_number(db: sqlite3.Connection, decision_id: int) -> int:
    row = db.execute("select action from decisions where decision_id = ?", [decision_id]).fetchone()
    if not row:
        raise LakeError(f"There is no decision {decision_id}. Its file may have been forgotten.")
    return int(row[0])


def _select_decisions(db: sqlite3.Connection, relation: str, filters: Mapping[str, object]) -> list[Decision]:
    condition = " and ".join(["true", *(f"{column} is ?" for column in filters)])
    rows = db.execute(
        f"{SELECT_DECISIONS_SQL} from {relation} where {condition} order by decision_id", list(filters.values())
    )
    return [
        Decision(*row, made_at=datetime.fromisoformat(made_at), decision_id=decision_id)  # type: ignore[misc]
        for *row, made_at, decision_id in rows
    ]
