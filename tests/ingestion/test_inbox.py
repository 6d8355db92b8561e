"""Links in the inbox, and the order in which files arrive."""

import os
import shutil

import pytest

from quote_lake.ingestion.inbox import LAKE_LINK_MESSAGE, REVIEW_LINK_MESSAGE
from quote_lake.ingestion.intake import ingest_inbox
from tests.support.lakes import find_files_containing, write_inbox_files


def ingest_messages(lake):
    return {arrival.path: arrival.message for arrival in ingest_inbox(lake)}


@pytest.fixture
def lake_with_dossier(lake):
    ingest_inbox(write_inbox_files(lake, {"review/case/memo.txt": "confidential"}).review)
    lake.settings_file.write_text("# confidential")
    return lake


def test_a_link_to_a_directory_around_the_lake_reads_everything_but_lakes(lake_with_dossier, tmp_path):
    lake = lake_with_dossier
    shutil.copytree(lake.home, tmp_path / "backup")
    (tmp_path / "article.txt").write_text("public")
    (lake.inbox / "news/all").symlink_to(tmp_path)
    assert ingest_messages(lake) == {
        "news/all/article.txt": None,
        "news/all/backup": LAKE_LINK_MESSAGE,
        "news/all/lake": LAKE_LINK_MESSAGE,
    }
    assert find_files_containing(lake, "confidential", ("inbox", "review")) == ["quote_lake.toml"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (".", LAKE_LINK_MESSAGE),
        ("review", LAKE_LINK_MESSAGE),
        ("review/raw", LAKE_LINK_MESSAGE),
        ("review/raw/ledger.sqlite", LAKE_LINK_MESSAGE),
        ("quote_lake.toml", LAKE_LINK_MESSAGE),
        ("inbox/review", REVIEW_LINK_MESSAGE),
        ("inbox/review/case", REVIEW_LINK_MESSAGE),
    ],
)
def test_a_link_to_private_files_gets_one_row_without_their_names(lake_with_dossier, target, message):
    (lake_with_dossier.inbox / "news/link").symlink_to(lake_with_dossier.home / target)
    assert ingest_messages(lake_with_dossier) == {"news/link": message}


def test_a_dossier_that_is_linked_into_review_is_not_reached_through_a_public_link(lake, tmp_path):
    for name in ("case/memo.txt", "article.txt"):
        (tmp_path / "drive" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "drive" / name).write_text(name)
    (lake.inbox / "review/case").symlink_to(tmp_path / "drive/case")
    (lake.inbox / "news/drive").symlink_to(tmp_path / "drive")
    assert ingest_messages(lake) == {"news/drive/article.txt": None, "news/drive/case": REVIEW_LINK_MESSAGE}
    assert ingest_messages(lake.review) == {"review/case/memo.txt": None}


def test_a_link_to_the_users_own_directory_in_the_lake_is_followed(lake):
    (lake.home / "exports").mkdir()
    (lake.home / "exports/a.txt").write_text("public")
    (lake.inbox / "news/exports").symlink_to(lake.home / "exports")
    assert ingest_messages(lake) == {"news/exports/a.txt": None}


def test_a_link_to_itself_fails_alone(lake):
    write_inbox_files(lake, {"news/a.txt": "words"})
    for name in ("news/loop", "review/loop"):
        (lake.inbox / name).symlink_to("loop")
    assert ingest_messages(lake) == {
        "news/a.txt": None,
        "news/loop": "not a regular file, or a link that leads nowhere",
    }


def test_files_of_one_run_arrive_by_modification_time_and_copies_in_natural_order(lake):
    mtimes = {"z.csv": 100, "c.csv": 200.9, "c (1).csv": 200.5, "c_v2.csv": 200.3, "c_v10.csv": 200, "a.csv": 300}
    for name, mtime in mtimes.items():
        os.utime(write_inbox_files(lake, {f"labels/{name}": name}).inbox / "labels" / name, (mtime, mtime))
    arrivals = sorted(ingest_inbox(lake), key=lambda arrival: arrival.arrived_at)
    assert [arrival.path.removeprefix("labels/") for arrival in arrivals] == list(mtimes)
