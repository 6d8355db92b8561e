"""Generate a label file in Quote Lake's own layout. Each text is composed from its label."""

from collections.abc import Iterator
from random import Random

from quote_lake.demo.phrases import PEOPLE, encode_csv, generate_date, generate_statement

HEADER = ("id", "text", "language", "speaker", "party", "date", "task", "target", "label")


def generate_label_file(random: Random, quote_count: int) -> bytes:
    """Return a CSV file with the relevance, subtopic and stance labels of `quote_count` quotes."""
    return encode_csv(HEADER, (row for number in range(quote_count) for row in _generate_rows(random, number)))


def _generate_rows(random: Random, number: int) -> Iterator[tuple[object, ...]]:
    statement = generate_statement(random, random.choice(PEOPLE["politicians"]))
    quote = (f"sample-{number}", statement.text, "da", statement.speaker, statement.party, generate_date(random))
    yield *quote, "relevance", "immigration", "relevant" if statement.target else "irrelevant"
    if statement.target:
        yield *quote, "subtopic", "immigration", statement.target
        yield *quote, "stance", statement.target, statement.stance
