"""Publication dates: only a date that the article states for itself is extracted."""

import json
from datetime import date

import pytest

from quote_lake.sources.news.readers.page_date import find_publication_date
from tests.sources.news.test_readers import BODY, TEXT, TITLE
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents

PUBLISHED_ON = date(2018, 5, 23)
TIME_ELEMENT = '<time datetime="2018-05-23T07:29+02:00">i går</time>'
UNRELATED_TIME = '<time datetime="2015-06-19">19. juni 2015</time>'
BODY_HTML = "".join(f"<p>{paragraph}</p>" for paragraph in BODY)
IMAGE_META = '<meta property="og:image" content="https://avis.example/uploads/2015/06/12/bro.jpg">'


def build_json_ld(*nodes):
    graph = [{"@type": node_type, "datePublished": day} for node_type, day in nodes]
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Nye regler træder i kraft 1. juli 2019\n\nAf Bo Vinge, 23. maj 2018", PUBLISHED_ON),
        ("Opdateret 5. juni 2019 | Udgivet 23. maj 2018", PUBLISHED_ON),
        ("Af Bo Vinge, opdateret 5. juni 2019\n\nUdgivet:\n\n23. maj 2018", PUBLISHED_ON),
        ("Gepubliceerd op 23-05-2018, bijgewerkt op 24-05-2018", PUBLISHED_ON),
        ("Af Bo Vinge, 23.05.2018", PUBLISHED_ON),
        ("By Bo Vinge, 5/23/2018", PUBLISHED_ON),
        ("Ritzau | 3.5.2018 kl. 07.29", date(2018, 5, 3)),
        ("Nye regler træder i kraft den 1. juli 2019", None),
        ("Opdateret 5. juni 2019", None),
        ("5. juni 2019 | 23. maj 2018", None),
        ("Valgdag: 5. juni 2019\n\nAf Bo Vinge, 03/04/2018", None),
    ],
)
def test_text_date_comes_from_the_byline(heading, expected):
    assert parse_file_documents("news", ".txt", f"{TITLE}\n\n{heading}\n\n{TEXT}")[0].published_on == expected


@pytest.mark.parametrize("wrapper", ["article", "div"])
@pytest.mark.parametrize(
    ("head", "article_header", "expected"),
    [
        (
            build_json_ld(("ImageObject", "2015-06-19"), ("NewsArticle", "2018-05-23T07:29:00Z")),
            UNRELATED_TIME,
            PUBLISHED_ON,
        ),
        (build_json_ld(("NewsArticle", "0001-01-01T00:00:00Z")), TIME_ELEMENT, PUBLISHED_ON),
        (
            '<script type="application/ld+json">{"cut</script><meta name="DC.date" content="2018-05-23">',
            "",
            PUBLISHED_ON,
        ),
        (IMAGE_META, TIME_ELEMENT, PUBLISHED_ON),
        (IMAGE_META, '<span class="date">23. maj 2018</span>', PUBLISHED_ON),
        ("", f"<div>Opdateret{UNRELATED_TIME} | Udgivet{TIME_ELEMENT}</div>", PUBLISHED_ON),
        ("", f'<time itemprop="dateModified" datetime="2019-06-05"></time>{TIME_ELEMENT}', PUBLISHED_ON),
        ("", '<time datetime="2019-06-05">Opdateret 5. juni 2019</time>', None),
        (
            "",
            f"<figure><figcaption>{UNRELATED_TIME}</figcaption></figure><p>Broen blev vedtaget {UNRELATED_TIME}.</p>",
            None,
        ),
        ("", f'<ul><li><a href="/a">Valget er afgjort</a> {UNRELATED_TIME}</li></ul>', None),
        (IMAGE_META + '<meta itemprop="copyrightYear" content="2024">', "", None),
        ('<meta name="date" content="2018-09">', "", None),
        ('<meta name="date" content="03/04/2018">', '<span class="date">03/04/2018</span>', None),
    ],
)
def test_web_page_date_comes_from_metadata_or_the_byline(wrapper, head, article_header, expected):
    page = f"""<html><head><title>{TITLE}</title>{head}</head><body><header>Mandag 4. januar 2021</header>
        <{wrapper}><h1>{TITLE}</h1>{article_header}{BODY_HTML}</{wrapper}>
        <aside><a href="/a">Valget er afgjort</a> {UNRELATED_TIME}</aside>
        <article>{UNRELATED_TIME}</article><div>{UNRELATED_TIME}</div></body></html>"""
    assert parse_file_documents("news", ".html", page)[0].published_on == expected


def test_headline_may_precede_the_article_element():
    html = f"<h1>{TITLE}</h1><article>{TIME_ELEMENT}{BODY_HTML}</article><article>{UNRELATED_TIME}</article>"
    assert find_publication_date(html) == PUBLISHED_ON


def test_a_teaser_under_a_short_article_is_not_its_byline():
    html = f"<h1>{TITLE}</h1><p>{BODY[0]}</p><div><a href='/a'>Valget er afgjort</a> {UNRELATED_TIME}</div>"
    assert find_publication_date(html) is None


@needs_shared
def test_real_pages_give_the_first_publication_date():
    dates_by_name = {
        path.stem: find_publication_date(path.read_text())
        for path in (SHARED_DATA_DIRECTORY / "inbox/news/html").glob("*.html")
    }
    assert dates_by_name.pop("BBC_2026_04_25") == date(2012, 5, 10)
    assert dates_by_name
    assert all(name.endswith(f"{day:%Y_%m_%d}") for name, day in dates_by_name.items())
