"""Danish, Dutch and English transcripts, where a turn starts with `Name (Party):`."""

from datetime import date

import pytest

from tests.support.lakes import build_lake, parse_file_documents, query_lake
from tests.support.pdfs import build_pdf, draw_letter
from tests.support.timing import measure_cpu_seconds

SPEECH = "Skolen skal lukke."
SURROUNDING_TURNS = {
    "da": (
        "Anne Krog (A): Skolen skal bevares.",
        "Lars Bille (C): Det er en nødvendig beslutning for kommunen.\nAnne Krog (A): Det er jeg ikke enig i.",
    ),
    "nl": (
        "De heer Bakker (VVD): Wij zijn tegen de sluiting van het zwembad.",
        "Mevrouw Smit (CDA): Dat is een noodzakelijk besluit.\nDe heer Bakker (VVD): Daar ben ik het niet mee eens.",
    ),
    "en": (
        "Jane Roe (Lab): The school should stay open for the children.",
        "Tom Fenn (Con): That is more than the town can afford.\nJane Roe (Lab): I do not agree with that.",
    ),
}


def build_transcript(language="da", middle="", head=""):
    first, last = SURROUNDING_TURNS[language]
    return f"{head}\n\n{first}\n{middle}\n{last}\n"


def parse_sitting(*args, **kwargs):
    return parse_file_documents("minutes", ".txt", build_transcript(*args, **kwargs))[0]


def parse_inserted_turns(language, middle):
    """Return the turns that `middle` adds, and assert that none of its text is attributed to the previous speaker."""
    first, *inserted_quotes, _, _ = parse_sitting(language, middle).quotes
    assert first.text == SURROUNDING_TURNS[language][0].partition(": ")[2]
    return [(quote.speaker_name, quote.party, quote.role, quote.text) for quote in inserted_quotes]


@pytest.mark.parametrize(
    ("language", "label", "name", "party", "office"),
    [
        ("da", "Ib\u00a0Juhl\u00a0(V):", "Ib Juhl", "V", None),
        ("da", "\u200bIb  Juhl (V) :", "Ib Juhl", "V", None),
        ("da", "**Ib Juhl (V):**", "Ib Juhl", "V", None),
        ("da", "[17:05] Ib Juhl [V]:", "Ib Juhl", "V", None),
        ("da", "Ib Juhl (V) (17:05):", "Ib Juhl", "V", None),
        ("da", "Ib Juhl, Venstre:", "Ib Juhl", "Venstre", None),
        ("da", "Juhl (V):", "Juhl", "V", None),
        ("da", "Ib Chr. Juhl (Ny Kurs):", "Ib Chr. Juhl", "Ny Kurs", None),
        ("da", "Ib Juhl (V), rådmand:", "Ib Juhl", "V", "rådmand"),
        ("da", "Ib Juhl (rådmand):", "Ib Juhl", None, "rådmand"),
        ("da", "1. viceborgmester Ib Juhl (V):", "Ib Juhl", "V", "1. viceborgmester"),
        ("da", "Rådmand for børn og unge Ib Juhl (V):", "Ib Juhl", "V", "Rådmand for børn og unge"),
        ("da", "Rådmand for Børn og Unge Ib Juhl (V):", "Ib Juhl", "V", "Rådmand for Børn og Unge"),
        ("da", "Borgmester Ib Juhl (V):", "Ib Juhl", "V", "Borgmester"),
        ("da", "Borgmesteren (V):", None, "V", "Borgmesteren"),
        ("da", "Borgmesteren (Dansk Folkeparti):", None, "Dansk Folkeparti", "Borgmesteren"),
        ("da", "Borgmesteren (Ib Juhl, V):", "Ib Juhl", "V", "Borgmesteren"),
        ("da", "Børne- og socialministeren (Ib Juhl):", "Ib Juhl", None, "Børne- og socialministeren"),
        ("da", "Ministeren for små øer (Ib Juhl):", "Ib Juhl", None, "Ministeren for små øer"),
        ("da", "Første næstformand (Ib Juhl):", "Ib Juhl", None, "Første næstformand"),
        ("da", "Ib Juhl (V) (kort bemærkning):", "Ib Juhl", "V", None),
        ("da", "Ib Juhl (Kort bemærkning):", "Ib Juhl", None, None),
        ("nl", "De heer Van der Wal (50PLUS) (interruptie):", "Van der Wal", "50PLUS", None),
        ("nl", "Mevrouw E.J. Özkan-de Wit (Lokaal Belang):", "E.J. Özkan-de Wit", "Lokaal Belang", None),
        ("nl", "Wethouder van Dam (PvdA):", "van Dam", "PvdA", "Wethouder"),
        ("nl", "Wethouder Financiën Jan Bos:", "Jan Bos", None, "Wethouder Financiën"),
        ("nl", "De minister van Sociale Zaken:", None, None, "De minister van Sociale Zaken"),
        ("nl", "De wethouder (D66):", None, "D66", "De wethouder"),
        ("nl", "De voorzitter (de heer Bos):", "Bos", None, "De voorzitter"),
        ("en", "Ann Vale (Leeds West) (Lab):", "Ann Vale", "Lab", None),
        ("en", "Mayor Ann Vale:", "Ann Vale", None, "Mayor"),
        ("en", "The Secretary of State for Wales (Ann Vale):", "Ann Vale", None, "The Secretary of State for Wales"),
    ],
)
def test_label_is_parsed_into_name_party_and_office(language, label, name, party, office):
    assert parse_inserted_turns(language, f"{label} {SPEECH}") == [(name, party, office, SPEECH)]


