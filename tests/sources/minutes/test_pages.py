"""Parsing of Japanese pages into turns."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quote_lake.core.errors import NoContentError, UnreadableFileError
from quote_lake.formats.file import File
from quote_lake.sources.registry import parse_file
from tests.support.lakes import parse_file_documents
from tests.support.minutes_layouts import ASSEMBLY, CHAIR, LAYOUT_RENDERERS, render_kensakusystem, render_voices
from tests.support.timing import measure_cpu_seconds

SPEECH = "私は、議案第５号に反対の立場で討論いたします。橋は急がず、その費用は学校の修繕に回すべきです。"
TURNS = [
    (
        CHAIR,
        "これより本日の会議を開きます。\n日程第１、議案第５号を議題といたします。\nこれより討論に入ります。\n〔髙森夏代君登壇〕",
    ),
    ("９番（髙森夏代君）", f"{SPEECH}（拍手）\n（「そうだ」と呼ぶ者あり）\n{SPEECH[23:] * 3}"),
    (CHAIR, "これより採決いたします。\n〔賛成者起立〕\n起立多数であります。\n────────\n日程第２　会期の延長について"),
]


def parse_sitting(text):
    return parse_file_documents("minutes", ".txt", text)[0]


def parse_speakers_and_texts(text):
    return [(quote.speaker_name, quote.text) for quote in parse_sitting(text).quotes]


@pytest.mark.parametrize("render_layout", LAYOUT_RENDERERS)
def test_every_layout_gives_the_same_sitting(render_layout):
    [document] = parse_file_documents("minutes", *render_layout(TURNS))
    assert (document.facts[0].assembly, document.title) == (ASSEMBLY, "令和6年第2回定例会(第4号)")
    assert document.published_on == date(2024, 6, 21)
    assert [(quote.speaker_name, quote.role, quote.is_chair, quote.text) for quote in document.quotes] == [
        ("峰岸冬彦", "議長", True, TURNS[0][1].removesuffix("\n〔髙森夏代君登壇〕")),
        ("髙森夏代", "9番", False, f"{SPEECH}\n{SPEECH[23:] * 3}"),
        ("峰岸冬彦", "議長", True, "これより採決いたします。\n起立多数であります。"),
    ]
    assert [(label.target, label.label) for label in document.quotes[1].facts[1:]] == [("議案第5号", "against")]
    assert "〔賛成者起立〕" in document.text


@pytest.mark.parametrize("assembly", ["月見野市議会", "大月野町議会"])
@pytest.mark.parametrize("render_layout", LAYOUT_RENDERERS)
def test_assembly_name_can_contain_the_month_character(render_layout, assembly):
    [document] = parse_file_documents("minutes", *render_layout(TURNS, assembly=assembly))
    assert document.facts[0].assembly == assembly


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_detected_encoding_overrides_declared_shift_jis(encoding):
    suffix, page = render_voices(TURNS)
    assert parse_file_documents("minutes", suffix, page.encode(encoding)) == parse_file_documents(
        "minutes", suffix, page
    )


@pytest.mark.parametrize(
    ("label", "name", "office"),
    [
        ("○議長（峰岸冬彦君）", "峰岸冬彦", "議長"),
        ("◯９番（髙森　夏代君）", "髙森夏代", "9番"),
        ("◆１２番議員(髙森夏代)", "髙森夏代", "12番議員"),
        ("○（峰岸冬彦議長）", "峰岸冬彦", "議長"),
        ("◆（髙森夏代君）", "髙森夏代", None),
        ("○峰岸　委員長", "峰岸", "委員長"),
        ("◆髙森なつよ議員", "髙森なつよ", "議員"),
        ("◆髙森　夏代　委員", "髙森夏代", "委員"),
        ("◆髙森夏代君", "髙森夏代", None),
        ("○９番　髙森夏代君", "髙森夏代", "9番"),
        ("◎市長　鷺沢一葉君", "鷺沢一葉", "市長"),
        ("◎鷺沢一葉副市長", "鷺沢一葉", "副市長"),
        ("◎軽部健康福祉部長", "軽部", "健康福祉部長"),
        ("◎鷺沢（総務部長）", "鷺沢", "総務部長"),
        ("◎ふるさと魅力発信監（鷺沢一葉君）", "鷺沢一葉", "ふるさと魅力発信監"),
        ("◆議案審査特別委員長（髙森夏代君）", "髙森夏代", "議案審査特別委員長"),
        ("○請願者（鷺沢一葉）", "鷺沢一葉", "請願者"),
        ("◎総務部長", None, "総務部長"),
        ("○髙森夏代君（風の会）", "髙森夏代", None),
        ("議長（峰岸冬彦君）", "峰岸冬彦", "議長"),
        ("○髙森（夏）委員", "髙森（夏）", "委員"),
        ("○９番〔髙森夏代君〕", "髙森夏代", "9番"),
        ("○議長　　（峰岸冬彦君）", "峰岸冬彦", "議長"),
        ("○町長（鷺沢一葉君）登壇", "鷺沢一葉", "町長"),
        ("○議　　長（峰岸冬彦君）", "峰岸冬彦", "議長"),
        ("○総 務 課 長（鷺沢一葉君）", "鷺沢一葉", "総務課長"),
        ("○町　長", None, "町長"),
        ("　９番（髙森夏代君）", "髙森夏代", "9番"),
        ("Ｏ議長（峰岸冬彦君）", "峰岸冬彦", "議長"),
        ("○市長・鷺沢一葉君", "鷺沢一葉", "市長"),
    ],
)
def test_label_is_parsed_into_name_and_office(label, name, office):
    [quote] = parse_sitting(f"{label}　（仮称）新橋について申し上げます。").quotes
    assert (quote.speaker_name, quote.role, quote.text) == (name, office, "（仮称）新橋について申し上げます。")


@pytest.mark.parametrize(
    "label", ["髙森　夏代議員（風の会）", "９番（風の会　髙森夏代君）", "９番（髙森夏代君・風の会）"]
)
def test_party_is_parsed_from_label(label):
    [quote] = parse_sitting(f"○{label}　伺います。").quotes
    assert (quote.speaker_name, quote.party, quote.text) == ("髙森夏代", "風の会", "伺います。")


def test_text_after_unknown_label_is_not_attributed_to_previous_speaker():
    text = f"○{CHAIR}　髙森夏代さん。\n○髙森夏代　伺います。\n○窓口担当　お答えします。"
    assert parse_speakers_and_texts(text) == [
        ("峰岸冬彦", "髙森夏代さん。"),
        ("髙森夏代", "伺います。"),
        (None, "お答えします。"),
    ]


def test_vendor_turn_without_label_has_unnamed_speaker():
    [document] = parse_file_documents("minutes", *render_voices([(CHAIR, "どうぞ。"), ("", "お答えします。")]))
    assert [(quote.speaker_name, quote.is_chair) for quote in document.quotes] == [("峰岸冬彦", True), (None, False)]


def test_a_turn_can_be_one_word_without_a_full_stop():
    assert parse_speakers_and_texts(f"○髙森夏代君　議長\n○{CHAIR}　どうぞ。") == [
        ("髙森夏代", "議長"),
        ("峰岸冬彦", "どうぞ。"),
    ]


def test_rosters_headings_and_signatures_are_excluded_from_quotes():
    text = f"""○議事日程
