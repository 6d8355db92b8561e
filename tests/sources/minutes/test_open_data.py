"""Handelingen, VLOS and TheyWorkForYou XML, the Diet's JSON, ft.dk's pages and tables of speeches."""

import io
import json
from datetime import date

import polars as pl
import pytest

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.schemas.sources import FramePageRow
from quote_lake.sources.registry import parse_file
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents


def get_turns(document):
    assert all(document.text[quote.char_start : quote.char_end] == quote.text for quote in document.quotes)
    return [(quote.speaker_name, quote.party, quote.is_chair, quote.text) for quote in document.quotes]


HANDELINGEN_CHAIR = (
    "<spreker><voorvoegsels>De</voorvoegsels> <naam><achternaam>voorzitter</achternaam></naam>:</spreker>"
)
HANDELINGEN_XML = f"""\ufeff<?xml version="1.0" encoding="utf-8"?>
<officiele-publicatie><metadata><meta name="OVERHEIDop.externMetadataRecord" content="/h-ek-20202021-3-4/metadata.xml"/>
</metadata><handelingen><agendapunt><item-titel>Sluizen</item-titel>
<spreekbeurt><spreker><voorvoegsels>Mevrouw</voorvoegsels> <naam><achternaam>Daniëls</achternaam></naam>
(<politiek>SP</politiek>):</spreker><tekst><al>Ik heb <nadruk>één motie
  </nadruk>
  .</al><motie><kop><titel>Motie</titel></kop><al>verzoekt om een sluis.</al>
<motie-info>{HANDELINGEN_CHAIR}<al>Zij is ondersteund.</al><al>Zij krijgt nr. 2 (100).</al></motie-info></motie></tekst>
</spreekbeurt><tekst><al>Nu de minister.</al></tekst>
<spreekbeurt><spreker><voorvoegsels>Minister</voorvoegsels> <naam><achternaam>Ros</achternaam></naam>:</spreker>
<tekst><al>Die ontraad ik.</al></tekst></spreekbeurt><tekst><al>De motie wordt aangehouden.</al></tekst>
</agendapunt></handelingen></officiele-publicatie>"""


@pytest.mark.parametrize("content", [HANDELINGEN_XML, HANDELINGEN_XML.encode().decode("latin-1")])
def test_handelingen_motion_note_belongs_to_the_chair(content):
    [document] = parse_file_documents("minutes", ".xml", content)
    assert get_turns(document) == [
        ("Daniëls", "SP", False, "Ik heb één motie.\nverzoekt om een sluis."),
        (None, None, True, "Zij is ondersteund.\nNu de minister."),
        ("Ros", None, False, "Die ontraad ik."),
    ]
    assert (document.facts[0].assembly, document.facts[0].is_upper_house) == ("Eerste Kamer", True)
    assert (document.quotes[2].role, document.quotes[2].facts[0].agenda_item) == ("Minister", "Sluizen")


def test_handelingen_metadata_dates_the_item_with_its_identifier():
    content = b"""<metadata_gegevens><metadata name="DC.identifier" content="h-ek-20202021-3-4"/>
    <metadata name="OVERHEIDop.datumVergadering" content="2020-10-06"/></metadata_gegevens>"""
    [document] = parse_file_documents("minutes", ".xml", HANDELINGEN_XML)
    assert parse_file(File("minutes", ".xml", content)).facts == [
        FramePageRow("Eerste Kamer", document.title, date(2020, 10, 6), is_listed=True)
    ]


def render_vlos_text(*paragraphs):
    return f"<alinea>{''.join(f'<alineaitem>{paragraph}</alineaitem>' for paragraph in paragraphs)}</alinea>"


