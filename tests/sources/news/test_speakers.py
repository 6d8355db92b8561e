import pytest

from quote_lake.sources.news.extraction.article import extract_article
from tests.support.articles import extract_quotes, extract_speakers
from training.speakers.corpora import load_invented_examples


@pytest.mark.parametrize(
    ("language", "clause", "expected"),
    [
        ("da", "siger miljøminister Gerda Vinge (S).", ("Gerda Vinge", "miljøminister", "S", "S", None)),
        (
            "da",
            "siger Venstres politiske ordfører, Bo Holm, til Ritzau.",
            ("Bo Holm", "politiske ordfører", "Venstre", None, "Ritzau"),
        ),
        (
            "da",
            "siger Bo Holm, der er lektor i statskundskab ved Ribe Universitet, i en pressemeddelelse.",
            ("Bo Holm", "lektor i statskundskab", "Ribe Universitet", None, "pressemeddelelse"),
        ),
        (
            "da",
            "siger lektor ved Ribe Universitet Luca Moro.",
            ("Luca Moro", "lektor", "Ribe Universitet", None, None),
        ),
        ("da", "lyder det fra en glad og tilfreds Bo Holm.", ("Bo Holm", None, None, None, None)),
        ("da", "siger Bo Holm ifølge Reuters.", ("Bo Holm", None, None, None, "Reuters")),
        ("da", "siger en talsmand.", (None, "talsmand", None, None, None)),
        (
            "nl",
            "zegt VVD-Kamerlid Wessel van der Stoep tegen de NOS.",
            ("Wessel van der Stoep", "Kamerlid", "VVD", None, "NOS"),
        ),
        ("nl", "aldus minister Fenna de Ruijter (Wonen, CDA).", ("Fenna de Ruijter", "minister", "CDA", "CDA", None)),
        ("nl", "zo stelt Bram Mol (45), directeur van Aedes.", ("Bram Mol", "directeur", "Aedes", None, None)),
        ("en", "Sen. Dana Whitlock (R-Ky.) told CNN.", ("Dana Whitlock", "Sen.", "R", "R", "CNN")),
        (
            "en",
            "according to Harbour Union spokeswoman Inez Calloway.",
            ("Inez Calloway", "spokeswoman", "Harbour Union", None, None),
        ),
        ("en", "Ann Roe, who has run the clinic for years, said.", ("Ann Roe", None, None, None, None)),
    ],
)
def test_an_attribution_gives_name_role_employer_party_and_medium(language, clause, expected):
    (quote,) = extract_quotes(language, f'"Aa bb cc dd," {clause}')
    assert (quote.speaker_name, quote.role, quote.employer, quote.party, quote.medium) == expected


def test_attribution_method_is_recorded_and_role_is_propagated():
    extracted = extract_quotes(
        "da",
        "Transportminister Gerda Vinge (S) vil have en bro.",
        "- Vi bygger den nu.",
        "Den koster en milliard.",
        "- Den er billig.",
        "- Og den er smuk, siger Gerda Vinge.",
        "- Den er sikker, siger Vinge.",
        "- Den er lang, siger hun.",
        "- Den er bred, siger ministeren.",
        "- Vi glæder os.",
    )
    assert [quote.attribution for quote in extracted] == [
        "lead_in",
        "next",
        "name",
        "surname",
        "pronoun",
        "title",
        "run",
    ]
    assert {(quote.speaker_name, quote.role, quote.party, quote.gender) for quote in extracted} == {
        ("Gerda Vinge", "Transportminister", "S", "female")
    }
    assert [quote.passage for quote in extracted] == [1, 2, 2, 2, 2, 2, 2]


def test_gender_never_comes_from_a_name_or_an_honorific():
    assert [
        quote.gender for quote in extract_quotes("en", '"It is far too late," said Mrs. Mary Roe, a spokeswoman.')
    ] == [None]


def test_pronoun_skips_a_person_of_another_gender():
    extracted = extract_speakers(
        "en", '"It is too late," Ms. Ann Roe said. Mr. Tom Holm left the room.', '"I am done," she said.'
    )
    assert extracted[-1] == ("Ann Roe", "pronoun")


