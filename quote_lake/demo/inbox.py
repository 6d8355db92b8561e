"""Generate the demo's inbox. All people, parties, outlets, councils and texts are invented and deterministic."""

from random import Random

from quote_lake.demo import labels, minutes, news, reference, wob

NEWS_PATH = "news/archive-export.pdf"


def generate_inbox_files() -> dict[str, bytes]:
    """Return the content of each demo file, keyed by its path in the inbox."""
    return {
        NEWS_PATH: news.generate_archive_export(Random(1), article_count=48),
        "labels/stance.csv": labels.generate_label_file(Random(2), quote_count=200),
        **minutes.generate_minutes_files(Random(3)),
        "wob/vlietbrug.zip": wob.generate_released_dossier(),
        "review/haven/parkeren.pdf": wob.generate_unreleased_email(),
        **reference.generate_reference_files(),
    }