@pytest.mark.parametrize(
    "label",
    [
        "Juhl, Ib (V):",
        "Ib Juhl (V) og Bo Holm (C):",
        "Ib Juhl (V) svarede:",
        "Ib Juhl fra ældrerådet:",
        "Repræsentant for ældrerådet Ib Juhl:",
        "Talsmand for det lokale ældreråd Ib Juhl (V):",
        "Juhl:",
        "Taler 2:",
        "Ib Juhl (V:",
        "Ib Juhl (V) -",
        "Ib Juhl (V)\n",
    ],
)
def test_unparsable_label_starts_an_unnamed_turn(label):
    assert parse_inserted_turns("da", f"{label} {SPEECH}") == [(None, None, None, SPEECH)]


@pytest.mark.parametrize(
    ("language", "note"),
    [
        ("da", "Beslutning:\nForslaget blev vedtaget med 16 stemmer mod 15."),
        ("da", "Beslutning\nGodkendt.\nBeslutning: Udsat.\nBeslutning: Udsat."),
        ("da", "Punkt 4. Ny bro\nForvaltningen indstiller, at broen bygges."),
        ("nl", "Besluit: Het voorstel is aangenomen."),
        ("en", "RESOLVED: That the report be noted."),
    ],
)
def test_clerk_notes_are_in_document_text_but_not_in_quotes(language, note):
    assert parse_inserted_turns(language, note) == []
    assert note in parse_sitting(language, note).text


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("da", "Mit spørgsmål er: Hvem betaler?"),
        ("da", "Til Lars Bille: Det passer ikke.\nTil Lars Bille (C): Nej."),
        ("da", "Som Lars Bille (C) sagde: Det haster."),
        ("da", "Borgmesteren sagde i går: Det haster."),
        ("da", "Lars Bille (C) har ret."),
        ("da", "Hr. Lars Bille fortalte det jo klart: Det haster."),
        ("da", "Punkt 1: Hvem betaler?"),
        ("da", "For det første: Det er dyrt.\nPunkt 4 er vigtigt."),
        ("da", "Klokken 10:30 lukker den, se https://skole.example."),
        ("da", "Det mener vi stadig"),
        ("da", "Den skal ikke\nlukke"),
        ("nl", "Kortom: nee.\nKortom: nooit.\nTen eerste: het geld."),
    ],
)
def test_label_like_speech_does_not_start_a_turn(language, line):
    assert parse_sitting(language, line).quotes[0].text.endswith(f".\n{line}")


def test_a_short_turn_needs_no_full_stop():
    assert parse_inserted_turns("da", "Ib Juhl (V): Skolen skal lukke\nNy bro") == [
        ("Ib Juhl", "V", None, "Skolen skal lukke")
    ]


