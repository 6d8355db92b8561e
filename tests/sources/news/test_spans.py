import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.articles import extract_quote_texts, extract_quotes
from tests.support.timing import measure_cpu_seconds

MARKS = ["»«", "«»", '""', "””", "“”", "„”", "„“", "‘’", "''", "’’", (",,", "''"), ("''", "''"), "\x93\x94"]


@pytest.mark.parametrize(("opening", "closing"), MARKS)
@pytest.mark.parametrize("ending", [",{} siger", "{}, siger"])
def test_all_mark_styles_are_paired_with_the_comma_inside_or_outside(opening, closing, ending):
    assert extract_quote_texts("da", f"{opening}Broen åbner til maj{ending.format(closing)} Gerda Vinge.") == [
        "Broen åbner til maj"
    ]


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ("- Broen åbner snart, siger Gerda Vinge.", ["Broen åbner snart"]),
        ("–Broen åbner snart, lyder det fra borgmesteren.", ["Broen åbner snart"]),
        ("- Broen åbner snart, lyder det.", ["Broen åbner snart"]),
        ("- Broen åbner snart! jubler hun.", ["Broen åbner snart!"]),
        ("- Broen åbner snart, kvidrer hun.", ["Broen åbner snart"]),
        ("- Broen åbner snart! kvidrer borgmester Gerda Vinge.", ["Broen åbner snart!"]),
        ("- Broen åbner snart, siger hun, mens hun går.", ["Broen åbner snart"]),
        ("- Broen åbner snart, siger hun, men tilføjer, at den er dyr.", ["Broen åbner snart"]),
        ("- Broen åbner snart, siger Vinge, der mener, at vi bør fejre det.", ["Broen åbner snart"]),
        ("- Broen åbner snart, har hun tidligere sagt til Ritzau.", ["Broen åbner snart"]),
        ("- Broen åbner snart, har Gerda Vinge tidligere udtalt til avisen.", ["Broen åbner snart"]),
        ("- Nej, har han sagt. Men vi bygger, siger Gerda Vinge.", ["Nej, har han sagt. Men vi bygger"]),
        ("- Når vi ringer, siger hun, at hun er syg.", ["Når vi ringer, siger hun, at hun er syg."]),
        ("- Det, mener jeg, er forkert, siger Gerda Vinge.", ["Det, mener jeg, er forkert"]),
        ("- Vi ved det godt. Hvis det sker, går han.", ["Vi ved det godt. Hvis det sker, går han."]),
        ("- Vi spurgte. ’Nå,’ sagde hun bare, siger Gerda Vinge.", ["Vi spurgte. ’Nå,’ sagde hun bare"]),
        ("- De (landene, red.) tøver, siger han. - Vi venter.", ["De (landene, red.) tøver", "Vi venter."]),
        ("Syv år undervejs- Vi er glade nu, siger Gerda Vinge.", ["Vi er glade nu"]),
        ("Hvad gør I nu? - Vi bygger videre, siger Gerda Vinge.", ["Vi bygger videre"]),
        ("Broen - der er ny - åbner snart, siger Gerda Vinge.", []),
    ],
)
def test_a_dash_quote_ends_at_its_attribution(paragraph, expected):
    assert extract_quote_texts("da", paragraph) == expected


@pytest.mark.parametrize(
    "speech",
    [
        "Mange har svigtet, især justitsminister Anna Vinge.",
        "Der er kun én ansvarlig, nemlig Anna Vinge.",
        "Det er ikke godt nok, kære minister Anna Vinge.",
        "Uanset hvad vi gør, vinder borgmester Anna Vinge.",
        "Så vidt jeg ved, har Anna Vinge fortalt det.",
        "Da sagen kom frem, har borgmester Anna Vinge sagt til Folketinget.",
        "I alle de år, der er gået, har Anna Vinge advaret mod planen.",
        "Da jeg klagede, sagde hun, hvis du ikke betaler, ryger du ud.",
    ],
)
def test_clause_about_a_person_is_not_parsed_as_an_attribution(speech):
    assert extract_quote_texts("da", "- Det går skidt, siger Bo Holm.", f"- {speech}") == ["Det går skidt", speech]


def test_dash_quote_continues_in_a_paragraph_without_a_dash():
    extracted = extract_quotes("da", "- Vi har ventet længe.", "Nu åbner vi broen, siger Gerda Vinge.")
    assert [(quote.text, quote.speaker_name) for quote in extracted] == [
        ("Vi har ventet længe.", "Gerda Vinge"),
        ("Nu åbner vi broen", "Gerda Vinge"),
    ]


def test_bullets_and_interviewer_questions_are_not_quotes():
    bullets = ["Planen har tre dele:", "- En ny bro.", "- To færger.", "- En cykelsti."]
    assert extract_quote_texts("da", *bullets) == []
    assert extract_quote_texts("da", "- Hvad koster broen?", "- Alt for meget, siger Gerda Vinge.") == ["Alt for meget"]


