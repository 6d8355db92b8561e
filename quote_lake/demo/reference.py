"""Generate the roster, parties and seats of an invented country, in the format of a user's reference files."""

from quote_lake.demo.phrases import PEOPLE, encode_csv

ELECTION_DATE = "2016-11-15"


def generate_reference_files() -> dict[str, bytes]:
    """Return the content of each reference file, keyed by its path in the inbox."""
    country, parties, politicians = PEOPLE["country"], PEOPLE["parties"], PEOPLE["politicians"]
    return {
        "reference/speakers.csv": encode_csv(
            ("name", "gender", "country", "party", "chamber", "from"),
            (
                (entry["name"], entry["gender"], country, entry["party"], "Tinget", ELECTION_DATE)
                for entry in politicians
            ),
        ),
        "reference/parties.csv": encode_csv(
            ("country", "party", "axis"), ((country, entry["name"], entry["axis"]) for entry in parties)
        ),
        "reference/seats.csv": encode_csv(
            ("country", "chamber", "date", "party", "seats"),
            ((country, "Tinget", ELECTION_DATE, entry["name"], entry["seats"]) for entry in parties),
        ),
    }