def render_vlos_report(status="Gecorrigeerd", timestamp="2024-05-01T10:00:00.5+02:00"):
    return f"""<vlosCoreDocument xmlns="http://example.org/vlos" status="{status}" Timestamp="{timestamp}">
<vergadering objectid="m1" kamer="Tweede Kamer"><titel>9e vergadering</titel><datum>2024-04-09T00:00:00</datum>
<activiteit><onderwerp>Sluizen</onderwerp><tekst>{render_vlos_text("Aan de orde is het debat.")}</tekst>
<woordvoerder><spreker><fractie>SP</fractie><verslagnaam>Van Loon</verslagnaam><voornaam>Eva</voornaam></spreker>
<tekst>{render_vlos_text("Mevrouw <nadruk>Van Loon</nadruk> (SP):", "De sluis <nadruk>moet</nadruk> open.")}</tekst>
<interrumpant><spreker><fractie>CDA</fractie><verslagnaam>Bas Ros</verslagnaam><voornaam>Bas</voornaam></spreker>
<tekst>{render_vlos_text("De heer <nadruk>Bas Ros</nadruk> (CDA):", "Wanneer?")}</tekst></interrumpant>
<draadboekfragment><tekst><alineagroep type="Motietekst">{render_vlos_text("verzoekt om een sluis.")}</alineagroep>
<alineagroep type="Motieinfo">{render_vlos_text("De <nadruk>voorzitter</nadruk>:", "Zij is ondersteund.")}</alineagroep>
</tekst></draadboekfragment><draadboekfragment><tekst>{render_vlos_text("Schorsing.")}</tekst></draadboekfragment>
</woordvoerder></activiteit></vergadering></vlosCoreDocument>"""


def test_vlos_interruption_and_procedure_are_not_the_enclosing_speakers_words():
    [document] = parse_file_documents("minutes", ".xml", render_vlos_report())
    assert get_turns(document) == [
        ("Eva van Loon", "SP", False, "De sluis moet open."),
        ("Bas Ros", "CDA", False, "Wanneer?"),
        ("Eva van Loon", "SP", False, "verzoekt om een sluis."),
        (None, None, True, "Zij is ondersteund."),
    ]
    assert (document.published_on, document.country) == (date(2024, 4, 9), "NL")


def test_vlos_revision_orders_by_status_and_then_by_time():
    releases = [("Ongecorrigeerd", "2024-04-09T20:00:00"), ("Ongecorrigeerd", "2024-06-01T20:00:00"), ("Gecorrigeerd",)]
    first, second, final = (parse_file_documents("minutes", ".xml", render_vlos_report(*args))[0] for args in releases)
    assert first.key == second.key == final.key == "VLOS m1"
    assert first.revision < second.revision < final.revision
    assert (second.facts[0].is_provisional, final.facts[0].is_provisional) == (True, False)


def render_hansard(version):
    prefix = f'id="uk.org.publicwhip/debate/2015-06-02{version}.1.1"'
    return f"""<!DOCTYPE publicwhip [<!ENTITY pound "&#163;">]><publicwhip><major-heading>Locks</major-heading>
<speech {prefix} speakername="Ann Reed"><p>It costs &pound;5 &amp; more. <i>[</i><i> Laughter.]</i> It does.</p>
<p class="italic">Question put.</p></speech><speech {prefix} speakername="Several hon. Members"><p>rose</p></speech>
<speech {prefix} speakername="Mr Speaker"><p>Order.</p></speech>
<speech {prefix} nospeaker="true"><p>The House divided.</p></speech></publicwhip>"""


def test_hansard_resolves_entities_and_excludes_procedure():
    first, second = (parse_file_documents("minutes", ".xml", render_hansard(version))[0] for version in "ab")
    assert get_turns(first) == [("Ann Reed", None, False, "It costs £5 & more. It does."), (None, None, True, "Order.")]
    assert (first.published_on, first.key) == (date(2015, 6, 2), second.key)
    assert first.revision < second.revision


DIET_MEETING = {"session": 210, "nameOfHouse": "参議院", "nameOfMeeting": "総務委員会", "date": "2022-11-01"}
DIET_SPEECHES = [
    {"speechOrder": 0, "speaker": "会議録情報", "speech": "令和四年十一月一日"},
    {"speechOrder": 1, "speaker": "岩瀬保", "speech": "○委員長（岩瀬保君）　再開します。\r\n　　午後一時散会"},
    {
        "speechOrder": 2,
        "speaker": "森川葵",
        "speakerGroup": "青空党",
        "speech": "○森川葵君　橋について伺います。（拍手）",
    },
]


def test_diet_meeting_has_a_key_and_search_results_have_none():
    [meeting], [excerpt] = (
        parse_file_documents("minutes", ".json", json.dumps(response))
        for response in (
            {"meetingRecord": [DIET_MEETING | {"speechRecord": DIET_SPEECHES}]},
            {"speechRecord": [DIET_MEETING | DIET_SPEECHES[2]]},
        )
    )
    question = ("森川葵", "青空党", False, "橋について伺います。")
    assert get_turns(meeting) == [("岩瀬保", None, True, "再開します。"), question]
    assert get_turns(excerpt) == [question]
    assert (meeting.published_on, bool(meeting.key), excerpt.key) == (date(2022, 11, 1), True, None)


