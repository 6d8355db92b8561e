"""Folketing XML and ParlaMint TEI."""

from datetime import date

import pytest

from quote_lake.core.errors import NoContentError
from quote_lake.schemas.sources import Sitting
from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared, parse_file_documents
from tests.support.parliament_files import FOLKETING_TEMPLATE, render_folketing_speech, render_parlamint_sitting


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://example.org/ft"'])
def test_folketing_turn_excludes_interjections_and_directions(namespace):
    speeches = [
        render_folketing_speech("Ulla Brink", "S", "formand", "Første næstformand (Ulla Brink)", "Ordføreren."),
        render_folketing_speech(
            "Otto Vang", "V", "medlem", "Otto Vang (V)", "Vi bruger 2 mio.", "kr. (Formanden: Tak!). Det er nok."
        ),
        render_folketing_speech("Ulla Brink", "S", "formand", "Formanden", "Ro i salen."),
        render_folketing_speech("Otto Vang", "V", "medlem", "Otto Vang (V)", "Jeg slutter nu. (Munterhed)."),
        render_folketing_speech("Ida Holt", "", "minister", "Broministeren (Ida Holt)", "Tak."),
        render_folketing_speech("Pause Pause", "Pause", "Pause", "", "Mødet er udsat."),
    ]
    [document] = parse_file_documents(
        "minutes", ".xml", FOLKETING_TEMPLATE.format(attributes=namespace, speeches="".join(speeches))
    )
    assert document.published_on == date(2021, 3, 4)
    assert [
        (quote.speaker_name, quote.party, quote.role, quote.is_chair, quote.passage, quote.text)
        for quote in document.quotes
    ] == [
        ("Ulla Brink", "S", "Første næstformand", True, 0, "Ordføreren."),
        ("Otto Vang", "V", "medlem", False, 1, "Vi bruger 2 mio. kr. Det er nok."),
        ("Ulla Brink", "S", "Formanden", True, 2, "Ro i salen."),
        ("Otto Vang", "V", "medlem", False, 1, "Jeg slutter nu."),
        ("Ida Holt", None, "Broministeren", False, 4, "Tak."),
    ]
    assert document.quotes[1].facts[0].agenda_item == "Spørgetid / Om broer"


@pytest.mark.parametrize(
    "segment",
    [
        "Dat klopt, <vocal><desc>Gelach</desc></vocal> voorzitter.",
        """<s><w>Dat</w><w join="right">klopt</w><pc>,</pc><vocal><desc>Gelach</desc></vocal>
        <name><w join="right">voorzitter</w></name><pc>.</pc><linkGrp><link/></linkGrp></s>""",
    ],
)
def test_plain_and_annotated_parlamint_give_the_same_turns(segment):
    [document] = parse_file_documents("minutes", ".xml", render_parlamint_sitting(segment))
    assert (document.published_on, document.language, document.country) == (date(2020, 5, 6), "nl", "NL")
    assert [
        (quote.speaker_ref, quote.is_chair, quote.facts[0].agenda_item, quote.text) for quote in document.quotes
    ] == [
        ("WimBos", True, "Bruggen", "Aan de orde is de brug."),
        ("EvaKok", False, "Bruggen", "Dat klopt, voorzitter."),
    ]


@pytest.mark.parametrize(
    ("houses", "is_upper"), [("#parla.upper", True), ("#parla.lower", False), ("#parla.lower #parla.upper", False)]
)
def test_is_upper_house_requires_upper_as_the_only_house(houses, is_upper):
    header = f'<teiHeader><titleStmt><meeting ana="{houses} #parla.sitting"/></titleStmt>'
    [document] = parse_file_documents("minutes", ".xml", render_parlamint_sitting("Ja.").replace("<teiHeader>", header))
    assert [fact.is_upper_house for fact in document.facts if isinstance(fact, Sitting)] == [is_upper]


def test_parlamint_person_list_error_names_reference_directory():
    with pytest.raises(NoContentError, match="inbox/reference"):
        parse_file_documents("minutes", ".xml", "<listPerson/>")


@needs_shared
@pytest.mark.parametrize(
    ("glob_pattern", "expected_turn_count"),
    [
        ("da/*.xml", 2609 - 12),  # 12 are MødeSlut or Pause.
        ("ja/dbsearch-template-view/*", 198),
        ("ja/dbsearch-doc-one-frame/*", 122),
    ],
)
def test_turn_count_of_real_sittings_matches_their_markup(glob_pattern, expected_turn_count):
    paths = (SHARED_DATA_DIRECTORY / "inbox" / "minutes").glob(glob_pattern)
    assert (
        sum(
            len(document.quotes)
            for path in paths
            for document in parse_file_documents("minutes", path.suffix, path.read_bytes())
        )
        == expected_turn_count
    )