〇第１日
○出席議員（２名）
○１番　髙森夏代君
○{CHAIR}　○午前十時開議
　開会します。
　　◎諸般の報告
　───────
　上記の議案を提出する。
　───────
　以上で散会します。
　　午後３時２分　散会
　この会議録は正確であることを証します。
　　議長　峰岸冬彦"""
    assert parse_speakers_and_texts(text) == [("峰岸冬彦", "開会します。\n以上で散会します。")]


def test_committee_chair_presides_in_committee_but_not_in_plenary():
    turn = "○総務委員長（髙森夏代君）　申し上げます。\n"
    plenary = parse_sitting(f"○{CHAIR}　報告を求めます。\n{turn}")
    committee = parse_sitting(f"{turn}○{CHAIR}　御挨拶します。\n{turn}")
    assert [quote.is_chair for quote in plenary.quotes] == [True, False]
    assert [quote.is_chair for quote in committee.quotes] == [True, False, True]


@pytest.mark.parametrize(("speech", "is_chair"), [("私からも伺います。", False), ("委員長を交代しました。", True)])
def test_committee_deputy_is_chair_only_when_presiding(speech, is_chair):
    chair = "○峰岸委員長　どうぞ。\n"
    assert parse_sitting(f"{chair}○髙森副委員長　{speech}\n{chair}").quotes[1].is_chair == is_chair


@pytest.mark.parametrize(
    "direction", ["（「なし」と言う人あり）", "【賛成者挙手】", "≪起立全員≫", "「異議なし」と呼ぶ者あり"]
)
def test_a_stage_direction_can_have_any_brackets_or_none(direction):
    assert parse_speakers_and_texts(f"○{CHAIR}　諮ります。\n{direction}\n決しました。") == [
        ("峰岸冬彦", "諮ります。\n決しました。")
    ]


def test_full_name_comes_from_stage_direction_and_party_from_speech():
    text = f"○{CHAIR}　どうぞ。\n〔髙森夏代議員登壇〕\n○髙森総務委員長　私は、みどり市民党を代表して、伺います。"
    quote = parse_sitting(text).quotes[1]
    assert (quote.speaker_name, quote.party) == ("髙森夏代", "みどり市民党")


@pytest.mark.parametrize(
    ("opening", "party"),
    [
        ("みどり市民党の髙森夏代です。", "みどり市民党"),
        ("おはようございます。公明党の髙森でございます。", "公明党"),
        ("これは公明党の提案です。", None),
    ],
)
def test_party_is_parsed_from_self_introduction(opening, party):
    assert parse_sitting(f"○{CHAIR}　どうぞ。\n○９番（髙森夏代君）　{opening}伺います。").quotes[1].party == party


@pytest.mark.parametrize(
    ("head", "expected_date"),
    [
        ("令和元年　６月２１日（金曜日）", date(2019, 6, 21)),
        ("平成二十四年十二月三日", date(2012, 12, 3)),
        ("令和 5年第1回定例会（第1号 2月17日）", date(2023, 2, 17)),
        ("告示第３号\n定例会を次のとおり招集する。\n令和６年６月３日\n市長\n期日　令和６年６月10日", date(2024, 6, 10)),
        ("招集年月日　令和６年６月10日（月曜日）\n開議　令和６年６月21日", date(2024, 6, 21)),
        ("議案第１号　専決処分（令和６年３月31日）", None),
    ],
)
def test_sitting_date_is_selected_among_heading_dates(head, expected_date):
    assert parse_sitting(f"{head}\n○{CHAIR}　開会します。").published_on == expected_date


def test_latin_script_transcript_is_split_at_colon_labels():
    document = parse_sitting("""Raadsvergadering van 6 mei 2020
