"""From a target's definition to predictions and champions, on a warehouse without Dagster."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from quote_lake.core.errors import LakeError
from quote_lake.core.hashing import compute_content_id
from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.models.annotator import batch
from quote_lake.models.annotator.client import Annotator
from quote_lake.models.annotator.contexts import mask_terms
from quote_lake.models.annotator.pipeline import update_annotations
from quote_lake.models.annotator.planning import RequestPlanner
from quote_lake.models.annotator.store import ResponseStore
from quote_lake.models.context import ModelContext
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.schemas.inputs import Decision
from quote_lake.settings.schema import Settings
from tests.support.llm_server import ReceivedRequest, build_completion
from tests.support.models import build_stance_label_csv, generate_statements, run_stance_pipeline
from tests.support.warehouse import open_warehouse
from tests.support.wolves import answer_by_cue, build_articles, find_label, format_settings

PREDICTIONS_SQL = (
    "select text, text_only_label, text_only_model, is_validated from stance_predictions join quotes using (quote_id)"
)
CHAMPIONS_SQL = "select distinct model from model.champions"


@pytest.fixture
def open_lake(tmp_path, encoder):
    @contextmanager
    def open_lake(server, files, llm_settings="", name="lake"):
        with open_warehouse(tmp_path / name, files, format_settings(server, encoder, llm_settings)) as harness:
            warehouse = harness.warehouse
            context = ModelContext(warehouse, MlflowStore.from_lake(warehouse.lake), None)

            def annotate():
                update_annotations(context, Annotator(warehouse.lake, warehouse.settings.llm))

            def label_quotes(count):
                rows = harness.fetch_rows("select quote_id, text from quotes order by audit_rank(quote_id, 'culling')")
                harness.load_decisions(
                    *(
                        Decision("label", quote_id, find_label(text), "ann", "stance", "culling", "audit")
                        for quote_id, text in rows[:count]
                    )
                )

            yield SimpleNamespace(
                context=context,
                fetch_rows=harness.fetch_rows,
                annotate=annotate,
                label_quotes=label_quotes,
                run=lambda: (annotate(), run_stance_pipeline(context)),
                create_planner=lambda: RequestPlanner(warehouse, ResponseStore(warehouse.lake)),
            )

    return open_lake


def test_past_the_budget_a_student_predicts_the_rest_until_all_are_answered(open_lake, wolf_server):
    with open_lake(wolf_server, build_articles(140), "max_requests = 40") as lake:
        lake.run()
        asked_sql = "select count(distinct document_id) from llm_annotations join quotes using (quote_id)"
        assert len(wolf_server.requests) == 40
        assert lake.fetch_rows(asked_sql)[0][0] >= 30
        predictions = lake.fetch_rows(PREDICTIONS_SQL)
        assert {row[2:] for row in predictions} == {("llm_student", False)}
        assert sum(find_label(text) == label for text, label, *_ in predictions) >= 100
        least_certain = lake.fetch_rows(
            """select text from model.predictions join quotes using (quote_id)
            anti join llm_annotations using (quote_id)
            where alias = 'text_only' order by list_max(probabilities) limit 5"""
        )
        lake.label_quotes(48)
        lake.run()
        assert {text for (text,) in least_certain} <= {request.fields["quote"] for request in wolf_server.requests}
        # It is right on every label, but it has not seen half of the quotes.
        assert ("llm",) not in lake.fetch_rows(CHAMPIONS_SQL)
        lake.annotate(), lake.annotate(), lake.annotate()
        assert len(wolf_server.requests) == 140
        assert lake.fetch_rows("select count(*) from labels where task = 'stance'") == [(48,)]


def test_a_model_that_guesses_is_neither_validated_nor_champion(open_lake, wolf_server):
    wolf_server.respond = lambda request: build_completion(
        request.labels[int(compute_content_id(request.fields), 16) % 3]
    )
    with open_lake(wolf_server, build_articles(70)) as lake:
        lake.label_quotes(48)
        lake.run()
        assert lake.fetch_rows("select is_validated from model.scores where model = 'llm'") == [(False,)]
        assert not any("llm" in model for (model,) in lake.fetch_rows(CHAMPIONS_SQL))


def test_a_request_has_masked_context_and_a_failed_one_is_reported(open_lake, wolf_server):
    wolf_server.respond = lambda request: (
        build_completion(refusal="No.") if "shoot" in request.fields["quote"] else answer_by_cue(request)
    )
    with open_lake(wolf_server, build_articles(4)) as lake:
        lake.run()
        assert lake.fetch_rows("from model_problems") == [("annotate", "1 of the requests failed: refusal")]
        assert sorted(row[1:3] for row in lake.fetch_rows(PREDICTIONS_SQL) if row[1] != "unrelated") == [
            ("against", "llm"),
            ("neutral", "llm"),
        ]
    assert len({request.system_prompt for request in wolf_server.requests}) == 1
    assert "wants wolves shot" in wolf_server.requests[0].system_prompt
    assert all(
        request.fields["before"].startswith("Senator [name], a [party], said:") for request in wolf_server.requests
    )


def test_masks_cover_party_letters_genitives_and_japanese_names():
    masks = {"[name]": ["Karla Vinding", "Vinding", "山田 太郎"], "[party]": ["Venstre", "V"]}
    assert mask_terms("Karla Vinding (V) og Venstres Vindings. Vi ser. 議員山田　太郎君", masks) == (
        "[name] ([party]) og [party] [name]. Vi ser. 議員[name]君"
    )


def test_every_task_is_asked_with_its_own_labels(open_lake, wolf_server, encoder):
    second_target = "\n[topics.wolves.targets.fences]\nfor_means = 'wants fences'\nagainst_means = 'wants none'"
    tasks = f"tasks = {list(LABELS_BY_TASK)}"
    opinion_request = "text,task,label,language\nIk vind dat we are counting wolves,opinion,,nl"
    with open_lake(wolf_server, build_articles(1) | {"labels/a.csv": opinion_request}, tasks + second_target) as lake:
        lake.annotate()
        labels_by_task = dict(lake.fetch_rows("select task, any_value(label) from llm_annotations group by task"))
    assert labels_by_task.keys() == LABELS_BY_TASK.keys()
    assert all(labels_by_task[task] in labels for task, labels in LABELS_BY_TASK.items() if labels)


def test_examples_come_from_outside_the_quotes_fold(open_lake):
    statements = list(generate_statements(45))
    with open_lake(None, {"labels/a.csv": build_stance_label_csv(statements)}, "examples = 6") as lake:
        requests = lake.create_planner().plan_requests(100)
    assert len(requests) == 45
    assert len({request.examples for request in requests}) <= 5
    for request in requests:
        assert sorted(label for _, label in request.examples) == sorted(["for", "against", "neutral"] * 2)
        assert request.text not in dict(request.examples)
        assert not any(word in json.dumps(request.build_body(Settings().llm)) for word in ("Venstre", "Enhedslisten"))


def test_a_batch_file_is_imported_by_another_copy_of_the_lake(open_lake, tmp_path):
    requests_file, output_file = tmp_path / "requests.jsonl", tmp_path / "output.jsonl"
    with open_lake(None, build_articles(6)) as lake:
        assert batch.export_requests(lake.create_planner(), requests_file) == 6
    outputs = [
        {
            "custom_id": line["custom_id"],
            "response": {"status_code": 200, "body": answer_by_cue(ReceivedRequest(line["body"]))},
        }
        for line in map(json.loads, requests_file.read_text().splitlines())
    ]
    outputs[0] |= {"response": None, "error": {"code": "batch_expired"}}
    lines = [*map(json.dumps, [*outputs, outputs[1], outputs[1] | {"custom_id": "other"}]), '{"custom_id": "cut']
    output_file.write_text("\r\n".join(reversed(lines)), encoding="utf-16")
    with open_lake(None, build_articles(6), name="copy") as lake:
        with pytest.raises(LakeError, match="not the exported requests"):
            batch.import_responses(lake.create_planner(), requests_file)
        outcomes = batch.import_responses(lake.create_planner(), output_file)
        assert (outcomes.pop(batch.ANSWERED), sorted(outcomes.values())) == (5, [1, 1, 1, 1])
        lake.annotate()
        rows = lake.fetch_rows("select text, label, model from llm_annotations join quotes using (quote_id)")
        assert [row[1:] for row in rows] == [(find_label(row[0]), "stand-in-2026") for row in rows]
        assert (len(rows), batch.export_requests(lake.create_planner(), requests_file)) == (5, 1)
