"""labelled_stance on the PolStance data set."""

import csv
import io
from collections import Counter

from tests.support.lakes import SHARED_DATA_DIRECTORY, needs_shared
from tests.support.warehouse import open_warehouse

LEFT_PARTIES = {"Alternativet", "Enhedslisten", "Radikale Venstre", "Socialdemokratiet", "Socialistisk Folkeparti"}
TARGETS = {"p": "national_policy", "c": "centralization"}
STANCES = {"f": "for", "a": "against", "n": "neutral"}


def normalise_name(name):
    """Return the first two words of `name`, because the two files differ in case, hyphens and final surnames."""
    return tuple(name.lower().replace("-", " ").split()[:2])


@needs_shared
def test_labelled_stance_equals_direct_count_of_the_label_file(tmp_path):
    quotes = (SHARED_DATA_DIRECTORY / "inbox/labels/polstance-dev.csv").read_text(encoding="utf-16")
    roster = (SHARED_DATA_DIRECTORY / "inbox/reference/speakers.csv").read_text(encoding="utf-8")
    genders = {normalise_name(person["name"]): person["gender"] for person in csv.DictReader(io.StringIO(roster))}
    expected = Counter(
        (
            row["party"],
            genders[normalise_name(row["politician"])],
            "left" if row["party"] in LEFT_PARTIES else "right",
            TARGETS[row["subTopic"]],
            STANCES[row["fan"]],
        )
        for row in csv.DictReader(io.StringIO(quotes), delimiter=";")
        if row["fan"]
    )
    with open_warehouse(tmp_path, {"labels/polstance.csv": quotes, "reference/speakers.csv": roster}) as harness:
        rows = harness.fetch_rows("select party, gender, axis, target, label, quotes from labelled_stance")
    assert {row[:-1]: row[-1] for row in rows} == expected
    assert expected.total() == 669