def test_html_label_with_no_break_space_is_parsed():
    page = "".join(f"<p>{line}</p>" for line in build_transcript("da", f"Ib&nbsp;Juhl (V): {SPEECH}").split("\n"))
    quote = parse_file_documents("minutes", ".html", page)[0].quotes[1]
    assert (quote.speaker_name, quote.text) == ("Ib Juhl", SPEECH)


def test_a_label_after_a_full_line_starts_a_turn():
    lines = [
        "Anne Krog (A): Skolen skal bevares, for det passer på",
        "børnene, og det er det eneste, som tæller for os i dag.",
        "Lars Bille (C): Det er en nødvendig beslutning for byen",
        "Anne Krog (A): Det er jeg på ingen måde enig med dig i.",
    ]
    for suffix, content in (
        (".txt", "\n".join(lines)),
        (".pdf", build_pdf(lambda canvas: draw_letter(canvas, lines=lines))),
    ):
        quotes = parse_file_documents("minutes", suffix, content)[0].quotes
        assert [quote.speaker_name for quote in quotes] == ["Anne Krog", "Lars Bille", "Anne Krog"]
        assert "på børnene" in " ".join(quotes[0].text.split())


def test_heading_fields_are_not_turns():
    head = "Gemeenteraad Noorddam: Notulen van de raad\nVoorzitter: de heer J. Bos\nGriffier: Kok\nDatum: 25 april 2018"
    document = parse_sitting("nl", head=head)
    assert (len(document.quotes), document.published_on) == (3, date(2018, 4, 25))


@pytest.mark.parametrize(
    ("head", "expected_date"),
    [
        ("Udskrevet 2. november 2024\nMøde den 25. april 2018", date(2018, 4, 25)),
        ("Møde 25-04-2018\nGodkendelse af referat fra mødet den 21. marts 2018", date(2018, 4, 25)),
        ("Referat fra 21. marts 2018\nByrådsmøde den 25. april 2018\nNæste møde: 23. maj 2018", date(2018, 4, 25)),
        ("Referat fra 25.04.2018", date(2018, 4, 25)),
        ("Udskrevet\n2. november 2024", None),
        ("21. marts 2018\n25. april 2018", None),
        ("Møde 03/04/2018\nBudget af 21. marts 2018", None),
    ],
)
def test_meeting_date_is_selected_among_heading_dates(head, expected_date):
    assert parse_sitting(head=head).published_on == expected_date


@pytest.mark.parametrize(
    ("language", "head", "assembly", "is_local"),
    [
        ("da", "Referat Nordkøbing Byråd", "Nordkøbing Byråd", True),
        ("da", "MØDE I HØJE NORDBY KOMMUNALBESTYRELSE", "HØJE NORDBY KOMMUNALBESTYRELSE", True),
        ("da", "Byrådet i Nordkøbing\nHøringssvar til Folketinget", "Byrådet i Nordkøbing", True),
        ("da", "Folketinget\nForslag om Nordkøbing Kommune", "Folketinget", False),
        ("da", "Referat", None, False),
        ("da", "Borgermøde\nHøringssvar til Folketinget", None, False),
        ("nl", "Gemeenteraad Noorddam aan Zee Woensdag 25 april 2018", "Gemeenteraad Noorddam aan Zee", True),
        ("nl", "Notulen van de raad van de gemeente Den Dam", "raad van de gemeente Den Dam", True),
        ("nl", "Tweede Kamer der Staten-Generaal", "Tweede Kamer", False),
        ("en", "Minutes of Northam City Council", "Northam City Council", True),
    ],
)
def test_assembly_and_scope_are_parsed_from_heading(language, head, assembly, is_local):
    document = parse_sitting(language, head=head)
    assert (document.facts[0].assembly, document.quotes[0].speaker_scope) == (assembly, assembly if is_local else None)


