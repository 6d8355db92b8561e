"""Time a growing lake: the first run, a run without changes, 100 more articles, every view, and CLI startup.

python -m benchmarks.scale DANISH_TXT_DIRECTORY QUOTES...
"""

import json
import re
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.timing import QUOTE_LAKE_COMMAND, create_inbox_directory, read_texts, time_command, time_nightly_run
from quote_lake.demo.phrases import PEOPLE, generate_date
from quote_lake.storage.lake import Lake
from quote_lake.warehouse import catalog

QUOTES_PER_ARTICLE = 10
ARTICLES_PER_FILE = 1000
PARTIES = ("S", "V", "DF", "EL", "SF", "K", "LA", "R")


def generate_articles(prose: list[str], seed: int) -> Iterator[dict[str, str]]:
    """Yield articles of words sampled from `prose` by frequency, quoting a few thousand synthetic speakers."""
    rng, words = Random(seed), re.findall(r"\b[a-zæøå]+\b", " ".join(prose))
    names = [politician["name"].split() for politician in PEOPLE["politicians"]]
    people = [
        f"{first} {surname}{surname_suffix.lower()}"
        for first, _ in names
        for _, surname in names
        for _, surname_suffix in names
    ]

    def generate_sentence(length: int) -> str:
        return " ".join(rng.choices(words, k=length)).capitalize()

    while True:
        paragraphs = [f"{generate_sentence(25)}."]
        for index in rng.sample(range(len(people)), QUOTES_PER_ARTICLE):
            speaker = f"ordfører {people[index]} ({PARTIES[index % len(PARTIES)]})"
            paragraphs.append(f"- {generate_sentence(rng.randint(12, 36))}, siger {speaker}.")
        outlet, day = rng.choice(PEOPLE["outlets"]), str(generate_date(rng))
        yield {"title": generate_sentence(6), "outlet": outlet, "date": day, "text": "\n\n".join(paragraphs)}


def write_articles(home: Path, articles: Iterator[dict[str, str]], count: int, name: str) -> None:
    for start in range(0, count, ARTICLES_PER_FILE):
        lines = (json.dumps(article) + "\n" for article in islice(articles, min(ARTICLES_PER_FILE, count - start)))
        (create_inbox_directory(home, "news") / f"{name}-{start}.jsonl").write_text("".join(lines))


def measure_slowest_view(home: Path) -> str:
    seconds = {}
    with Lake.from_home(home).connect() as db:
        for view in catalog.get_layer_relations("views"):
            started = time.perf_counter()
            db.sql(f"from {view.name}").to_arrow_table()
            seconds[view.name] = time.perf_counter() - started
    return "{} {:.2f} s".format(*max(seconds.items(), key=lambda pair: pair[1]))


if __name__ == "__main__":
    prose = read_texts(sys.argv[1])
    for quote_count in map(int, sys.argv[2:]):
        with TemporaryDirectory() as directory:
            home = Path(directory)
            write_articles(home, generate_articles(prose, 1), quote_count // QUOTES_PER_ARTICLE, "first")
            first = time_nightly_run(home, "--skip-models")
            print(f"{first.output.splitlines()[2].strip()}\n  first run {first}", flush=True)
            print(f"  nothing new {time_nightly_run(home, '--skip-models')}", flush=True)
            write_articles(home, generate_articles(prose, 2), 100, "more")
            print(f"  100 more articles {time_nightly_run(home, '--skip-models')}", flush=True)
            print(f"  slowest view {measure_slowest_view(home)}")
            for command in (["--help"], ["sql", "select count(*) from quotes", "--home", directory]):
                seconds = min(time_command(*QUOTE_LAKE_COMMAND, *command).seconds for _ in range(3))
                print(f"  {command[0]} {seconds:.2f} s", flush=True)
