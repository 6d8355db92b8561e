"""Parsing and evaluation of topic search strings."""

from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.core.errors import LakeError
from quote_lake.settings.schema import Settings
from quote_lake.storage.lake import Lake
from quote_lake.text.search_query import fold_text_expression, parse_search_query


def is_match(search, text):
    return pl.select(parse_search_query(search).to_expression(fold_text_expression(pl.lit(text)))).item()


@pytest.mark.parametrize(
    ("search", "matching_text", "other_text"),
    [
        ("integ* OR indva* OR asyl*", "Om INDVANDRING.", "desintegration"),
        ("ø", "en ø i havet", "søen"),
        ("*skat", "topskat", "skatten"),
        ("m?nd", "mænd", "mnd"),
        ("a AND b OR c", "c", "a"),
        ("a (b or c)", "c, a", "c"),
        ("a NOT b", "a", "b a"),
        ("NOT (a OR b)", "c", "b"),
        ("“grøn* omstil*”", "den grønne\nomstilling", "omstilling, grøn"),
        ('"and"', "en and", "andet"),
        ("co2-afgift", "CO2 afgift", "afgift"),
        ("保育 AND AI", "認可保育園とＡＩの話", "保育のMAIL"),
    ],
)
def test_search_query_matches_only_expected_text(search, matching_text, other_text):
    assert (is_match(search, matching_text), is_match(search, other_text)) == (True, False)


@pytest.mark.parametrize("search", ["", "a OR", "(a", "a)", '"a b', "*", "a, b", "a -b", "(" * 500 + "a"])
def test_invalid_search_query_error_names_the_setting(tmp_path, search):
    lake = Lake.from_home(tmp_path)
    lake.settings_file.write_text(f"[topics.mine]\nsearch = '{search}'")
    with pytest.raises(LakeError, match=r"topics\.mine\.search"):
        Settings.from_lake(lake)


@given(st.lists(st.sampled_from([*'()"*?\\[.$ø², ', "a", "OR", "NOT", "語", "𝔞", "İ", "৴"]), max_size=8).map("".join))
def test_any_search_query_is_rejected_or_evaluates(search):
    with suppress(ValueError):
        assert is_match(search, "a") in (True, False)
