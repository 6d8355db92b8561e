"""Rule-based stance extraction from debate speeches."""

import pytest

from quote_lake.sources.minutes.extraction.bills import find_bill_mentions, normalize_japanese_text
from tests.support.lakes import parse_file_documents
from tests.support.minutes_layouts import CHAIR, render_kensakusystem

MEMBER = "９番（髙森夏代君）"
REASONS = "費用と効果を委員会で長く議論しました。住民の暮らしを第一に考え、将来の負担も見据えました。"
AGENDA = (
    "日程第１、議案第５号「霧島野市橋梁条例」、日程第２、議案第６号「令和６年度霧島野市一般会計補正予算」及び"
    "日程第３、請願第２号「新橋の建設に反対する請願」を一括議題といたします。"
)
REPORT = "議案第５号及び議案第６号は可決すべきものと決しました。請願第２号は不採択とすべきものと決しました。"


def parse_quotes(*turns):
    return parse_file_documents("minutes", *render_kensakusystem(turns))[0].quotes


def get_stances(quote):
    return {label.target: label.label for label in quote.facts[1:]}


def infer_debate_stances(speech, call="これより討論に入ります。", agenda=AGENDA):
    turns = [(CHAIR, agenda), ("総務委員長（鷺沢一葉君）", REPORT), (CHAIR, call), (MEMBER, speech + REASONS)]
    return get_stances(parse_quotes(*turns, (CHAIR, "これより採決いたします。"))[3])


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("第五十一号議案", ["議案第51号"]),
        ("第百二号議案", ["議案第102号"]),
        ("議員提出第２号議案", ["議員提出議案第2号"]),
        ("令和６年請願16号", ["請願第16号"]),
        ("請願第15－２号", ["請願第15-2号"]),
        ("陳情第３号、４号および第７号", ["陳情第3号", "陳情第4号", "陳情第7号"]),
        ("第１号、第２号議案", ["議案第1号", "議案第2号"]),
        ("議案第１号から第３号まで", ["議案第1号", "議案第2号", "議案第3号"]),
        ("議案第１号橋梁条例から日程第３議案第３号予算まで", ["議案第1号", "議案第2号", "議案第3号"]),
        ("議案第９号補正予算（第３号）は国道１号の", ["議案第9号"]),
        ("市第54号議案と認定第１号", ["議案第54号", "認定第1号"]),
    ],
)
def test_bill_mentions_are_normalized(text, targets):
    assert [mention.target for mention in find_bill_mentions(normalize_japanese_text(text))] == targets


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ("議案第５号について反対討論を行います。", {"議案第5号": "against"}),
        ("議案第５号に賛成いたします。", {"議案第5号": "for"}),
        ("議案第５号には賛成できません。", {"議案第5号": "against"}),
        ("議案第５号に賛成することはできないとの立場で討論します。", {"議案第5号": "against"}),
        ("反対の立場から、議案第５号について討論させていただきます。", {"議案第5号": "against"}),
        ("議案第５号について討論します。結論として、私は反対です。", {"議案第5号": "against"}),
        ("議案第５号に賛成、議案第６号に反対の立場で討論します。", {"議案第5号": "for", "議案第6号": "against"}),
        (
            "議案第５号に賛成の討論をします。次に、議案第６号には反対します。",
            {"議案第5号": "for", "議案第6号": "against"},
        ),
        ("反対の声も多く聞きます。しかし議案第５号に賛成の立場で討論します。", {"議案第5号": "for"}),
        ("先ほど反対討論がありましたが、議案第５号に賛成の立場で討論します。", {"議案第5号": "for"}),
        ("請願第２号、新橋の建設に反対する請願に賛成の討論を行います。", {"請願第2号": "for"}),
        ("請願第２号「新橋に断固反対！」に賛成の討論を行います。", {"請願第2号": "for"}),
        ("請願第２号に賛成し、委員長報告に反対の立場で討論します。", {"請願第2号": "for"}),
        ("委員長報告に反対し、請願第２号に賛成する立場で討論します。", {"請願第2号": "for"}),
        ("請願第２号の委員長報告に反対の立場で討論します。", {"請願第2号": "for"}),
        ("請願第２号を不採択とすることに賛成の立場で討論します。", {"請願第2号": "against"}),
        ("請願第２号を採択とした委員長報告に反対の立場で討論します。", {"請願第2号": "against"}),
        ("請願第２号について、不採択とすべきとの立場で討論します。", {"請願第2号": "against"}),
        ("請願第２号の採択を求める立場から討論します。", {"請願第2号": "for"}),
        ("請願第２号の採択を求めて討論します。", {"請願第2号": "for"}),
        ("議案第５号の委員長報告に反対の立場で討論します。", {"議案第5号": "against"}),
        ("議案第６号の修正案に賛成し、原案に反対の立場で討論します。", {"議案第6号": "against"}),
        ("議案第６号の原案に賛成し、修正案に反対の立場で討論します。", {"議案第6号": "for"}),
        ("議案第６号に対する修正案に賛成の立場で討論します。", {"議案第6号修正案": "for"}),
        ("議案第６号および修正案に反対の立場で討論します。", {"議案第6号": "against"}),
        ("令和６年度霧島野市一般会計補正予算に反対の立場で討論します。", {"議案第6号": "against"}),
        (
            "ただいま議題の３件すべてに賛成の立場で討論します。",
            dict.fromkeys(["議案第5号", "議案第6号", "請願第2号"], "for"),
        ),
        ("議案第５号について一言申し上げます。", {}),
    ],
)
def test_stance_is_relative_to_the_bill(speech, expected):
    assert infer_debate_stances(speech) == expected


