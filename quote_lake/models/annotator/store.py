"""The append-only log of the annotator's responses. They are paid for, so they are not in a rebuildable cache."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from typing import Any

import polars as pl

from quote_lake.core.files import open_sqlite
from quote_lake.models.annotator.prompts import UNSPECIFIED_MODEL, Question
from quote_lake.models.annotator.responses import Response
from quote_lake.storage.lake import Lake

SCHEMA_SQL = """
create table if not exists prompts (
    prompt_version text primary key, task text not null, target text, codebook text not null, labels text not null
);
create table if not exists responses (
    response_id integer primary key, quote_id text not null, prompt_version text not null, requested_model text,
    model text, label text, evidence text, failure text, is_transport_failure integer not null,
    input_tokens integer, output_tokens integer, latency_seconds real,
    received_at text not null default current_timestamp
);
create index if not exists responses_by_prompt on responses (prompt_version);
create table if not exists samples (quote_id text, task text, target text, primary key (quote_id, task, target));
"""
INSERT_RESPONSE_SQL = """
insert into responses (
    quote_id, prompt_version, requested_model, model, label, evidence, failure, is_transport_failure,
    input_tokens, output_tokens, latency_seconds
) values (
    :quote_id, :prompt_version, :requested_model, :model, :label, :evidence, :failure, :is_transport_failure,
    :input_tokens, :output_tokens, :latency_seconds
)
"""
IS_SELECTED_MODEL_SQL = "(:model is null or coalesce(:model in (requested_model, model), false))"
ANSWER_SCHEMA = {
    **dict.fromkeys(("quote_id", "task", "target", "label", "evidence", "model", "prompt_version"), pl.String),
    **dict.fromkeys(("response_id", "input_tokens", "output_tokens"), pl.Int64),
    **{"latency_seconds": pl.Float64, "received_at": pl.String, "is_selected_model": pl.Boolean},
    "is_sampled": pl.Boolean,
}
ANSWERS_SQL = f"""
select {", ".join(ANSWER_SCHEMA)}
from (
    select *, {IS_SELECTED_MODEL_SQL} as is_selected_model,
        (quote_id, task, coalesce(target, '')) in (select * from samples) as is_sampled
    from responses join prompts using (prompt_version)
    where label is not null
)
"""
MAX_BILLED_FAILURES = 3
"""After this many refusals or malformed answers, a request is not sent again until the prompt or the model changes."""


@dataclass(frozen=True)
class RequestHistory:
    """The stored outcome of a request."""

    latest: Response
    """The answer if there is one, else the most recent failure."""
    billed_failure_count: int

    @property
    def is_final(self) -> bool:
        return self.latest.label is not None or self.billed_failure_count >= MAX_BILLED_FAILURES


@dataclass(frozen=True)
class ResponseStore:
    lake: Lake
    model: str | None = None
    """The model whose responses count. None means any model."""

    @property
    def exists(self) -> bool:
        return self.lake.annotations_file.exists()

    def add_questions(self, questions: Iterable[Question]) -> None:
        rows = {
            question.prompt_version: (question.task, question.target, question.codebook, json.dumps([*question.labels]))
            for question in questions
        }
        with self._open() as db:
            db.executemany("insert or ignore into prompts values (?, ?, ?, ?, ?)", [(key, *rows[key]) for key in rows])

    def add_responses(self, responses: Iterable[tuple[tuple[str, str], Response]]) -> None:
        """Commit `responses`, each with the `Request.key` of its request."""
        rows = [
            asdict(replace(response, model=response.model or self.model or UNSPECIFIED_MODEL))
            | {"quote_id": quote_id, "prompt_version": prompt_version, "requested_model": self.model}
            | {"is_transport_failure": response.is_transport_failure}
            for (quote_id, prompt_version), response in responses
        ]
        with self._open() as db:
            db.executemany(INSERT_RESPONSE_SQL, rows)

    def add_samples(self, samples: Iterable[tuple[str, Question]]) -> None:
        """Record that each quote id in `samples` was selected for its question regardless of people's labels."""
        rows = [(quote_id, question.task, question.target or "") for quote_id, question in samples]
        with self._open() as db:
            db.executemany("insert or ignore into samples values (?, ?, ?)", rows)

    def get_histories(self) -> dict[tuple[str, str], RequestHistory]:
        """Return the history of every request that has a response, by `Request.key`."""
        # In SQLite, the other columns come from the row that has the maximum.
        rows = self._fetch_rows(
            f"""select quote_id, prompt_version, label, evidence, failure, model,
                sum(label is null and not is_transport_failure), max(response_id + (label is not null) * (1 << 48))
            from responses where {IS_SELECTED_MODEL_SQL} group by quote_id, prompt_version"""
        )
        return {(row[0], row[1]): RequestHistory(Response(*row[2:6]), row[6]) for row in rows}

    def get_samples(self) -> set[tuple[str, str, str | None]]:
        """Return the quote id, task and target of each row that `add_samples` recorded."""
        return set(self._fetch_rows("select quote_id, task, nullif(target, '') from samples"))

    def get_labels_by_prompt(self) -> dict[str, list[str]]:
        rows = self._fetch_rows("select prompt_version, labels from prompts")
        return {prompt_version: json.loads(labels) for prompt_version, labels in rows}

    def get_codebooks(self) -> dict[str, str]:
        return dict(self._fetch_rows("select prompt_version, codebook from prompts"))

    def load_answers(self) -> pl.DataFrame:
        """Return every response that has a label, of any prompt version and model."""
        return pl.DataFrame(self._fetch_rows(ANSWERS_SQL), ANSWER_SCHEMA, orient="row")

    def erase_quotes(self, quote_ids: Collection[str]) -> None:
        if self.exists:
            with self._open() as db:
                for table in ("responses", "samples"):
                    db.execute(
                        f"delete from {table} where quote_id in (select value from json_each(?))",
                        [json.dumps(list(quote_ids))],
                    )

    def _fetch_rows(self, sql: str) -> list[Any]:
        if not self.exists:
            return []
        with self._open() as db:
            return db.execute(sql, {"model": self.model}).fetchall()

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return open_sqlite(self.lake.annotations_file, SCHEMA_SQL)