def test_pronoun_resolves_to_a_new_subject_over_the_previous_speaker():
    extracted = extract_speakers(
        "da", "- Broen er god, siger Bo Holm.", "Lektor Ib Vinge er uenig med Bo Holm.", "- Den er dyr, siger han."
    )
    assert extracted[-1] == ("Ib Vinge", "pronoun")


def test_dutch_ze_with_a_plural_verb_is_plural():
    (quote,) = extract_quotes("nl", "Wethouder Anouk Terpstra sprak met bewoners.", '"Het is zwaar", zeggen ze.')
    assert (quote.speaker_name, quote.gender) == (None, None)


def test_generational_suffix_distinguishes_persons():
    extracted = extract_speakers("en", "Tom Holm spoke first.", '"I disagree with him," Tom Holm Jr. said.')
    assert extracted == [("Tom Holm Jr.", "name")]


def test_links_and_questions_do_not_change_the_lead_in():
    extracted = extract_speakers(
        "da",
        "Broen bliver dyr, mener lektor Bo Holm.",
        "Læs også: Minister Gerda Vinge raser",
        "Hvad gør din chef Ib Dam?",
        "- Vi venter og ser.",
    )
    assert extracted == [("Bo Holm", "lead_in")]


def test_title_case_headline_does_not_extend_a_name():
    extracted = extract_speakers("en", "Ann Roe Says Bridge Will Open", "Ann Roe is sure.", '"It will open," Roe said.')
    assert extracted == [("Ann Roe", "surname")]


def test_a_quote_is_on_the_page_where_it_starts():
    first = '"The bridge will open in the spring," Ann Roe said.\n\n'
    document = extract_article(first + '"And it will be toll free," she said.', page_starts=[(0, 7), (len(first), 8)])
    assert (document.language, document.first_page, document.last_page) == ("en", 7, 8)
    assert [quote.page for quote in document.quotes] == [7, 8]


@pytest.mark.parametrize(
    ("language", "clause", "expected"),
    [
        ("da", "lød den overraskende melding fra Bo Holm.", ("Bo Holm", None)),
        ("da", "står der i en rapport fra Ribe Universitet.", ("Ribe Universitet", None)),
        ("da", "siger en af partnerne hos Fjord Ventures, Bo Holm.", ("Bo Holm", "partner")),
        ("da", "siger forsvareren til den 63-årige, Bo Holm.", ("Bo Holm", "forsvarer")),
        ("da", "siger Bo Holm, der til daglig er gartner.", ("Bo Holm", "gartner")),
        ("da", "siger Bo Holm. Han er formand for Ribe Roklub.", ("Bo Holm", "formand")),
        ("da", "siger FDM\x92s forbrugerøkonom Bo Holm.", ("Bo Holm", "forbrugerøkonom")),
        ("da", "skriver ph.d.-stipendiat Anna Holm.", ("Anna Holm", "ph.d.-stipendiat")),
        ("da", "lyder Annas forsvar af broen.", (None, None)),
        ("da", "læste Zoltan Kertesz op.", ("Zoltan Kertesz", None)),
        ("da", "siger en talsmand for præsident Bo Holm.", (None, "talsmand")),
        ("nl", "laat een woordvoerder van minister Mol weten.", (None, "woordvoerder")),
        ("nl", "zegt Bram 't Hoen, voorzitter van Aedes.", ("Bram 't Hoen", "voorzitter")),
        ("nl", "zegt hoofddocent staatsrecht Bram Mol.", ("Bram Mol", "hoofddocent staatsrecht")),
        ("nl", "constateert de Raad voor Dijken in een advies.", ("Raad voor Dijken", None)),
        ("en", "said a spokesman for President Ann Roe.", (None, "spokesman")),
    ],
)
def test_complex_attribution_gives_the_speaker_and_role(language, clause, expected):
    (quote,) = extract_quotes(language, f'"Aa bb cc dd," {clause}')
    assert (quote.speaker_name, quote.role) == expected


def test_portfolio_is_not_a_party_and_home_town_is_not_an_employer():
    extracted = extract_quotes(
        "nl", '"Het is vol", zegt minister Bram Mol (Asiel).', '"Ja", zegt Anouk Terpstra (43) uit Zwolle.'
    )
    assert [(quote.party, quote.employer) for quote in extracted] == [(None, None), (None, None)]


