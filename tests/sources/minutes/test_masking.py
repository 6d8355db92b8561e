import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quote_lake.sources.minutes.extraction.masking import infer_published_stance, mask_as_published, mask_stance_words


@pytest.mark.parametrize(
    ("supporting", "opposing"),
    [
        ("本案に賛成します。", "本案に断固として反対します。"),
        ("本案に賛成します。", "本案に賛成できません。"),
        ("本案には賛成します。", "本案には到底賛成することはできません。"),
        ("本案は大いに賛同します。", "本案は認めるわけにはいきません。"),
        ("本案に同意します。", "本案に賛成いたしかねます。"),
        ("賛成する理由です。", "賛成できない理由です。"),
        ("採択すべきです。", "不採択すべきです。"),
        ("採択すべきです。", "採択すべきではありません。"),
        ("本案に賛成します。", "本案に反対せざるを得ません。"),
        ("賛同する案だ。", "到底認めることのできない案だ。"),
        ("可決を求めます。", "否決を求めます。"),
    ],
)
def test_masked_support_and_opposition_are_identical(supporting, opposing):
    assert mask_stance_words(supporting, "ja") == mask_stance_words(opposing, "ja") != supporting


def test_non_stance_words_are_not_masked():
    text = "認定こども園は保護者の同意を得て、利用できません。"
    assert mask_stance_words(text, "ja") == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["賛", "成", "反", "対", "不", "採択", "断固", "賛同", "できません", "。", "否決", "\n"]))
)
def test_masked_text_contains_no_stance_word(fragments):
    masked = mask_stance_words("".join(fragments), "ja")
    assert not re.search(r"賛成|反対|採択|賛同|否決|(不|断固)\[STANCE]", masked)


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("反対の理由は、反対の声です。", "against"),
        ("反対の声もありますが、賛成の立場で討論をいたします。", "for"),
        ("反対の声もありますが、賛成の立場で討論を行います。", None),
        ("採択を求めます。", None),
    ],
)
def test_published_stance_rules_are_reproduced_exactly(text, stance):
    assert infer_published_stance(text, "ja") == stance


def test_published_mask_replaces_only_the_two_label_words():
    assert mask_as_published("採択に賛成できません。反対。", "ja") == "採択に[STANCE]できません。[STANCE]。"