def test_titles_terms_nicknames_and_links_are_not_quotes():
    assert (
        extract_quote_texts("en", 'Joe "Buddy" Marlow wrote "The Long Road to Leeds" about the "so-called reform".')
        == []
    )
    assert (
        extract_quote_texts("da", "Hun udgav bogen ”Giv os broen tilbage” i fjor.", 'Læs også: "Vi vil have en bro"')
        == []
    )


def test_an_interrupted_quote_is_two_quotes_of_one_passage():
    first, second = extract_quotes("nl", '"Ik wil helpen", lichtte Doortje Kamphuis toe, "maar niet op deze manier."')
    assert (first.text, second.text) == ("Ik wil helpen", "maar niet op deze manier.")
    assert (first.passage, first.speech_verb) == (second.passage, "lichtte")


@pytest.mark.parametrize("reopening", ["“", ""])
def test_multi_paragraph_quote_may_close_only_in_its_last_paragraph(reopening):
    extracted = extract_quotes(
        "en",
        "Lucan Ashby, a doctor, said:",
        "“The wards are full.",
        f"{reopening}We have no beds.",
        f"{reopening}We need help now.”",
    )
    assert [quote.text for quote in extracted] == ["The wards are full.", "We have no beds.", "We need help now."]
    assert {(quote.speaker_name, quote.role, quote.passage) for quote in extracted} == {("Lucan Ashby", "doctor", 1)}


def test_apostrophes_do_not_end_single_quoted_speech():
    assert extract_quote_texts("en", "‘We can’t keep the parents’ money,’ said Priya Raman.") == [
        "We can’t keep the parents’ money"
    ]
    assert extract_quote_texts("nl", "‘Dat zien we ’s avonds al’, zegt Bram Mol.") == ["Dat zien we ’s avonds al"]


def test_a_single_mark_may_be_closed_by_a_double_one():
    assert extract_quote_texts("nl", "Hij baalt. ‘Wij willen een noodplan”, zegt Bram Mol.") == [
        "Wij willen een noodplan"
    ]


def test_unclosed_quote_excludes_its_attribution():
    assert extract_quote_texts("en", "“It is a mess, he said. “We need help now.”") == [
        "It is a mess",
        "We need help now.",
    ]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from("\"“”«»'"), st.integers(0, 200))
def test_one_unmatched_mark_loses_at_most_one_quote(mark, offset):
    statements = ["We will build it soon", "Nobody can stop us now", "It will cost too much", "I doubt that very much"]
    text = '"{}," Ann Roe said. "{}," she added.\n\n"{}," Bo Holm said. "{}," he added.'.format(*statements)
    assert len(set(statements) - set(extract_quote_texts("en", text[:offset] + mark + text[offset:]))) <= 1


TEXT_FRAGMENTS = [
    *"\"“”»«'‘’-–,.:?()",
    ",,",
    "\n\n",
    " ",
    " ",
    " ",
    "siger ",
    "said ",
    "zegt ",
    "han",
    "she",
    "Bo Holm",
    "S",
]
TEXT_FRAGMENTS += ["minister ", "for ", "jeg ", "ROE: ", "van ", "İ", "42", "det ", "\ufffc", "en ", "_"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=40), st.sampled_from(["da", "en", "nl"]))
def test_quotes_are_ordered_spans_of_one_paragraph(pieces, language):
    text, end = "".join(pieces), 0
    for quote in extract_quotes(language, text):
        assert end <= quote.char_start < quote.char_end
        assert quote.text == text[quote.char_start : quote.char_end] == quote.text.strip()
        assert "\n\n" not in quote.text
        end = quote.char_end


@pytest.mark.parametrize("unit", ["“a ", ", siger Bo Holm i ", "Bo ", "minister for ", '"a b c d," sagde han, ', "a-"])
def test_a_long_line_takes_linear_time(unit):
    def measure_seconds(repeat_count):
        return measure_cpu_seconds(lambda: extract_quotes("da", '- Vi "ved det jo godt" ' + unit * repeat_count))

    assert measure_seconds(4000) < 25 * max(measure_seconds(500), 0.005)


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        ("- Broen er en stemme på fremtiden.", ["Broen er en stemme på fremtiden."]),
        ("- Ingen er i sikkerhed, stod der på et skilt.", ["Ingen er i sikkerhed"]),
        ("- Godmorgen, smiler den 84-årige kvinde. Det går, siger hun.", ["Godmorgen"]),
        ("Det er hittet »Can’t stop the rain tonight« fra i fjor.", []),
    ],
)
def test_danish_speech_is_distinguished_from_titles_and_narration(paragraph, expected):
    assert extract_quote_texts("da", paragraph) == expected