def test_diet_meeting_list_is_skipped():
    response = {"meetingRecord": [DIET_MEETING | {"speechRecord": [{"speechOrder": 1, "speaker": "岩瀬保"}]}]}
    with pytest.raises(NoContentError, match="meeting_list"):
        parse_file_documents("minutes", ".json", json.dumps(response))


def test_folketing_page_has_stacked_labels_and_a_day_first_date():
    page = """<h1>Folketingets forhandlinger 04-05-2016</h1><main>
    <div><span>10:00</span><div>Formanden</div><div>Ulla Brink (S)</div><p>Værsgo.</p></div>
    <div><span>10:01</span><div>Broministeren</div><div>Ida Holt</div><p>Tak</p><p>Broen åbner.</p></div>
    <div><span>10:03</span><div>Kort bemærkning</div><div>Otto Vang (V)</div><p>Hvornår?</p></div>
    <p>Del siden med en ven.</p></main>"""
    [document] = parse_file_documents("minutes", ".html", page)
    assert get_turns(document) == [
        ("Ulla Brink", "S", True, "Værsgo."),
        ("Ida Holt", None, False, "Tak\nBroen åbner."),
        ("Otto Vang", "V", False, "Hvornår?"),
    ]
    assert (document.published_on, document.country) == (date(2016, 5, 4), "DK")


@pytest.mark.parametrize(
    ("suffix", "method"),
    [(".csv", "write_csv"), (".parquet", "write_parquet"), (".xlsx", "write_excel"), (".json", "write_json")],
)
def test_speech_table_has_one_sitting_per_day(suffix, method):
    speeches = ["Het woord is aan mevrouw Van Loon.", "De sluis moet open. (Applaus)", "Dat gaat niet gebeuren."]
    table = pl.DataFrame({
        "date": [date(2018, 3, 1), date(2018, 3, 1), date(2018, 3, 2)],
        "speaker": ["Anna Bos", "Eva van Loon", "Ros, Bas"],
        "party": ["NA", "SP", "CDA"],
        "chair": [True, False, False],
        "text": speeches,
        "parliament": "NL-TweedeKamer",
    })  # fmt: skip
    getattr(table, method)(buffer := io.BytesIO())
    first, second = parse_file_documents("minutes", suffix, buffer.getvalue())
    assert get_turns(first) == [("Anna Bos", None, True, speeches[0]), ("Eva van Loon", "SP", False, speeches[1][:19])]
    assert get_turns(second) == [("Bas Ros", "CDA", False, speeches[2])]
    assert (second.published_on, second.country, second.facts[0].assembly) == (date(2018, 3, 2), "NL", "Tweede Kamer")


def test_speech_table_without_speaker_column_takes_the_label_from_the_text():
    content = (
        "session,party,text\n"
        "20151,V,Otto Vang  (V) Ordfører Tak for det. ( Formanden  (Ulla Brink): Ro!) Vi siger ja.\n"
        "20151,S,Det siger Otto Vang (V) jo hver gang.\n"
    )
    [document] = parse_file_documents("minutes", ".csv", content)
    assert get_turns(document) == [
        ("Otto Vang", "V", False, "Tak for det. Vi siger ja."),
        (None, "S", False, "Det siger Otto Vang (V) jo hver gang."),
    ]
    assert document.country == "DK"


def test_table_without_speakers_fails_with_the_expected_columns():
    with pytest.raises(UnreadableFileError, match="text, and speaker or party"):
        parse_file_documents("minutes", ".csv", "title,text\nBro,Den åbner.\n")


@needs_shared
@pytest.mark.parametrize(
    ("name", "turn_counts"),
    [
        ("diet-meeting_result.json", [36, 57]),
        ("diet-speech_live_1.json", [2]),
        ("h-tk-20172018-70-3.xml", [55]),
        ("hansard-debates2009-10-27a.xml", [2]),
    ],
)
def test_real_file_has_all_its_turns(name, turn_counts):
    path = SHARED_DATA_DIRECTORY / "formats/parliaments" / name
    documents = parse_file_documents("minutes", path.suffix, path.read_bytes())
    assert [len(get_turns(document)) for document in documents] == turn_counts
