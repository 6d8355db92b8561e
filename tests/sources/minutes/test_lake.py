"""Minutes in a built lake, and their export as a masked-stance data set."""

import csv
from datetime import date

import pytest
from click.testing import CliRunner

from quote_lake.cli.main import main
from tests.support.lakes import build_lake, parse_file_documents, query_lake
from tests.support.minutes_layouts import ASSEMBLY, CHAIR, TITLE, render_discussnet, render_voices
from tests.support.parliament_files import FOLKETING_TEMPLATE, render_folketing_speech

OTHER_ASSEMBLY = "白樺台町議会"
REASONS = "費用と効果を委員会で長く議論しました。住民の暮らしを第一に考え、将来の負担も見据えました。"
SINGLE_TURN_TEMPLATE = f'<A NAME="HUID7"></A>○{CHAIR}　{{}}'


def build_debate_turns(subject):
    return [
        (CHAIR, f"議案第５号「{subject}条例」を議題とします。討論を行います。"),
        ("髙森夏代君", f"議案第５号に断固反対の討論を行います。{subject}には賛成できません。{REASONS}さらに……"),
        (CHAIR, "簡潔に願います。"),
        ("髙森夏代君", f"{subject}の話を終わります。"),
        ("鷺沢一葉君", f"=議案第５号に賛成の立場で討論をします。{subject}の{REASONS}"),
        (CHAIR, "採決します。"),
    ]


def render_folketing_sitting(status, text, last_modified):
    speech = render_folketing_speech("Otto Vang", "V", "medlem", "", text, last_modified=last_modified)
    return FOLKETING_TEMPLATE.format(attributes=f' edixistatus="{status}"', speeches=speech)


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    files = {
        "2024.html": render_voices(build_debate_turns("橋梁"))[1],
        "2024-again.json": render_discussnet(build_debate_turns("橋梁"))[1],
        "2023.html": render_voices(build_debate_turns("公園"), day="令和５年６月２２日")[1],
        "other.html": render_voices(build_debate_turns("水道"), assembly=OTHER_ASSEMBLY)[1],
        "frames/page.html": '<div class="page-text__voice">◯議長（雪村陽介君）　開会します。</div>',
        "frames/command.html": f"<title>北浜市議会会議録</title><h2>{TITLE}　本文</h2>",
        "frames/list.html": f"<title>検索結果</title><p>{TITLE}　本文 2024-06-20<p>令和６年第１回定例会 2024-03-01",
        "mixed/turn.html": SINGLE_TURN_TEMPLATE.format("散会します。"),
        "mixed/header-1.html": render_voices([])[1],
        "mixed/header-2.html": render_voices([], day="令和６年６月２２日")[1],
        "ft/a-final.xml": render_folketing_sitting("", "Vi er enige.", "2021-03-05T09:00:00"),
        "ft/b-provisional.xml": render_folketing_sitting("Foreløbig", "Vi er uenige.", "2021-03-09T09:00:00"),
    }
    return build_lake(tmp_path_factory.mktemp("minutes"), {f"minutes/{name}": text for name, text in files.items()})


def query_sitting(lake, path):
    sql = "select s.assembly, s.meeting, s.held_on from sittings s join documents using (document_id)"
    return query_lake(lake, f"{sql} join files using (file_id) where path = ?", f"minutes/{path}")


def test_frame_inherits_title_and_date_from_sibling_files(lake):
    assert query_sitting(lake, "frames/page.html") == [("北浜市議会", "令和6年第2回定例会(第4号)", date(2024, 6, 20))]
    assert query_lake(lake, "select said_on from quotes where speaker_name = '雪村陽介'") == [(date(2024, 6, 20),)]
    assert query_lake(lake, "select status from files where path = 'minutes/frames/command.html'") == [("skipped",)]


def test_conflicting_sibling_files_provide_no_date(lake):
    assert query_sitting(lake, "mixed/turn.html") == [(ASSEMBLY, None, None)]


def test_every_minutes_document_has_a_sitting_row(lake):
    assert query_lake(
        lake, "select count(*), count(s.document_id) from documents left join sittings s using (document_id)"
    ) == [(7, 7)]


def test_the_final_release_supersedes_the_provisional_one(lake):
    assert query_lake(lake, "select text from quotes where language = 'da'") == [("Vi er enige.",)]


def test_same_name_in_two_councils_is_two_speakers(lake):
    assert query_lake(lake, "select count(distinct speaker_id) from quotes where speaker_name = '髙森夏代'") == [(2,)]


def test_bill_number_is_scoped_by_year_and_council(lake):
    assert query_lake(lake, "select assembly, year, target, title from bills order by all") == [
        (OTHER_ASSEMBLY, 2024, "議案第5号", "水道条例"),
        (ASSEMBLY, 2023, "議案第5号", "公園条例"),
        (ASSEMBLY, 2024, "議案第5号", "橋梁条例"),
    ]


def export_masked_stance(lake, output_directory, *options):
    result = CliRunner().invoke(
        main, ["export", "masked-stance", "--home", str(lake.home), "--out", str(output_directory), *options]
    )
    assert result.exit_code == 0, result.output
    files = (output_directory / f"{name}.csv" for name in ("train", "test", "gold"))
    return [list(csv.DictReader(file.read_text(encoding="utf-8").splitlines(keepends=True))) for file in files]


def test_export_contains_each_speech_once_complete_and_masked(lake, tmp_path):
    train, test, gold = export_masked_stance(lake, tmp_path)
    assert ",".join(train[0]) == "id,prefecture,assembly,meeting,date,speaker,utterance,target,stance"
    assert sorted(row["stance"] for row in train + gold) == ["反対"] * 3 + ["賛成"] * 3
    assert test == [row | {"stance": ""} for row in gold] != []
    assert {(row["assembly"], row["date"]) for row in train}.isdisjoint((row["assembly"], row["date"]) for row in test)
    opening = "議案第５号に[STANCE]の討論を行います。公園には[STANCE]します。"
    assert f"{opening}{REASONS}さらに……\n公園の話を終わります。" in [row["utterance"] for row in train + gold]
    assert not any(row["utterance"].startswith("=") for row in train + gold)
    assert len(parse_file_documents("labels", ".csv", (tmp_path / "train.csv").read_bytes())) == len(train)


def test_published_rules_drop_unlabelled_speeches(lake, tmp_path):
    train, _, gold = export_masked_stance(lake, tmp_path, "--rules", "published", "--unmasked", "--split", "assembly")
    assert [row["stance"] for row in train + gold] == ["賛成"] * 3
    assert all("賛成の立場" in row["utterance"] for row in train + gold)
    assert ({row["assembly"] for row in train}, {row["assembly"] for row in gold}) == ({ASSEMBLY}, {OTHER_ASSEMBLY})
