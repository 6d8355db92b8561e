"""Store built dossiers as review/dossiers/<fingerprint>.json. They can be rebuilt from the inbox."""

from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from quote_lake.core.files import write_atomically
from quote_lake.redaction.dossier import Dossier
from quote_lake.storage.lake import Lake

DOSSIER_ADAPTER = TypeAdapter(Dossier)


def get_dossier_directory(lake: Lake) -> Path:
    return lake.review.root / "dossiers"


def get_failure_path(lake: Lake) -> Path:
    return get_dossier_directory(lake) / "failure.txt"


def read_failure_message(lake: Lake) -> str | None:
    return get_failure_path(lake).read_text(encoding="utf-8") if get_failure_path(lake).exists() else None


def save_dossier(path: Path, dossier: Dossier) -> None:
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, DOSSIER_ADAPTER.dump_json(dossier))


def load_dossier(path: Path) -> Dossier | None:
    """Return the dossier at `path`, or None if a run is replacing it or has not yet rebuilt it after an upgrade."""
    with suppress(FileNotFoundError, ValidationError):
        return DOSSIER_ADAPTER.validate_json(path.read_bytes())
    return None


def is_dossier_complete(path: Path) -> bool:
    """Return True if the dossier at `path` is readable, and the generated pages of its documents exist."""
    dossier = load_dossier(path)
    return dossier is not None and all(
        path.with_name(document.layout_file).exists() for document in dossier.documents if document.layout_file
    )


class DossierRepository:
    """Loads the current dossiers and caches them in memory."""

    def __init__(self, lake: Lake) -> None:
        self._directory = get_dossier_directory(lake)
        self._dossiers_by_path: dict[Path, Dossier] = {}

    def list_dossiers(self) -> list[Dossier]:
        paths = self._directory.glob("*.json")
        self._dossiers_by_path = loaded = {
            path: dossier for path in paths if (dossier := self._dossiers_by_path.get(path) or load_dossier(path))
        }
        by_name = {dossier.name: dossier for dossier in loaded.values()}
        return [by_name[name] for name in sorted(by_name)]
