"""Exchange requests and responses as OpenAI Batch files, which are JSON Lines."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from quote_lake.core.errors import LakeError
from quote_lake.core.files import write_atomically
from quote_lake.models.annotator.planning import RequestPlanner
from quote_lake.models.annotator.responses import Response, parse_completion
from quote_lake.text.decoding import decode_text

ANSWERED, ALREADY_ANSWERED = "answered", "already answered"
UNKNOWN_REQUEST = "with a custom_id that is not of this lake"


class _BatchResponse(BaseModel):
    status_code: int = 200
    body: Any = None


class _BatchOutput(BaseModel):
    custom_id: str
    response: _BatchResponse | None = None
    error: Any = None


def export_requests(planner: RequestPlanner, output_file: Path) -> int:
    """Write the requests that a run would send to `output_file`, and return their number."""
    settings = planner.warehouse.settings.llm
    requests = planner.plan_requests(settings.max_requests)
    planner.store.add_questions(request.question for request in requests)
    lines = (
        {"custom_id": "-".join(request.key), "method": "POST", "url": "/v1/chat/completions"}
        | {"body": request.build_body(settings)}
        for request in requests
    )
    # ASCII, because some readers of JSON Lines also split at U+2028.
    write_atomically(output_file, "".join(f"{json.dumps(line)}\n" for line in lines).encode())
    return len(requests)


def import_responses(planner: RequestPlanner, input_file: Path) -> Counter[str]:
    """Store the responses in the batch output `input_file`, and return the number of lines with each outcome.

    A `custom_id` names its quote and prompt version, so any copy of the lake can import it, in any order.
    """
    outputs, store = list(_read_outputs(input_file)), planner.store
    store.add_questions(planner.questions.values())
    keys = [
        (output.custom_id.partition("-")[0], output.custom_id.partition("-")[2]) if output else None
        for output in outputs
    ]
    texts_sql = "select quote_id, text from quotes where quote_id in (select unnest(?::text[]))"
    texts = dict(planner.warehouse.fetch_frame(texts_sql, [key[0] for key in keys if key]).rows())
    labels_by_prompt, outcomes = store.get_labels_by_prompt(), Counter[str]()
    answered_keys = {key for key, history in store.get_histories().items() if history.latest.label}
    responses = []
    for key, output in zip(keys, outputs, strict=True):
        if not key or not output:
            outcomes["not a line of batch output"] += 1
        elif key[0] not in texts or key[1] not in labels_by_prompt:
            outcomes[UNKNOWN_REQUEST] += 1
        elif key in answered_keys:
            outcomes[ALREADY_ANSWERED] += 1
        else:
            if output.response and output.response.status_code == 200:
                response = parse_completion(output.response.body, labels_by_prompt[key[1]], texts[key[0]])
            else:
                response = Response(failure=f"HTTP {output.response.status_code}" if output.response else "batch error")
            responses.append((key, response))
            answered_keys.update([key] if response.label else [])
            outcomes[response.failure or ANSWERED] += 1
    store.add_responses(responses)
    return outcomes


def _read_outputs(input_file: Path) -> Iterator[_BatchOutput | None]:
    """Yield each line of `input_file`, or None if it is invalid, as the last line of an interrupted batch is."""
    output_count = 0
    for line in filter(str.strip, decode_text(input_file.read_bytes()).split("\n")):
        try:
            output = _BatchOutput.model_validate_json(line)
        except ValidationError:
            yield None
        else:
            output_count += (is_output := bool(output.response or output.error))
            yield output if is_output else None
    if not output_count:
        raise LakeError(
            f"{input_file} is not batch output: expected JSON Lines with custom_id and response. "
            "Import the results of the batch, not the exported requests."
        )