def test_council_speakers_are_scoped_and_excluded_from_seat_comparison(tmp_path):
    files = {
        "minutes/a.txt": build_transcript("nl", head="Gemeenteraad Noorddam\n25 april 2018"),
        "minutes/b.txt": build_transcript("nl", head="Gemeenteraad Zuidveen\n26 april 2018"),
        "minutes/c.txt": build_transcript(head="Nordkøbing Byråd\n25. april 2018").replace(" (A)", ""),
        "minutes/d.txt": build_transcript(head="Folketinget\n25. april 2017").replace("Anne Krog", "Eva Lund"),
        "reference/roster.csv": "name,party,assembly\nAnne Krog,S,Nordkøbing Byråd\n",
    }
    lake = build_lake(tmp_path, files)
    assert query_lake(lake, "select count(*) from speakers where name = 'Bakker'") == [(2,)]
    assert query_lake(lake, "select distinct party_source from quotes where speaker_name = 'Anne Krog'") == [
        ("roster",)
    ]
    comparison_sql = "select distinct country, year from party_representativity where seat_share is not null"
    assert query_lake(lake, comparison_sql) == [("DK", 2017)]


def test_speakers_of_unnamed_council_are_scoped_by_directory_and_match_roster(tmp_path):
    files = {f"minutes/{town}/a.txt": build_transcript("nl", head=f"Notulen {town}") for town in ("noord", "zuid")}
    files["minutes/by/a.txt"] = build_transcript(head="Referat").replace(" (A)", "")
    lake = build_lake(tmp_path, files | {"reference/roster.csv": "name,party\nAnne Krog,S\n"})
    assert query_lake(lake, "select count(*) from speakers where name = 'Bakker'") == [(2,)]
    assert query_lake(lake, "select distinct party_source from quotes where speaker_name = 'Anne Krog'") == [
        ("roster",)
    ]


@pytest.mark.parametrize("fragment", ["(", "Ib ", "a-", " ", "(V) ", "1:", "A.", "Ny bro\n", "1.1.2018 "])
def test_parse_time_is_linear_in_line_length(fragment):
    def measure_parse_seconds(length):
        line = fragment * (length // len(fragment))
        return measure_cpu_seconds(
            lambda: parse_sitting(middle=f"{SPEECH * 40}\n{line}: {line}\nIb Juhl {line}", head=line.replace(":", "."))
        )

    assert measure_parse_seconds(32_000) < 20 * measure_parse_seconds(4_000) + 0.1


@pytest.mark.parametrize(
    ("language", "paragraph"),
    [
        ("nl", "Twee: de brug is te duur."),
        ("nl", "Ten derde: De brug is te duur."),
        ("nl", "Voorzitter. Nog even kort: De brug is te duur."),
        ("da", "Økonomien: broen er for dyr."),
        ("en", "Two: The bridge is too dear."),
        ("nl", "De minister zegt dat de brug open kan. Dat klopt niet."),
        ("en", "Jane Roe asked about the bridge. It stays."),
    ],
)
def test_paragraph_that_resembles_a_label_or_summary_continues_the_turn(language, paragraph):
    first, _, _ = parse_sitting(language, paragraph).quotes
    assert first.text.endswith(f"\n{paragraph}")


@pytest.mark.parametrize(
    ("language", "summary"),
    [
        ("nl", "Mevrouw Kool (SP) betwijfelt of de brug open kan.\nZij wacht het rapport af."),
        ("nl", "Wethouder Vos antwoordt dat de brug open kan."),
        ("nl", "De voorzitter schorst de vergadering."),
        ("da", "Ib Juhl spurgte, om broen kan åbne."),
        ("da", "Borgmesteren oplyste, at broen kan åbne."),
        ("en", "Councillor Ash asked whether the bridge could open."),
    ],
)
def test_clerk_summary_is_in_the_document_and_in_no_quote(language, summary):
    assert parse_inserted_turns(language, summary) == []
    assert summary in parse_sitting(language, summary).text


def test_peer_name_includes_the_rank():
    middle = (
        "The Lord Bishop of Alnby: It is.\nThe Earl of Alnby (CB): It is not.\nBaroness Ash of Alnby (LD): It may be."
    )
    assert [turn[:2] for turn in parse_inserted_turns("en", middle)] == [
        ("Lord Bishop of Alnby", None),
        ("Earl of Alnby", "CB"),
        ("Baroness Ash of Alnby", "LD"),
    ]
