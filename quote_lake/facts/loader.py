"""Load the bundled reference data. docs/speakers.md credits the sources.

parties.csv and seats.csv have the same format as a user's reference files. training/rosters rebuilds people.csv,
periods.csv, gender_seats.csv and the UK's and US's rows of seats.csv.
"""

import tomllib
from pathlib import Path
from typing import Any

FACTS_DIRECTORY = Path(__file__).parent


def load_fact_file(name: str) -> dict[str, Any]:
    """Load the bundled TOML file `name`, given without its suffix."""
    return tomllib.loads((FACTS_DIRECTORY / f"{name}.toml").read_text(encoding="utf-8"))
