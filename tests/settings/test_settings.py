import re

import pytest

from quote_lake.core.errors import LakeError
from quote_lake.settings.schema import Settings
from quote_lake.settings.template import render_settings_template


def load_settings(lake, text, encoding="utf-8"):
    lake.settings_file.write_bytes(text.encode(encoding))
    return Settings.from_lake(lake)


def test_the_template_yields_the_default_settings(lake):
    assert load_settings(lake, render_settings_template()) == Settings()


def test_every_line_of_the_template_is_valid_once_uncommented(lake):
    assert load_settings(lake, re.sub(r"(?m)^# ", "", render_settings_template())).run.workers == 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_load_in_any_common_encoding(lake, encoding):
    loaded = load_settings(lake, '[corpus]\r\nexclude_outlets = ["Øboernes Dagblad"]\r\n', encoding)
    assert loaded.corpus.exclude_outlets == ["Øboernes Dagblad"]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("[run]\nworker = 2", "run.worker: no such setting"),
        ("[checks]\nmax_drop = 20", "checks.max_drop"),
        ('[schedule]\ntimezone = "Copenhagen"', "schedule.timezone"),
        ("[run]\nworkers = two", "line 2"),
    ],
)
def test_a_validation_error_names_its_key(lake, text, expected_message):
    with pytest.raises(LakeError, match=expected_message):
        load_settings(lake, text)
