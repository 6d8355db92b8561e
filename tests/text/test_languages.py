"""Language detection, and articles in a language that has no data files."""

import pytest

from quote_lake.languages.loader import detect_any_language, detect_language
from tests.support.warehouse import open_warehouse

ARTICLES = {
    "sv": "Regeringen vill skärpa asylreglerna\n\nRiksdagen ska i dag rösta om ett förslag som gör det svårare att få "
    "asyl.\n\n”Det här förslaget är ett svek mot alla som flyr”, skriver Jonas Ekhammar (V) på Twitter.",
    "no": "Vil ta imot flere flyktninger\n\nStortinget behandler i dag et forslag om å ta imot flere flyktninger fra "
    "leirene.\n\n– Asylpolitikken skal være streng og rettferdig for alle, mener Ola Bjørkestad (V).",
    "de": "Streit um das Asylrecht\n\nDer Bundestag berät heute über einen Entwurf.\n\n"
    "„Das ist ein schwarzer Tag für die Menschlichkeit“, sagte Petra Lindauer (SPD).",
}
DANISH_SENTENCE = "Byrådet har besluttet, at den gamle bro skal skiftes ud, inden skolerne åbner igen. "


@pytest.mark.parametrize("text", ["Det er en god dag.", "Vi er klar til at stemme.", DANISH_SENTENCE])
def test_short_danish_text_is_not_detected_as_norwegian(text):
    assert detect_any_language(text) == "da"


def test_foreign_opening_does_not_decide_the_language():
    assert detect_any_language(ARTICLES["de"] * 3 + DANISH_SENTENCE * 30) == "da"


def test_detect_language_returns_only_supported_languages():
    assert detect_language(ARTICLES["no"]) == "da"


def test_article_in_unsupported_language_is_kept_without_quotes(tmp_path):
    with open_warehouse(tmp_path, {f"news/{language}.txt": text for language, text in ARTICLES.items()}) as harness:
        assert harness.fetch_rows(
            "select language, status, message from documents join files using (file_id) order by language"
        ) == [
            (language, "ok", f"no quotes were extracted from 1 article(s) in an unsupported language: {language}")
            for language in sorted(ARTICLES)
        ]
        assert harness.fetch_rows("from stage.quotes") == []