def test_narrative_pronoun_that_skips_a_person_gives_no_gender():
    extracted = extract_quotes("da", "- Ja, siger Kim Holm.", "- Nej, siger fru Anna Vinge.", "Han nævner broen.")
    assert extracted[0].gender is None


def test_a_pronoun_for_an_unnamed_relative_gives_the_speaker_no_gender():
    (quote,) = extract_quotes("da", "- Det var hårdt, siger Anna Holm.", "Moderen roste hendes bror, når han råbte.")
    assert (quote.speaker_name, quote.gender) == ("Anna Holm", None)


@pytest.mark.parametrize("example", load_invented_examples(), ids=lambda example: example.kind)
def test_shipped_weights_reproduce_the_invented_training_examples(example):
    quote = extract_quotes(example.language, *example.paragraphs)[example.quote_index]
    assert quote.speaker_name == (example.speakers[0] if len(example.speakers) == 1 else None)


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["We asked Dr Ann Roe, GP and founder of a clinic.", '"Stay indoors," says the GP.'], "Ann Roe"),
        (['The U.S. Department of Fisheries notes, "Low rivers harm the salmon."'], "U.S. Department of Fisheries"),
        (
            [
                "The Leader of Fjord Council, Councillor Samuel Okoro MBE, has issued a statement:",
                '"We will clean it."',
            ],
            "Samuel Okoro",
        ),
        (['"We will clean every stone," Ishani Okoro MP said.'], "Ishani Okoro"),
        (['"She knows every dyke here." -Commissioner Alan Pettifer'], "Alan Pettifer"),
        (['Cllr Joanna Pickering, Chair of the County Association said: "It has hurt us all."'], "Joanna Pickering"),
        (
            ["Brave Ishani Ellery saved a driver.", "Ishani Ellery, 37, was near.", 'Ellery said: "I did not think."'],
            "Ishani Ellery",
        ),
        (
            [
                "Ishani Corwell and the coast",
                "Ishani Corwell was born in 1970.",
                "Her father was Robert Corwell.",
                '"It made me," Corwell said.',
            ],
            "Ishani Corwell",
        ),
        (['"It is too late," said Fjord Maps lead Tessa Holbrook.'], "Tessa Holbrook"),
        (['"It is too late," Sen. Ann Roe (D-N.Y.) said on Monday.'], "Ann Roe"),
        (["Sen. Ann Roe met Gov. Tom Holm.", '"It is too late," the senator said.'], "Ann Roe"),
        (["Kenneth Roe is back.", '"It is late," Ken Roe said.', '"It is over," Roe said.'], "Kenneth Roe"),
        (['"It is too late," said a Nevada Democrat.'], None),
        (
            [
                "The teachers in West Harbury met.",
                'Throughout West Harbury, a new group has marched, and has said, "We will not give in."',
            ],
            None,
        ),
    ],
)
def test_speaker_name_excludes_titles_honours_places_and_adjectives(paragraphs, expected):
    assert extract_speakers("en", *paragraphs)[-1][0] == expected


def test_an_abstention_lists_its_candidates_and_has_no_probability():
    (quote,) = extract_quotes("da", "Gerda Dam og Bo Holm ejer butikken sammen.", "- Vi lukker, siger han.")
    assert (quote.speaker_name, quote.speaker_probability) == (None, None)
    assert sorted(quote.speaker_candidates) == ["Bo Holm", "Gerda Dam"]


def test_a_line_after_a_guillemet_bullet_is_not_a_quote():
    extracted = extract_speakers("en", "» Roads stay closed until Friday", '"I could not open my shop," said Ann Roe.')
    assert extracted == [("Ann Roe", "name")]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("da", "Hos Dansk Folkeparti er ordfører Bo Holm glad.", "Dansk Folkeparti"),
        ("nl", "Bij de VVD baalt woordvoerder Bo Holm.", "VVD"),
        ("da", "I Ribe er ordfører Bo Holm glad.", None),
    ],
)
def test_an_organisation_that_opens_the_sentence_is_the_employer(language, sentence, expected):
    (quote,) = extract_quotes(language, sentence, 'Holm: "Aa bb cc dd."')
    assert (quote.speaker_name, quote.employer) == ("Bo Holm", expected)
