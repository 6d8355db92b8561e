"""Write the stored lakes of the current format: python -m tests.compatibility.make sample|models

Run each once, when FORMAT_VERSION has risen. The lakes of earlier formats are never written again.
"""

import json
import shutil
import sys
import tarfile
from contextlib import chdir
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import polars as pl

from quote_lake.cli.commands.init import initialise_lake
from quote_lake.demo import labels, news
from quote_lake.demo.inbox import generate_inbox_files
from quote_lake.models.artifact import TrainedModel
from quote_lake.models.context import ModelContext
from quote_lake.models.registry import find_task, get_candidates
from quote_lake.models.tagger.pipeline import update_tags
from quote_lake.models.tracking.registry import fetch_model_file
from quote_lake.models.tracking.store import MlflowStore
from quote_lake.models.training import TrainingRequest, train_task
from quote_lake.redaction.anchors import OPINION_LAYER, VERDICT_KEEP, WORDS_LAYER
from quote_lake.redaction.decision_factory import DecisionFactory
from quote_lake.redaction.dossier import PageArea
from quote_lake.redaction.matching import WordSpan
from quote_lake.redaction.repository import DossierRepository
from quote_lake.redaction.state import DossierReview
from quote_lake.reporting.snapshots import freeze_snapshot
from quote_lake.schemas.inputs import Decision
from quote_lake.schemas.pages import Box
from quote_lake.storage.decisions import DecisionLog
from quote_lake.storage.lake import FORMAT_VERSION, Lake
from quote_lake.warehouse.database import Warehouse
from tests.support.lakes import query_lake, run_job
from tests.support.models import CUES, TOPIC_TOML, build_stance_label_csv, create_tiny_transformer, generate_statements
from tests.support.tagger import add_role_corrections, build_articles, save_tiny_bert

REBUILDABLE_DIRECTORIES = ("parquet", "work", "review/parquet", "review/work")
# Relative to the working directory, so that the stored models load wherever the archive is extracted.
MODEL_SETTINGS = "encoder = 'lake/encoder'\nteacher = 'lake/encoder'\ntransformer = 'lake/transformer'\nmin_labels = 3"
MAIL = """From: Joris Wilgenhorst <joris@haven.example>
Subject: {subject}
Date: Mon, 3 Feb 2020 10:00:00 +0100

Beste collega,

Ik vind dat het plan voor {subject} te duur is. Bel Femke Riethoven op 06-12345678. Het bedrag is 4500 euro.
"""


def fill_sample_lake(lake):
    """Store a decision on each source, a redacted term, a stance champion and a frozen snapshot."""
    initialise_lake(lake)
    small_files = {
        "news/archive-export.pdf": news.generate_archive_export(Random(1), 3),
        "labels/stance.csv": labels.generate_label_file(Random(2), 60),
    }
    run_job(lake, generate_inbox_files() | small_files)
    for source in ("news", "minutes", "wob", "labels"):
        ((quote_id,),) = query_lake(lake, "select min(quote_id) from quotes where source = ?", source)
        DecisionLog(lake).add_decisions(
            Decision("label", quote_id, "neutral", "invented", task="polarity", queue="informative")
        )
    (dossier,) = DossierRepository(lake).list_dossiers()
    DecisionLog(lake.review).add_decisions(
        *DecisionFactory("invented", "5.1.2e", dossier.dossier_id).create_for_term(dossier, "Wilgenhorst")
    )
    with Warehouse.open(lake) as warehouse:
        train_task(ModelContext(warehouse, MlflowStore.from_lake(lake), None), "stance", TrainingRequest())
    run_job(lake)
    freeze_snapshot(lake, "cited")


