import os

import pytest

from quote_lake.core import limits
from quote_lake.ingestion import intake
from quote_lake.ingestion.intake import ingest_inbox
from tests.support.lakes import build_zip, write_inbox_files


def ingest_messages(lake):
    return {arrival.path: arrival.message for arrival in ingest_inbox(lake)}


def test_nested_zip_is_unpacked_without_ignored_names(lake):
    write_inbox_files(
        lake, {"wob/a.zip": build_zip({"1.txt": "x", "__MACOSX/._1.txt": "y", "in/b.zip": build_zip({"2.txt": "z"})})}
    )
    assert set(ingest_messages(lake)) == {
        "wob/a.zip",
        "wob/a.zip/1.txt",
        "wob/a.zip/in/b.zip",
        "wob/a.zip/in/b.zip/2.txt",
    }


@pytest.mark.parametrize("name", ["../out.txt", "/etc/out.txt", "a\\..\\..\\out.txt", "C:\\out.txt"])
def test_zip_with_path_traversal_is_rejected(lake, name):
    write_inbox_files(lake, {"wob/a.zip": build_zip({"fine.txt": "x", name: "y"})})
    assert ingest_messages(lake) == {"wob/a.zip": f"the path of {name!r} leads out of the ZIP"}


def test_nested_zips_over_the_total_size_limit_are_rejected_and_cleaned_up(lake, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 3_000_000)
    write_inbox_files(
        lake, {"wob/a.zip": build_zip({f"{n}.zip": build_zip({"x.txt": str(n) * 1_000_000}) for n in range(5)})}
    )
    assert "unpacks to more than the limit" in ingest_messages(lake)["wob/a.zip"]
    assert len(list(lake.raw_directory.glob("*/*"))) == 1


def test_zip_nesting_depth_is_limited(lake):
    content = b"x"
    for _ in range(limits.MAX_ARCHIVE_DEPTH + 2):
        content = build_zip({"in.zip": content})
    assert any(
        "nested deeper" in str(message)
        for message in ingest_messages(write_inbox_files(lake, {"wob/a.zip": content})).values()
    )


def test_oversized_file_is_rejected_and_its_row_is_deleted_with_it(lake):
    with (lake.inbox / "news/huge.pdf").open("wb") as stream:
        stream.truncate(limits.MAX_FILE_BYTES + 1)
    assert ingest_messages(lake) == {"news/huge.pdf": "larger than the limit of 2 GiB"}
    (lake.inbox / "news/huge.pdf").unlink()
    assert ingest_messages(lake) == {}


def test_invalid_files_get_an_error_message(lake):
    write_inbox_files(
        lake,
        {"news/empty.txt": "", "wob/cut.zip": build_zip({"1.txt": "x"})[:30], "stray.txt": "x", "review/a.txt": "x"},
    )
    os.mkfifo(lake.inbox / "news/pipe.txt")
    (lake.inbox / "news/link.txt").symlink_to(lake.inbox / "review/a.txt")
    (lake.inbox / "news/loop").symlink_to(lake.inbox / "news")
    messages = ingest_messages(lake)
    assert messages.pop("news/empty.txt") == "the file is empty"
    assert "cut off" in messages.pop("wob/cut.zip")
    assert "not in one of inbox/news" in messages.pop("stray.txt")
    assert "not a regular file" in messages.pop("news/pipe.txt")
    assert "not public" in messages.pop("news/link.txt")
    assert messages == {}


def test_file_modified_during_copy_is_retried_by_the_next_run(lake, monkeypatch):
    write_inbox_files(lake, {"news/a.txt": "half"})
    read_block = intake.read_block

    def read_and_append(stream):
        monkeypatch.undo()
        block = read_block(stream)
        write_inbox_files(lake, {"news/a.txt": "half and the rest"})
        return block

    monkeypatch.setattr(intake, "read_block", read_and_append)
    assert "changed while" in ingest_messages(lake)["news/a.txt"]
    (arrival,) = ingest_inbox(lake)
    assert lake.get_raw_path(arrival.sha256).read_text() == "half and the rest"


def test_symlink_into_a_symlinked_review_directory_is_rejected(lake, tmp_path):
    (lake.inbox / "review").rmdir()
    (lake.inbox / "review").symlink_to(tmp_path)
    (lake.inbox / "wob/link.txt").symlink_to(write_inbox_files(lake, {"review/a.txt": "x"}).inbox / "review/a.txt")
    assert "not public" in ingest_messages(lake)["wob/link.txt"]


def test_damaged_raw_file_is_restored_from_the_inbox(lake):
    (arrival,) = ingest_inbox(write_inbox_files(lake, {"news/a.txt": "words"}))
    lake.get_raw_path(arrival.sha256).write_text("")
    assert ingest_inbox(lake) == [arrival]
    assert lake.get_raw_path(arrival.sha256).read_text() == "words"


def test_ledger_keeps_every_version_of_a_path_in_arrival_order(lake):
    for text in ("first", "second", "first"):
        arrivals = ingest_inbox(write_inbox_files(lake, {"news/export.txt": text}))
    sorted_arrivals = sorted(arrivals, key=lambda arrival: arrival.sequence)
    assert [lake.get_raw_path(arrival.sha256).read_text() for arrival in sorted_arrivals] == ["second", "first"]