def test_target_is_inferred_from_agenda_or_chair_call():
    speech = "本案に反対の立場で討論します。"
    assert infer_debate_stances(speech, agenda="議案第８号を議題とします。") == {"議案第8号": "against"}
    assert infer_debate_stances(speech, call="日程第２について討論を行います。") == {"議案第6号": "against"}


def test_stance_is_inferred_from_side_called_by_chair():
    call = "議案第５号の討論を行います。まず、原案に反対者の発言を許します。"
    assert infer_debate_stances("", call=call) == {"議案第5号": "against"}


def test_speech_without_declaration_requests_prediction():
    assert infer_debate_stances(REASONS * 5, agenda="議案第８号を議題とします。") == {"議案第8号": None}


def test_question_has_no_stance():
    assert infer_debate_stances("議案第５号に反対します。", call="これより質疑に入ります。") == {}
    assert infer_debate_stances("議案第５号に反対します。", call="討論の通告はありません。") == {}


def test_interrupted_speech_is_one_passage_with_one_label():
    quotes = parse_quotes(
        (CHAIR, f"{AGENDA}討論を行います。"),
        (MEMBER, f"議案第５号に反対の討論をします。{REASONS}さらに……"),
        (CHAIR, "簡潔に願います。"),
        (MEMBER, f"{REASONS}以上、反対討論とします。"),
        (CHAIR, "髙森夏代君。"),
        (MEMBER, f"議案第６号に賛成の討論をします。{REASONS}"),
    )
    assert quotes[1].passage == quotes[3].passage != quotes[5].passage
    assert [get_stances(quotes[index]) for index in (1, 3, 5)] == [{"議案第5号": "against"}, {}, {"議案第6号": "for"}]


@pytest.mark.parametrize(
    ("speech", "stance"),
    [
        ("の反対討論をさせてもらいます。", "against"),
        ("について反対討論を行ないます。", "against"),
        ("に反対する。", "against"),
        ("に反対せざるを得ません。", "against"),
        ("は認めることはできません。", "against"),
        ("には賛成するわけにはいきません。", "against"),
        ("には賛成しがたいという立場で討論します。", "against"),
        ("に賛意を表するものであります。", "for"),
        ("に賛成したいと思います。", "for"),
        ("は可決すべきものと考えます。", "for"),
        ("の可決を求め，討論を行います．理由を述べます．", "for"),
        ("に反対するものではありませんが、意見を付して賛成いたします。", "for"),
        ("について、反対意見もありますが、賛成の立場で討論します。", "for"),
        ("について、ただいまの反対討論に対し、賛成の立場で討論します。", "for"),
        ("の趣旨には賛成ですが、時期尚早であり反対します。", "against"),
        ("について、通行料に反対する立場から、賛成の討論を行います。", "for"),
        ("に賛成ですが、一言申し上げます。", "for"),
    ],
)
def test_concessions_reasons_and_opponent_views_are_ignored(speech, stance):
    assert infer_debate_stances(f"議案第５号{speech}") == {"議案第5号": stance}


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ("橋の整備には賛成ですが、議案第５号には反対します。", {"議案第5号": "against"}),
        ("議案第５号の制定には賛成ですが、議案第６号には反対します。", {"議案第5号": "for", "議案第6号": "against"}),
        ("請願第２号の趣旨には賛同いたしますが、不採択とすべきと考えます。", {"請願第2号": "against"}),
        ("請願第２号の委員長報告は不採択でありますが、これに反対の立場で討論します。", {"請願第2号": "for"}),
        ("議案第５号を除く全議案に賛成の立場から討論します。", {"議案第6号": "for"}),
        ("議案第５号の修正案及びそれを除く原案に賛成の立場から討論します。", {"議案第5号": "for"}),
    ],
)
def test_each_stance_word_is_assigned_to_its_bill(speech, expected):
    assert infer_debate_stances(speech) == expected


@pytest.mark.parametrize(
    ("agenda", "call", "target"),
    [
        ("議案第８号について議題といたします。", "これより討論、採決に入ります。", "議案第8号"),
        ("議案第８号を、議題と致します。", "これより討論及び採決を行います。", "議案第8号"),
        ("議案第８号の審査を行います。", "討論に入ります。討論のある方は挙手願います。", "議案第8号"),
        ("請願受理番号３号を議題とします。", "討論をお受けします。", "請願第3号"),
        ("陳情５第３号を議題とします。", "次に、討論ですが、発言を許します。", "陳情第3号"),
        ("報告第１号専決処分の承認についてを議題とします。", "討論に付します。", "報告第1号"),
    ],
)
def test_agenda_and_debate_opening_variants_are_recognized(agenda, call, target):
    assert infer_debate_stances("本案に反対します。", call, agenda) == {target: "against"}
