"""Train the tagger on request, and apply the champion to new quotes in every run."""

import logging

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.hashing import compute_content_id
from quote_lake.models.context import ModelContext
from quote_lake.models.encoders.transformer import require_torch
from quote_lake.models.tagger.evaluation import (
    compute_span_metrics,
    compute_span_win_rate,
    count_span_matches,
    split_examples,
)
from quote_lake.models.tagger.examples import SPAN_FIELDS, load_attributions
from quote_lake.models.tracking.runs import read_artifact
from quote_lake.models.tracking.store import MlflowRun
from quote_lake.models.tracking.tagger import (
    RULES_RUN_NAME,
    TRANSFORMER_RUN_NAME,
    WEIGHTS_ARTIFACT_PATH,
    get_tagger_champion,
    get_tagger_scores,
    log_tagger_run,
    may_have_tagger_runs,
    set_tagger_champion,
)
from quote_lake.schemas.models import QuoteTagsRow, TaggerScore

logger = logging.getLogger(__name__)

TAGGER_INPUT_RELATIONS = ("stage.quotes", "stage.decisions")
TAGGING_STEP = "tag roles, employers and media"
MAX_EXAMPLES = 3000
MIN_TRAINING_EXAMPLES = 10
MAX_QUOTES_PER_RUN = 100_000


def update_tags(context: ModelContext, should_train: bool) -> None:
    """Train the tagger if `should_train`, then bring model.tags and the tagger's scores up to date."""

    def compute_fingerprint() -> str | None:
        stat_signature = context.store.compute_stat_signature()
        return stat_signature and compute_content_id(stat_signature, context.warehouse.build_relation("stage.quotes"))

    if not should_train and (
        not may_have_tagger_runs(context.store) or context.is_step_current(TAGGING_STEP, compute_fingerprint())
    ):
        return
    try:
        with context.store.translate_server_errors():
            if should_train:
                _train_tagger(context)
            champion = get_tagger_champion(context.store)
            context.warehouse.load_table(TaggerScore, get_tagger_scores(context.store, champion))
            is_complete = _tag_new_quotes(context, champion)
        context.record_step(TAGGING_STEP, compute_fingerprint() if is_complete else None)
    except ModelUnavailableError as error:
        context.record_step(TAGGING_STEP, None, [str(error)])


def _train_tagger(context: ModelContext) -> None:
    settings = context.warehouse.settings.models
    split = split_examples(load_attributions(context.warehouse, MAX_EXAMPLES), settings.min_labels)
    if len(split.training_examples) < MIN_TRAINING_EXAMPLES or not split.test_examples:
        return
    require_torch("the tagger")
    from quote_lake.models.tagger.network import SpanTagger

    logger.info(f"Training the tagger on {len(split.training_examples):,} attributions.")
    base_model = settings.transformer or settings.encoder
    tagger = SpanTagger(base_model).fit(split.training_examples)
    rule_counts = count_span_matches(split.test_examples, [example.rule_spans for example in split.test_examples])
    tagger_counts = count_span_matches(split.test_examples, tagger.predict_spans(split.test_examples))
    is_winner = split.is_validated and compute_span_win_rate(tagger_counts, rule_counts) >= settings.confidence
    log_tagger_run(context.store, RULES_RUN_NAME, split, compute_span_metrics(rule_counts), base_model, None)
    weights = tagger.serialize_weights() if is_winner else None
    run = log_tagger_run(
        context.store, TRANSFORMER_RUN_NAME, split, compute_span_metrics(tagger_counts), base_model, weights
    )
    set_tagger_champion(context.store, run if is_winner else None)


def _tag_new_quotes(context: ModelContext, champion: MlflowRun | None) -> bool:
    """Tag up to `MAX_QUOTES_PER_RUN` untagged quotes with `champion`. Return whether every quote is now tagged."""
    warehouse = context.warehouse
    run_id = champion.info.run_id if champion else ""
    current_tags_sql = "from model.tags semi join stage.quotes using (quote_id) where mlflow_run_id = ?"
    tag_rows = [QuoteTagsRow(*row) for row in warehouse.fetch_frame(current_tags_sql, run_id).rows()]
    warehouse.load_table(QuoteTagsRow, tag_rows)
    examples = load_attributions(warehouse, MAX_QUOTES_PER_RUN, only_untagged=True) if champion else []
    if champion and examples:
        require_torch("the tagger")
        from quote_lake.models.tagger.network import SpanTagger

        tagger = SpanTagger(champion.data.params["base"]).load_weights(
            read_artifact(context.store, run_id, WEIGHTS_ARTIFACT_PATH)
        )
        for example, spans in zip(examples, tagger.predict_spans(examples), strict=True):
            # Where the tagger and the rules agree, keep the rules' phrase, which has no genitive or definite suffix.
            phrases = {field: example.get_phrase(spans.get(field)) for field in SPAN_FIELDS}
            phrases |= {field: None for field, span in example.rule_spans.items() if spans.get(field) == span}
            tag_rows.append(QuoteTagsRow(example.quote_id, mlflow_run_id=run_id, **phrases))
        warehouse.load_table(QuoteTagsRow, tag_rows)
    return len(examples) < MAX_QUOTES_PER_RUN
