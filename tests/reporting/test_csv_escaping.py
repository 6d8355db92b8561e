"""Formula escaping in CSV output."""

import io

import pytest

from quote_lake.reporting.csv_output import write_csv


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("ja;=WEBSERVICE(A1)", "ja;'=WEBSERVICE(A1)"),
        ("ja\n-cmd|x", '"ja\n\'-cmd|x"'),
        ("ja;-3 grader\n- et punkt (det første)", '"ja;-3 grader\n- et punkt (det første)"'),
    ],
)
def test_a_formula_is_escaped_after_a_semicolon_or_line_break(text, cell):
    write_csv(output := io.StringIO(), ["text"], [[text]])
    assert output.getvalue() == f"text\r\n{cell}\r\n"
