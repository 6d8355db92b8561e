"""Resolve the argument of `forget` to the files to erase."""

import os
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from quote_lake.core.errors import LakeError
from quote_lake.ingestion.intake import ingest_inbox
from quote_lake.schemas.inputs import Arrival
from quote_lake.storage.lake import Lake


@dataclass(frozen=True)
class ErasureSelection:
    lake: Lake
    """The public area or the review area."""
    all_arrivals: list[Arrival]
    blocked_hashes: set[str]
    """The hashes of the named files. Their members are erased too, but not blocked from later ingestion."""

    @classmethod
    def from_name(cls, lake: Lake, name: str) -> ErasureSelection:
        """Select by `name`: a path selects every version at that path, a file_id or sha256 selects one version."""
        normalised_name = unicodedata.normalize("NFC", name)
        identifiers = {normalised_name, Path(os.path.relpath(Path(normalised_name).absolute(), lake.inbox)).as_posix()}
        for area in (lake, lake.review):
            arrivals = ingest_inbox(area)
            matching_hashes = {
                arrival.sha256 for arrival in arrivals if identifiers & {arrival.path, arrival.file_id, arrival.sha256}
            }
            if blocked := {sha256 for sha256 in matching_hashes if sha256}:
                return cls(area, arrivals, blocked)
        raise LakeError(f"The lake holds no file {name!r}. Give a path, file_id or sha256 from the table files.")

    @cached_property
    def files(self) -> list[Arrival]:
        """Every copy of the named files, and the members extracted from them."""
        selected = generation = [arrival for arrival in self.all_arrivals if arrival.sha256 in self.blocked_hashes]
        while parent_ids := {arrival.file_id for arrival in generation}:
            generation = [arrival for arrival in self.all_arrivals if arrival.parent_id in parent_ids]
            selected = selected + generation
        return list(dict.fromkeys(selected))

    @cached_property
    def raw_file_hashes(self) -> set[str]:
        """The raw files to delete, including an archive that contains an erased file, but not its other members."""
        erased = {*self.files, *self._containers}
        retained_hashes = {arrival.sha256 for arrival in self.all_arrivals if arrival not in erased}
        return {arrival.sha256 for arrival in erased if arrival.sha256 and arrival.sha256 not in retained_hashes}

    @cached_property
    def reading_ids(self) -> list[str]:
        return sorted(
            {
                arrival.reading_id
                for arrival in self.files
                if arrival.reading_id and arrival.sha256 in self.raw_file_hashes
            }
        )

    @cached_property
    def _containers(self) -> list[Arrival]:
        arrivals_by_id, containers = {arrival.file_id: arrival for arrival in self.all_arrivals}, []
        for file in self.files:
            while container := arrivals_by_id.get(str(file.parent_id)):
                if container.reading_id and container not in self.files:
                    raise LakeError(
                        f"{file.path} is an attachment, which its e-mail would keep. Forget {container.path}."
                    )
                containers.append(file := container)
        return containers
