"""End to end: a user-defined topic, labels and a trained model yield corrected stance shares."""

from itertools import product

from quote_lake.models import training
from quote_lake.models.context import ModelContext
from quote_lake.models.inference import update_predictions
from quote_lake.models.tracking.champions import sync_champions
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.schemas.inputs import Decision
from tests.support.warehouse import assign_inbox_paths, make_document, make_quote, open_warehouse

SETTINGS = """
[topics.ferry]
search = "færge*"
targets.new_ferry = { for_means = "wants a new ferry", against_means = "wants no new ferry" }
"""
TEXT_TEMPLATES = {
    "for": "Vi støtter varmt en ny færge til {} i {}.",
    "against": "Vi afviser blankt en ny færge til {} i {}.",
}
PLACES_AND_YEARS = list(product(("Sælø", "Tangø", "Måge Bugt", "Nordnæs", "Rev", "Østø"), range(2030, 2040)))


def test_coverage_reports_each_step_from_new_target_to_corrected_shares(tmp_path):
    articles = [
        make_document("2020-01-01", make_quote(label, "Ane Holm", template.format(*place_and_year), party="Venstre"))
        for label, template in TEXT_TEMPLATES.items()
        for place_and_year in PLACES_AND_YEARS[: 60 if label == "for" else 30]
    ]
    with open_warehouse(tmp_path, assign_inbox_paths(*articles), SETTINGS) as harness:

        def fetch_next_step():
            return harness.fetch_rows("select missing, labels_to_give from coverage where topic = 'ferry'")

        def make_label_decisions(queue, order, label_count):
            return [
                Decision("label", quote_id, true_label, "ann", task="stance", target="new_ferry", queue=queue)
                for quote_id, true_label in harness.fetch_rows(
                    f"select quote_id, external_id from quotes order by {order}"
                )[:label_count]
            ]

        assert fetch_next_step() == [("labels", 30)]
        harness.load_decisions(*(training_labels := make_label_decisions("informative", "quote_id", 30)))
        assert fetch_next_step() == [("audit labels", 10)]
        context = ModelContext(harness.warehouse, MlflowStore.from_lake(harness.warehouse.lake), None)
        training.train_task(context, "stance", training.TrainingRequest(candidate_names=("characters",)))
        sync_champions(context)
        update_predictions(context)
        share_sql = "select method, share_low, share_high, for_means from stance_by_party where label = 'for'"
        assert fetch_next_step() == [("audit labels", 10)]
        assert harness.fetch_rows(share_sql) == [("uncorrected", None, None, "wants a new ferry")]
        audit_labels = make_label_decisions("audit", "audit_rank(quote_id, 'new_ferry')", 20)
        harness.load_decisions(
            *training_labels,
            *(
                decision
                for decision in audit_labels
                if decision.subject_id not in {existing.subject_id for existing in training_labels}
            ),
        )
        assert fetch_next_step() == [(None, 0)]
        ((method, low, high, _),) = harness.fetch_rows(share_sql)
        assert method == "prediction-powered" and 0.5 < low < 2 / 3 < high < 0.85
