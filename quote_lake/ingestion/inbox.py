"""List the files in the inbox. Paths are strings, because creating 100,000 `Path` objects takes seconds."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from quote_lake.storage.lake import Lake

IGNORED_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}
REVIEW_LINK_MESSAGE = "a link into inbox/review, whose files are not public"
LAKE_LINK_MESSAGE = "a lake's own files, which are not public and are never read as input"
LAKE_MARKERS = ("raw/ledger.sqlite", "review/raw/ledger.sqlite")
MAX_COPY_GAP_SECONDS = 2
"""Files whose modification times are this close were copied together, so their times give no order."""


class InboxFile(NamedTuple):
    path: str
    rejection: str | None = None
    """Why this file or directory must not be read."""


def list_inbox_files(lake: Lake) -> dict[str, InboxFile]:
    """Return the files of the public or review area of the inbox, by their names in the lake.

    Links are followed, except into a lake's own files and from the public area to an unreleased dossier.
    """
    entries = list(os.scandir(lake.inbox))
    review_entries = [entry for entry in entries if entry.name.casefold() == "review"]
    lake_paths = dict.fromkeys(map(os.path.realpath, lake.internal_paths), LAKE_LINK_MESSAGE)
    review_walker = _InboxWalker(lake, lake_paths)
    files = list(review_walker.walk_entries(review_entries))
    if not lake.is_review:
        review_paths = review_walker.link_targets | {os.path.realpath(entry.path) for entry in review_entries}
        public_walker = _InboxWalker(lake, lake_paths | dict.fromkeys(review_paths, REVIEW_LINK_MESSAGE))
        files = list(public_walker.walk_entries(entry for entry in entries if entry not in review_entries))
    return {normalize_path_name(os.path.relpath(file.path, lake.inbox)): file for file in files}


def sort_by_arrival(files: Mapping[str, InboxFile]) -> list[str]:
    """Return the names of `files` by modification time, and those that were copied together in natural order.

    So coding.csv precedes coding (1).csv, and coding_v2.csv precedes coding_v10.csv.
    """
    mtimes = {name: os.path.getmtime(file.path) if os.path.exists(file.path) else 0 for name, file in files.items()}  # noqa: PTH110, PTH204
    groups: list[list[str]] = []
    for name in sorted(files, key=mtimes.__getitem__):
        if not groups or mtimes[name] - mtimes[groups[-1][-1]] > MAX_COPY_GAP_SECONDS:
            groups.append([])
        groups[-1].append(name)
    return [name for group in groups for name in sorted(group, key=_get_stem_sort_key)]


def get_natural_sort_key(path: str) -> list[str]:
    """Return a sort key that compares numbers by value, so that 2.pdf sorts before 10.pdf."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.casefold())]


def normalize_path_name(path: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="backslashreplace")).replace(os.sep, "/")


def is_ignored_name(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in IGNORED_NAMES


def _get_stem_sort_key(name: str) -> tuple[list[str], str]:
    return get_natural_sort_key(name.removesuffix(PurePosixPath(name).suffix)), name


class _InboxWalker:
    """Walks the inbox, and rejects what a link reaches at or below the real paths in `rejections`."""

    def __init__(self, lake: Lake, rejections: Mapping[str, str]) -> None:
        self.rejections = rejections
        self.home, self.inbox = os.path.realpath(lake.home), os.path.realpath(lake.inbox)
        self.link_targets: set[str] = set()
        """The real paths of the links that the walk has followed."""

    def walk_entries(self, entries: Iterable[os.DirEntry[str]]) -> Iterator[InboxFile]:
        for entry in entries:
            yield from self._walk_entry(entry, (self.inbox,), is_linked=False)

    def _walk_entry(self, entry: os.DirEntry[str], ancestors: tuple[str, ...], is_linked: bool) -> Iterator[InboxFile]:
        """Yield the files under `entry`, whose parent has the real path `ancestors[-1]`.

        A rejected or unreadable directory is yielded like a file, so that it gets one error row.
        """
        is_link = entry.is_symlink()
        real_path = os.path.realpath(entry.path) if is_link else f"{ancestors[-1]}{os.sep}{entry.name}"
        if is_ignored_name(entry.name) or real_path in ancestors:
            return
        # Unlike `entry.is_dir`, this does not raise on a link that points at itself.
        is_directory = os.path.isdir(entry.path) if is_link else entry.is_dir()  # noqa: PTH112
        is_readable_directory = is_directory and os.access(entry.path, os.R_OK | os.X_OK)
        if is_readable_directory and self._is_lake(real_path):
            yield InboxFile(entry.path, LAKE_LINK_MESSAGE)
            return
        if (is_link or is_linked) and (rejection := self._find_rejection(real_path, include_parents=is_link)):
            yield InboxFile(entry.path, rejection)
            return
        if is_link:
            self.link_targets.add(real_path)
        if is_readable_directory:
            for child in os.scandir(entry.path):
                yield from self._walk_entry(child, (*ancestors, real_path), is_linked or is_link)
        else:
            yield InboxFile(entry.path)

    def _find_rejection(self, real_path: str, include_parents: bool) -> str | None:
        paths = [real_path, *map(str, Path(real_path).parents if include_parents else ())]
        return next((self.rejections[path] for path in paths if path in self.rejections), None)

    def _is_lake(self, directory: str) -> bool:
        """Return True if `directory` is this lake, or another one such as a backup beside it."""
        return directory == self.home or any(Path(directory, marker).exists() for marker in LAKE_MARKERS)
