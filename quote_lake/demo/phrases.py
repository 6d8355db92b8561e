"""The demo's invented people and phrases, and generators that combine them."""

import csv
import io
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any


def _load_phrase_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


PEOPLE, DANISH, DUTCH, JAPANESE = map(_load_phrase_file, ("people", "danish", "dutch", "japanese"))
FIRST_DATE = date(2017, 1, 2)


@dataclass(frozen=True)
class DemoStatement:
    speaker: str
    party: str
    text: str
    target: str | None
    stance: str | None


def generate_statement(random: Random, politician: dict[str, str]) -> DemoStatement:
    """Return a random statement by `politician`. Most follow the party line, and some are off topic."""
    target = random.choices(["national_policy", "centralization", None], [6, 3, 2])[0]
    restrictiveness = next(party["tight"] for party in PEOPLE["parties"] if party["name"] == politician["party"])
    support_probability = restrictiveness if target == "national_policy" else 1 - restrictiveness
    stance = (
        target and random.choices(["for", "against", "neutral"], [support_probability, 1 - support_probability, 0.3])[0]
    )
    claim = random.choice(DANISH["claims"][target][stance] if target else DANISH["elsewhere"])
    text = f"{random.choice(DANISH['openings'])} {claim}. {fill_random_template(random, 'reasons')}"
    return DemoStatement(politician["name"], politician["party"], text, target, stance)


def fill_random_template(random: Random, kind: str) -> str:
    """Return a random Danish template of `kind` with its placeholders filled in."""
    values = {"day": random.choice(DANISH["days"]), "town": random.choice(DANISH["towns"])}
    return str(random.choice(DANISH[kind]).format(**values, years=random.randint(2, 30)))


def generate_date(random: Random) -> date:
    """Return a random date in the two years from `FIRST_DATE`."""
    return FIRST_DATE + timedelta(random.randrange(2 * 365))


def encode_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([header, *rows])
    return buffer.getvalue().encode()