De voorzitter:
Ik open de vergadering en geef het woord aan mevrouw Kok.
mevrouw Eva Kok (GL): Wij zeggen het nog eens. (Applaus)
Mijn vraag is deze: waar blijft de brug?
Agendapunt 2
De voorzitter: Dank u wel.""")
    assert (document.language, document.published_on) == ("nl", date(2020, 5, 6))
    assert [(quote.speaker_name, quote.party, quote.is_chair, quote.text) for quote in document.quotes] == [
        (None, None, True, "Ik open de vergadering en geef het woord aan mevrouw Kok."),
        ("Eva Kok", "GL", False, "Wij zeggen het nog eens.\nMijn vraag is deze: waar blijft de brug?"),
        (None, None, True, "Dank u wel."),
    ]


def test_a_navigation_page_is_skipped():
    page = "<title>会議録</title><p>○ご利用方法<br>年から探せます。<p>お問い合わせ先 議会事務局<br>平日に受け付けます。"
    assert parse_file(File("minutes", ".html", page.encode())).status == "skipped"
    with pytest.raises(NoContentError):
        parse_file_documents("minutes", ".json", '{"councils": []}')


@pytest.mark.parametrize(
    ("suffix", "content", "reason"),
    [
        (".html", "<p>これより本日の会議を開きます。日程第１を議題といたします。</p>", "no speaker's turn"),
        (".html", '<li class="voice-block" data-voice-title="◯議長"></li>', "no speaker's turn"),
        (".html", '<div id="plain-minute"></div>', "empty shell"),
        (".json", '{"tenant_minutes": [{"body": "', "cut off"),
        (".json", '{"tenant_minutes": []}', "empty"),
        (".html", '<A NAME="HUID1">［質疑］内訳を尋ねる。［答弁］未定である。検討する。', "no speaker's turn"),
        (".txt", "<html>○議長　開会します。", "suffix"),
        (".xml", "<Dokument><MetaMeeting>", "cut off"),
    ],
)
def test_minutes_without_a_turn_fail_with_the_reason(suffix, content, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        parse_file_documents("minutes", suffix, content)


FRAGMENTS = [
    f"\n○{CHAIR}　",
    "\n◆髙森夏代君　",
    "\n",
    "　",
    "（",
    "）",
    "（拍手）",
    "〔",
    "〕",
    "───────",
    "討論を行います。",
]
FRAGMENTS += [
    "議案第",
    "１",
    "十",
    "号",
    "から",
    "、",
    "に反対の立場で",
    "𠮷",
    "「",
    "」",
    "日程第",
    "を議題とします。",
    "午後１時散会",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40))
def test_quotes_are_ordered_spans_without_applause(fragments):
    document = parse_sitting(f"○{CHAIR}　開会します。\n{''.join(fragments)}")
    assert all(
        quote.text and quote.text == document.text[quote.char_start : quote.char_end] for quote in document.quotes
    )
    assert sorted(document.quotes, key=lambda quote: quote.char_start) == document.quotes
    assert not any("（拍手）" in quote.text for quote in document.quotes)


@pytest.mark.parametrize(
    "fragment", ["（", "〔", "　", "─", "１", "議案第１号、", "反対", "「", "日程第１", "総務", "○", "あ"]
)
def test_parse_time_is_linear_in_line_length(fragment):
    def measure_parse_seconds(length):
        line = fragment * (length // len(fragment))
        turns = [(CHAIR, f"{line}。討論を行います。\n{line}"), ("髙森夏代君", f"{line}に反対します。")]
        return measure_cpu_seconds(
            lambda: parse_file_documents("minutes", ".txt", f"{line}\n○{line}\n{render_kensakusystem(turns)[1]}")
        )

    assert measure_parse_seconds(16_000) < 20 * measure_parse_seconds(2_000) + 0.1