def fill_models_lake(lake):
    """Store every stance candidate, a pinned champion, a tagger and a reviewed dossier, with their expected output."""
    lake.create_directories()
    create_tiny_transformer(lake.home / "encoder")
    save_tiny_bert(lake.home / "transformer")
    lake.settings_file.write_text(f"[run]\nworkers = 1\n[models]\n{MODEL_SETTINGS}\n{TOPIC_TOML}")
    dossier_files = {f"review/haven/{name}.eml": MAIL.format(subject=name) for name in ("kade", "sluis")}
    dossier_files["review/haven/parkeren.pdf"] = generate_inbox_files()["review/haven/parkeren.pdf"]
    run_job(
        lake,
        {"labels/wolves.csv": build_stance_label_csv(generate_statements(45)), **build_articles(), **dossier_files},
    )
    add_role_corrections(lake)
    add_review_decisions(lake)
    run_job(lake)
    store = MlflowStore.from_lake(lake)
    with Warehouse.open(lake) as warehouse:
        context = ModelContext(warehouse, store, None)
        train_task(
            context,
            "stance",
            TrainingRequest(force=True, candidate_names=tuple(get_candidates(find_task("stance", "da")))),
        )
        train_task(
            context,
            "stance",
            TrainingRequest(force=True, candidate_names=("characters", "characters+search"), search_trials=2),
        )
        update_tags(context, should_train=True)
    versions = store.client.search_model_versions("name = 'stance-da'")
    (pinned,) = (version for version in versions if version.tags["candidate"] == "quote_lstm")
    store.client.set_registered_model_alias("stance-da", "champion", pinned.version)
    (dossier,) = DossierRepository(lake).list_dossiers()
    expected = {"probabilities": predict_with_each_version(lake), "redactions": list_redactions(lake, dossier)}
    (lake.home / "expected.json").write_text(json.dumps(expected))


def add_review_decisions(lake):
    (dossier,) = DossierRepository(lake).list_dossiers()
    mail, printed, withheld = dossier.documents
    redact, keep = (DecisionFactory("invented", verdict, dossier.dossier_id) for verdict in ("5.1.2e", VERDICT_KEEP))
    log = DecisionLog(lake.review)
    log.add_decisions(*redact.create_for_term(dossier, "Riethoven"))
    log.add_decisions(*redact.create_for_words(mail, WORDS_LAYER, mail.phrase_index.find_phrase("4500 euro")[0]))
    log.add_decisions(
        *redact.create_for_words(mail, OPINION_LAYER, mail.phrase_index.find_phrase("Ik vind dat het plan")[0])
    )
    log.add_decisions(*keep.create_for_words(mail, WORDS_LAYER, mail.phrase_index.find_phrase("Femke")[0]))
    log.add_decisions(*redact.create_for_words(printed, WORDS_LAYER, WordSpan(3, 5)))
    log.add_decisions(*redact.create_for_box(printed, PageArea(1, Box(0.1, 0.5, 0.4, 0.6))))
    log.add_decisions(*redact.create_for_document(withheld))
    log.undo_action(log.add_decisions(*redact.create_for_term(dossier, "collega")), "invented")


def predict_with_each_version(lake):
    """Return the probabilities that each registered stance model gives three fixed texts, by version."""
    store, rows = MlflowStore.from_lake(lake), pl.DataFrame({"text": list(CUES.values())})
    return {
        f"{version.version} {version.tags['candidate']}": model.predict(rows)["probabilities"].to_list()
        for version in store.client.search_model_versions("name = 'stance-da'")
        for model in [TrainedModel.load(fetch_model_file(store, version.run_id))]
    }


def list_redactions(lake, dossier):
    """Return the redacted words, the number of drawn boxes and the ground for withholding of each document."""
    reviews = DossierReview(dossier, DecisionLog(lake.review).get_active_decisions(), "woo").document_reviews.values()
    return {
        review.document.path: [
            [review.document.words[index].text for index in sorted(review.redacted_words)],
            len(review.drawn_areas),
            review.withholding_ground,
        ]
        for review in reviews
    }


def write_archive(fill_lake, archive_path):
    # MLflow stores the working directory too.
    with TemporaryDirectory() as directory, chdir(directory):
        fill_lake(lake := Lake.from_home(Path(directory, "lake")))
        for name in (*REBUILDABLE_DIRECTORIES, *(f"inbox/{source}" for source in lake.sources)):
            shutil.rmtree(lake.home / name, ignore_errors=True)
        with tarfile.open(archive_path, "x:xz") as archive:
            archive.add(lake.home, "lake")


if __name__ == "__main__":
    fill_lake, suffix = {"sample": (fill_sample_lake, ""), "models": (fill_models_lake, "-models")}[sys.argv[1]]
    write_archive(fill_lake, Path(__file__).with_name(f"{FORMAT_VERSION}{suffix}.tar.xz"))
