"""The nightly update of model.speakers: retrain on new corrections, apply the champion, and ask about abstentions."""

from collections.abc import Iterator
from dataclasses import fields

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.hashing import compute_content_id
from quote_lake.models.annotator.client import Annotator
from quote_lake.models.context import ModelContext, hash_model_code
from quote_lake.models.speakers.annotation import annotate_abstentions
from quote_lake.models.speakers.retraining import FOLD_COUNT, load_corrected_articles, retrain_ranker
from quote_lake.models.tracking import speaker_ranker as tracking
from quote_lake.schemas.documents import Quote
from quote_lake.schemas.models import SpeakerRow
from quote_lake.sources.news.extraction.lexicon import load_news_lexicon
from quote_lake.sources.news.extraction.quotes import attribute_speech, parse_article
from quote_lake.sources.news.extraction.ranker import FeatureWeights
from quote_lake.warehouse.database import Warehouse

SPEAKER_INPUT_RELATIONS = ("stage.quotes", "stage.statements", "stage.speaker_corrections")
RANKING_STEP = "rank speakers"
MAX_ARTICLES_PER_RUN = 20_000

CORRECTIONS_SQL = """
select quote_id, name from stage.speaker_corrections join stage.quotes using (quote_id)
where source = 'news' order by all
"""
CURRENT_ROWS_SQL = """
from model.speakers semi join stage.documents using (reading_id, document_id) where method = 'ranker' and basis = ?
"""
UNRANKED_ARTICLES_SQL = f"""
select reading_id, document_id, language, text
from read.documents
semi join (
    select reading_id, document_id from stage.quotes where source = 'news'
    union select reading_id, document_id from stage.statements
) using (reading_id, document_id)
anti join model.speakers using (reading_id, document_id)
limit {MAX_ARTICLES_PER_RUN}
"""


def update_speakers(context: ModelContext, annotator: Annotator) -> None:
    warehouse = context.warehouse
    input_versions = [warehouse.build_relation(name) for name in SPEAKER_INPUT_RELATIONS]

    def compute_fingerprint() -> str | None:
        stat_signature = context.store.compute_stat_signature()
        return stat_signature and compute_content_id(stat_signature, context.compute_fingerprint([]), input_versions)

    corrections = warehouse.fetch_rows(CORRECTIONS_SQL)
    has_enough_corrections = len(corrections) >= warehouse.settings.models.min_labels
    needs_mlflow = has_enough_corrections or tracking.may_have_runs(context.store)
    if needs_mlflow and not context.is_step_current(RANKING_STEP, compute_fingerprint()):
        try:
            with context.store.translate_server_errors():
                _retrain_if_stale(context, compute_content_id(context.compute_fingerprint([]), corrections))
                is_complete = _apply_champion(context)
            context.record_step(RANKING_STEP, compute_fingerprint() if is_complete else None)
        except ModelUnavailableError as error:
            context.record_step(RANKING_STEP, None, [str(error)])
    annotator_rows = annotate_abstentions(warehouse, annotator)
    stored_rows = [SpeakerRow(*row) for row in warehouse.fetch_rows("from model.speakers where method = 'annotator'")]
    if annotator_rows or stored_rows:
        ranker_rows = [SpeakerRow(*row) for row in warehouse.fetch_rows("from model.speakers where method = 'ranker'")]
        warehouse.load_table(SpeakerRow, ranker_rows + annotator_rows)


def _retrain_if_stale(context: ModelContext, training_fingerprint: str) -> None:
    """Retrain unless a run has `training_fingerprint`. The result is champion only if it beats the shipped weights."""
    if tracking.has_latest_run(context.store, training_fingerprint):
        return
    settings, articles = context.warehouse.settings.models, load_corrected_articles(context.warehouse)
    quote_ids = [quote_id for article in articles for quote_id in article.corrected_quote_ids]
    champion = None
    if len(quote_ids) >= settings.min_labels and len(articles) >= FOLD_COUNT:
        result = retrain_ranker(articles)
        metrics = {**result.metrics, "win_rate": result.win_rate, "corrections": len(quote_ids)}
        run = tracking.log_run(context.store, result.weights, metrics, quote_ids, training_fingerprint)
        champion = run if result.win_rate >= settings.confidence else None
    tracking.set_champion(context.store, champion)


def _apply_champion(context: ModelContext) -> bool:
    """Rank up to `MAX_ARTICLES_PER_RUN` articles that the champion has not ranked. Return whether none is left."""
    warehouse, run_id = context.warehouse, tracking.get_champion_run_id(context.store)
    basis = compute_content_id(run_id, hash_model_code())
    rows = [SpeakerRow(*row) for row in warehouse.fetch_rows(CURRENT_ROWS_SQL, basis)]
    warehouse.load_table(SpeakerRow, rows)
    if not run_id:
        return True
    new_rows = list(_rank_articles(warehouse, tracking.load_weights(context.store, run_id), basis))
    warehouse.load_table(SpeakerRow, rows + new_rows)
    return len({row.document_id for row in new_rows}) < MAX_ARTICLES_PER_RUN


def _rank_articles(warehouse: Warehouse, weights: FeatureWeights, basis: str) -> Iterator[SpeakerRow]:
    shared_fields = {field.name for field in fields(SpeakerRow)} & {field.name for field in fields(Quote)}
    for reading_id, document_id, language, text in warehouse.fetch_rows(UNRANKED_ARTICLES_SQL):
        if lexicon := load_news_lexicon(language):
            speech = attribute_speech(parse_article(text, lexicon), weights)
            for record in (*speech.quotes, *speech.statements):
                values = {name: getattr(record, name) for name in shared_fields}
                yield SpeakerRow(reading_id, document_id, method="ranker", basis=basis, **values)
