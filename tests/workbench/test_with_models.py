"""Workbench tests that need trained champions, and therefore the real encoder."""

import shutil
from io import BytesIO

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from quote_lake.cli.main import main
from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.encoders import hub
from quote_lake.models.encoders.vector_cache import VectorCache
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.redaction.repository import DossierRepository
from quote_lake.settings.models import ModelSettings
from quote_lake.storage.lake import Lake
from tests.support.exported_pdfs import extract_text_layer
from tests.support.lakes import find_files_containing, query_lake, run_job
from tests.support.workbench_inbox import ADVICE, FACT, JUDGEMENT, build_docx
from tests.workbench.test_pages import select_xpath

POSITIVE_SENTENCE = "Jeg er utrolig glad for det fantastiske resultat."
ANGRY_SENTENCE = "Det er en forfærdelig skandale, og jeg er rasende."
TEXT = f"Mødet begynder klokken ti. {ANGRY_SENTENCE} {POSITIVE_SENTENCE}"


@pytest.fixture(scope="module")
def lake(template_lake, tmp_path_factory):
    try:
        hub.resolve_model_directory(ModelSettings().encoder)
    except ModelUnavailableError as error:
        pytest.skip(str(error))
    lake = Lake.from_home(
        shutil.copytree(template_lake.home, tmp_path_factory.mktemp("trained") / "lake", symlinks=True)
    )
    settings = lake.settings_file.read_text().splitlines()
    lake.settings_file.write_text("\n".join(line for line in settings if not line.startswith("encoder")))
    run_job(lake, {"wob/nota.txt": "Ik vind dit een slecht plan. De vergadering is op dinsdag."}, job="nightly")
    return lake


def test_choosing_polarity_or_emotion_reorders_sentences(page):
    page.goto("/select")
    page.locator("[name=file]").set_input_files({"name": "Interview.DOCX", "mimeType": "", "buffer": build_docx(TEXT)})
    page.get_by_role("button", name="Score").click()
    page.locator("[name=polarity]").select_option("positive")
    expect(page.locator("#best li").first).to_have_text(f"1.00 {POSITIVE_SENTENCE}")
    page.locator("[name=polarity]").select_option("negative")
    page.locator("[name=emotion]").select_option("anger")
    expect(page.locator("#best li").first).to_have_text(f"1.00 {ANGRY_SENTENCE}")


def test_select_command_ranks_file_and_reports_invalid_label(lake, tmp_path):
    (file := tmp_path / "interview.txt").write_text(TEXT, encoding="utf-16")

    def run_select(*choices):
        return CliRunner().invoke(main, ["select", str(file), "--home", str(lake.home), *choices]).output

    assert run_select("--polarity", "positive").splitlines()[:2] == ["Best", f"  1.00  {POSITIVE_SENTENCE}"]
    assert "'happy': expected one of negative, neutral, positive" in run_select("--polarity", "happy")
    assert "no role model" in run_select("--role", "expert")


def test_matches_are_ranked_by_semantic_similarity(client):
    for order, expected_prefix in (("date", "Vi bør tage imod"), ("meaning", "Flygtninge skal")):
        quotes = select_xpath(client, f"/?words=flygtninge&order={order}&wait=1", "//article/a")
        assert quotes[0].text_content().startswith(expected_prefix)


def test_least_certain_quote_comes_first_and_audit_hides_prediction(client, lake):
    ((least_certain,),) = query_lake(
        lake, "select arg_min(quote_id, probability) from predictions where task = 'polarity'"
    )
    assert select_xpath(client, "/label/polarity/informative", "//input[@name='quote_id']/@value") == [least_certain]
    assert select_xpath(client, "/label/polarity/informative", "//*[@id='prediction']")
    assert "predict" not in client.get("/label/polarity/audit").text


def test_quote_page_lists_predictions(client, lake):
    ((quote_id,),) = query_lake(lake, "select min(quote_id) from predictions where task = 'polarity'")
    assert "polarity" in select_xpath(client, f"/quotes/{quote_id}", "//td/text()")


def test_champion_rescores_dossier(template_lake, lake):
    def find_judgement(lake):
        email = DossierRepository(lake).list_dossiers()[0].documents[1]
        return next(sentence for sentence in email.sentences if email.get_text(sentence.span) == JUDGEMENT)

    assert find_judgement(lake).is_suggested("woo") and find_judgement(lake).risk != find_judgement(template_lake).risk


def test_opinions_of_the_champion_are_reviewed_and_absent_from_the_export(client, lake):
    dossier = DossierRepository(lake).list_dossiers()[0]
    assert query_lake(lake, "from model_scores where task = 'opinion' and is_champion")
    suggested_opinions = []
    for document in dossier.documents:
        url = f"/review/{dossier.dossier_id}/{document.document_id}"
        while shapes := select_xpath(client, url, "//g[@data-state='suggested']"):
            key, is_opinion = shapes[0].get("data-annotation"), "opinion" in shapes[0].get("class")
            suggested_opinions += [shapes[0].text_content()] if is_opinion else []
            fields = {"version": document.version, "annotation": key, "action_name": "redact" if is_opinion else "keep"}
            assert client.post(url, data=fields).status_code == 303
    assert {ADVICE, JUDGEMENT} <= set(suggested_opinions)
    text = extract_text_layer(client.get(f"/review/{dossier.dossier_id}/redacted.pdf").data)
    assert FACT.lower() in text and not [opinion for opinion in suggested_opinions if opinion.lower() in text]


def test_dossier_and_submitted_text_never_reach_model_or_vector_cache(client, lake):
    assert client.post("/select", data={"file": (BytesIO(TEXT.encode()), "interview.txt")}).status_code == 303
    documents = DossierRepository(lake).list_dossiers()[0].documents
    private_texts = [document.get_text(sentence.span) for document in documents for sentence in document.sentences]
    public_text = "Vi skal have færre asylansøgere til Danmark"
    assert list(
        FeatureProvider(ModelSettings(), VectorCache(lake)).get_cached_embeddings(
            [public_text, ANGRY_SENTENCE, *private_texts]
        )
    ) == [public_text]
    for secret in ("kwikstaartbrug", "Kroonvogel", TEXT[:20]):
        assert find_files_containing(lake, secret, excluded_directories=("inbox", "review")) == []
