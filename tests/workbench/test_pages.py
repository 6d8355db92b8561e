"""HTTP tests of Explore and Label on a lake without models."""

import pytest
from lxml import html

from quote_lake.core.labels import LABELS_BY_TASK
from quote_lake.schemas.inputs import Decision
from quote_lake.storage.decisions import DecisionLog
from tests.support.lakes import query_lake

AUDIT_URL = "/label/stance/audit?target=national_policy"


def select_xpath(client, url, xpath):
    return html.fromstring(client.get(url).text).xpath(xpath)


def get_next_quote_id(client, url):
    return next(iter(select_xpath(client, url, "//input[@name='quote_id']/@value")), None)


@pytest.mark.parametrize(
    ("query_string", "expected_first_words"),
    [
        ("words=ASYLANSØGERE", ["Grænsen", "Vi"]),
        ('words="færre asyl"', ["Vi"]),
        ("words=asylansøgere&source=labels", ["Grænsen"]),
        ("words=asylansøgere&party=Socialdemokratiet", []),
        ("speaker=tranberg&topic=immigration", ["Flygtninge"]),
        ("words=mole&topic=immigration", []),
        ("target=national_policy&stance=for", ["Grænsen"]),
        ("target=centralization&stance=for", []),
        ("since=2018-01-10&until=2018-01-10", ["Grænsen"]),
        ("words=%25'_\\", []),
    ],
)
def test_search_terms_and_filters_restrict_results(client, query_string, expected_first_words):
    quotes = select_xpath(client, f"/?{query_string}", "//article/a")
    assert sorted(quote.text_content().split()[0] for quote in quotes) == expected_first_words


def test_invalid_date_error_names_the_parameter(client):
    response = client.get("/?since=1-2-2018")
    assert response.status_code == 400 and "since" in response.text


def test_audit_queue_draws_the_quotes_that_coverage_counts_by_rank_and_cannot_be_skipped(client, lake):
    labelled_ids = []
    while quote_id := get_next_quote_id(client, AUDIT_URL):
        assert get_next_quote_id(client, f"{AUDIT_URL}&skip={quote_id}") == quote_id
        client.post(AUDIT_URL, data={"quote_id": quote_id, "label": "neutral"})
        labelled_ids.append((quote_id,))
    assert labelled_ids == query_lake(
        lake,
        """select quote_id from quote_topics join quotes using (quote_id)
        where source = 'news' and found_by = 'quote' order by audit_rank(quote_id, 'national_policy')""",
    )
    counted_sql = "select sum(quotes) from coverage where target = 'national_policy' and source <> 'labels'"
    assert query_lake(lake, counted_sql) == [(len(labelled_ids),)] != [(0,)]


def test_repeated_requests_store_one_decision(client, lake):
    quote_id = get_next_quote_id(client, AUDIT_URL)
    for label in ("for", "for", "against"):
        client.post(AUDIT_URL, data={"quote_id": quote_id, "label": label})
        client.post(f"/quotes/{quote_id}/off-topic")
    assert [decision.value for decision in DecisionLog(lake).get_active_decisions()] == ["for", "true"]


def test_all_disagreements_are_listed_and_history_is_paged(client, lake):
    for index in range(30):
        for author, label in (("ann", "positive"), ("bob", "negative")):
            DecisionLog(lake).add_decisions(Decision("label", str(index), label, author, "polarity"))
    assert len(select_xpath(client, "/label", "//*[@id='agreement']//a")) == 30
    assert len(select_xpath(client, "/history", "//button")) == 30
    (older_url,) = select_xpath(client, "/history?by=everyone", "//a[.='Older']/@href")
    assert len(select_xpath(client, older_url, "//button")) == 10


def test_second_labeller_gets_labelled_quotes_and_agreement_is_shown(client):
    client.post("/name", data={"name": "ann"})
    quote_id = get_next_quote_id(client, "/label/polarity/informative")
    client.post("/label/polarity/informative", data={"quote_id": quote_id, "label": "positive"})
    assert get_next_quote_id(client, "/label/polarity/second") is None
    client.post("/name", data={"name": "Søs"})
    assert get_next_quote_id(client, "/label/polarity/second") == quote_id
    client.post("/label/polarity/second", data={"quote_id": quote_id, "label": "negative"})
    assert "ann and Søs: agreed on 0% of 1" in select_xpath(client, "/label", "string(//*[@id='agreement'])")


def test_every_queue_page_renders(client):
    urls = select_xpath(client, "/label", "//table//a/@href")
    assert {url.split("/")[2] for url in urls} == set(LABELS_BY_TASK)
    assert {client.get(url).status_code for url in urls} == {200}


def test_invalid_label_or_span_is_rejected(client, lake):
    quote_id = get_next_quote_id(client, AUDIT_URL)
    assert client.post(AUDIT_URL, data={"quote_id": quote_id, "label": "positive"}).status_code == 400
    assert client.post(f"/quotes/{quote_id}/span", data={"task": "role", "words": "astronaut"}).status_code == 400
    assert not DecisionLog(lake).get_active_decisions()


def test_merge_requires_two_different_existing_speakers(client, lake):
    ((speaker_id,),) = query_lake(lake, "select min(speaker_id) from speakers")
    for target_id in (speaker_id, "unknown"):
        assert client.post(f"/speakers/{speaker_id}/merge", data={"into": target_id}).status_code == 400
    assert not DecisionLog(lake).get_active_decisions()


def test_every_quote_page_renders(client, lake):
    quote_ids = query_lake(lake, "select quote_id from quotes")
    assert {client.get(f"/quotes/{quote_id}").status_code for (quote_id,) in quote_ids} == {200}
