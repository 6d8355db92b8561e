from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.core.errors import UnreadableFileError
from quote_lake.text.dates import find_dates, find_first_date, parse_date_column

DATE_STRATEGY = st.dates(date(1970, 1, 1), date(2060, 1, 1))


@pytest.mark.parametrize(
    "cell",
    [
        "2019-05-01",
        "2019/5/1",
        "2019-05-01T23:59:00+02:00",
        "20190501",
        "1. maj 2019",
        "1 mei 2019",
        "May 1st, 2019",
        "1-May-19",
        "1.5.2019",
        "43586",
        "1st of May 2019",
        "R1.5.1",
        "令和元.5.1",
        "令和元年５月１日",
        "令和 元年  5月  1日",
        "二〇一九年五月一日",
    ],
)
def test_date_formats_parse_to_the_same_date(cell):
    assert parse_date_column([cell], "date") == [date(2019, 5, 1)]


def test_kanji_numerals_with_tens_unit_are_parsed():
    assert find_first_date("平成二十一年十二月三十一日") == date(2009, 12, 31)


def test_find_dates_preserves_order_and_skips_invalid_dates():
    assert list(find_dates("Den 31. februar 2018, 2 maart 2017 og 2016-01-05")) == [date(2017, 3, 2), date(2016, 1, 5)]


@given(st.lists(DATE_STRATEGY), st.booleans())
def test_one_unambiguous_cell_determines_day_month_order(dates, month_first):
    dates = [*dates, date(2018, 1, 25)]
    cells = [day.strftime("%m/%d/%Y" if month_first else "%d/%m/%Y") for day in dates]
    assert parse_date_column(cells, "date", month_first=not month_first) == dates


@given(DATE_STRATEGY.filter(lambda day: day.day <= 12 and day.day != day.month))
def test_ambiguous_date_is_rejected(day):
    with pytest.raises(UnreadableFileError, match="day first or month first"):
        parse_date_column([day.strftime("%d/%m/%Y")], "date")


@pytest.mark.parametrize(
    ("cells", "cause"), [(["25/01/2018", "01/25/2018"], "both"), (["soon"], "not a date"), (["18-03-25"], "year first")]
)
def test_invalid_column_error_names_cause(cells, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        parse_date_column(cells, "date")
