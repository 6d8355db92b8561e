"""Trace which files of a dossier are later versions of files that have left it, by their path or their text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from quote_lake.redaction.dossier import Dossier
from quote_lake.redaction.matching import generate_shingles, tokenize_text

MIN_RETAINED_SHARE, MIN_INHERITED_SHARE = 0.5, 0.25
"""The shares of the earlier and of the later file's shingles that two versions with different paths have in common."""


@dataclass(frozen=True)
class FileVersion:
    sha256: str
    path: str
    text: str = ""

    @property
    def dossier_name(self) -> str:
        return self.path.split("/")[1]

    def compute_shingles(self) -> set[tuple[str, ...]]:
        tokens = tuple(token for word in self.text.split() for token in tokenize_text(word))
        return set(generate_shingles(tokens)) if tokens else set()


@dataclass(frozen=True)
class Lineage:
    former_paths: dict[str, str]
    former_hashes: dict[str, tuple[str, ...]]
    """By the hash of each current file, the hashes of its earlier versions."""

    def add_to_dossier(self, dossier: Dossier) -> Dossier:
        documents = (
            replace(document, former=self.former_hashes.get(document.sha256, ())) for document in dossier.documents
        )
        return replace(dossier, documents=tuple(documents), former_paths=self.former_paths)


class LineageTracer:
    """Indexes `departed_files`, oldest first: the versions that are no longer at their path, in any dossier."""

    def __init__(self, departed_files: Sequence[FileVersion]) -> None:
        self._departed_files = departed_files
        self._shingle_counts: dict[str, int] = {}
        self._hashes_by_shingle = defaultdict(set)
        for file in departed_files:
            self._shingle_counts[file.sha256] = len(shingles := file.compute_shingles())
            for shingle in shingles:
                self._hashes_by_shingle[shingle].add(file.sha256)

    def trace_dossier(self, name: str, current_files: Sequence[FileVersion]) -> Lineage:
        """Return the lineage of the dossier `name`. A version under another name counts if its text is similar."""
        current_hashes = {file.sha256 for file in current_files}
        departed = [file for file in self._departed_files if file.sha256 not in current_hashes]
        hashes_by_path = defaultdict(set)
        for file in departed:
            hashes_by_path[file.path].add(file.sha256)
        former_hashes: defaultdict[str, set[str]] = defaultdict(set)
        for file in current_files:
            former_hashes[file.sha256] |= hashes_by_path[file.path] | (set(self._find_similar(file)) - current_hashes)
        inherited = set().union(*former_hashes.values())
        return Lineage(
            {file.sha256: file.path for file in departed if file.dossier_name == name or file.sha256 in inherited},
            {sha256: tuple(sorted(hashes)) for sha256, hashes in former_hashes.items()},
        )

    def _find_similar(self, file: FileVersion) -> Iterable[str]:
        shingles = file.compute_shingles() if self._hashes_by_shingle else set()
        shared_counts = Counter(sha256 for shingle in shingles for sha256 in self._hashes_by_shingle.get(shingle, ()))
        return (
            sha256
            for sha256, count in shared_counts.items()
            if count >= max(MIN_RETAINED_SHARE * self._shingle_counts[sha256], MIN_INHERITED_SHARE * len(shingles))
        )
