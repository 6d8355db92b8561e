"""The steps of docs/annotator.md, with the commands, Dagster, MLflow and the workbench."""

import re

from quote_lake.models.tracking.store import MlflowStore
from tests.support.lakes import find_files_containing, invoke_cli, query_lake, write_inbox_files
from tests.support.llm_server import build_completion
from tests.support.wolves import answer_by_cue, find_label, format_settings, generate_quote_texts
from tests.support.workbench import create_client

API_KEY = "sk-test-4711abc"


def test_a_new_topic_gets_predictions_and_then_a_corrected_share(lake, encoder, wolf_server, monkeypatch):
    monkeypatch.setenv("LAKE_KEY", API_KEY)
    texts = generate_quote_texts(120)
    articles = {
        f"news/{start}.txt": "Wolves in the state\n\n"
        + "\n\n".join(f'"{text}," said Senator Ann Roe.' for text in texts[start : start + 4])
        for start in range(0, len(texts), 4)
    }
    settings = format_settings(wolf_server, encoder, "api_key_env = 'LAKE_KEY'")
    write_inbox_files(lake, articles).settings_file.write_text(settings)
    wolf_server.respond = lambda request: (
        build_completion("against", "are counting")
        if "counting" in request.fields["quote"] and "A count is neutral" not in request.system_prompt
        else answer_by_cue(request)
    )
    assert invoke_cli(lake, "annotate").exit_code == 0
    assert query_lake(lake, "select distinct text_only_model, is_validated from stance_predictions") == [("llm", False)]

    client, texts_by_id = create_client(lake), dict(query_lake(lake, "select quote_id, text from quotes"))
    assert "citing" in client.get("/label/stance/informative?target=culling").text
    for _ in range(60):
        page = client.get(audit_url := "/label/stance/audit?target=culling").text
        assert "citing" not in page
        quote_id = re.search(r'name="quote_id" value="(\w+)"', page)[1]
        client.post(audit_url, data={"quote_id": quote_id, "label": find_label(texts_by_id[quote_id]), "bill": ""})
    assert "citing" in client.get(f"/quotes/{quote_id}").text

    lake.settings_file.write_text(settings + "guidelines = 'A count is neutral.'")
    assert invoke_cli(lake, "annotate").exit_code == 0
    assert len(wolf_server.requests) == 2 * len(texts)
    ((share_low, share_high),) = query_lake(
        lake, "select share_low, share_high from stance_by_target where label = 'for'"
    )
    assert share_low < 1 / 3 < share_high < share_low + 0.3
    page = client.get("/annotator/stance?target=culling").text
    assert "<b>rose</b>" in page and "100%" in page
    assert "/annotator/stance?target=culling" in client.get("/label").text
    ((run_id, is_validated),) = query_lake(
        lake, "select mlflow_run_id, is_validated from model_scores where model = 'llm'"
    )
    metrics = MlflowStore.from_lake(lake).client.get_run(run_id).data.metrics
    assert is_validated and metrics["llm_input_tokens"] == 100 * len(texts) and metrics["llm_latency_p95_seconds"] > 0
    assert find_files_containing(lake, API_KEY) == []

    erased_ids = [quote_id for quote_id, text in texts_by_id.items() if text.rstrip(",") in texts[:4]]
    assert "annotations.sqlite" in find_files_containing(lake, erased_ids[0])
    assert invoke_cli(lake, "forget", "news/0.txt", input="y\n").exit_code == 0
    assert "annotations.sqlite" not in find_files_containing(lake, erased_ids[0])
