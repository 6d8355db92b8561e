"""Locate a pretrained model in a directory, in the local cache or on the Hugging Face hub, in that order."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.core.files import write_atomically
from quote_lake.core.hashing import compute_content_id
from quote_lake.models.encoders.sentence_config import read_modules

logger = logging.getLogger(__name__)

# Download weights only as safetensors: the older formats are pickles.
MODEL_FILE_PATTERNS = [
    *("config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"),
    *("modules.json", "*sentence*.json", "[0-9]_*/*.json", "[0-9]_*/model.safetensors"),
]
MEAN_POOLED_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""Its configuration equals the defaults, so a copy that was cached without it needs no connection."""


def resolve_model_directory(name: str) -> Path:
    """Return the directory of the model `name`. Open a connection only if the model is not on this machine."""
    return _require_complete_model(name, _find_model_directory(name) or _download_model(name))


def resolve_encoder_directory(name: str) -> Path:
    """Like `resolve_model_directory`, but also download the sentence-transformers configuration if it is missing."""
    return _require_complete_model(name, find_encoder_directory(name) or _download_model(name))


def find_encoder_directory(name: str) -> Path | None:
    """Return the directory of the encoder `name` if it is on this machine with its configuration, if it has one."""
    directory = _find_model_directory(name)
    if directory is None or name == MEAN_POOLED_ENCODER or Path(name).expanduser().is_dir():
        return directory
    # Release 0.1.0 did not download modules.json, so only a marker proves that the model has none.
    is_complete = (directory / "modules.json").exists() or _get_asset_path(_format_marker_name(directory)).exists()
    return directory if is_complete else None


@contextmanager
def translate_load_errors(name: str) -> Iterator[None]:
    """Convert any error into ModelUnavailableError. The libraries raise plain Exception for some damaged files."""
    try:
        yield
    except ModelUnavailableError:
        raise
    except Exception as error:
        raise ModelUnavailableError(f"the model {name} cannot be loaded ({_describe_root_cause(error)})") from None


def get_or_build_asset(file_name: str, build: Callable[[], bytes]) -> bytes:
    """Return the result of `build`, cached per machine in the Hugging Face assets directory."""
    if (file := _get_asset_path(file_name)).exists():
        return file.read_bytes()
    content = build()
    with suppress(OSError):  # Without a writable cache, the asset is rebuilt each time.
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content)
    return content


def _get_asset_path(file_name: str) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "quote-lake", file_name)


def _format_marker_name(directory: Path) -> str:
    """Return the name of the asset which records that `directory` was downloaded with its configuration."""
    return f"{compute_content_id(directory)}.downloaded"


def _require_complete_model(name: str, directory_or_error: Path | str) -> Path:
    if isinstance(directory_or_error, str):
        raise ModelUnavailableError(f"the model {name} is not available: {directory_or_error}", name)
    if not _is_complete(name, directory_or_error):
        raise ModelUnavailableError(
            f"the model {name} is not available: it lacks config.json, model.safetensors or a tokenizer", name
        )
    return directory_or_error


def _is_complete(name: str, directory: Path) -> bool:
    """Return whether each module in `directory` has its files. A download can be interrupted."""
    vocabulary = ("tokenizer.json", "vocab.*", "*.model")
    configuration, weights = ("config.json",), ("model*.safetensors",)
    patterns_by_module = {
        "Transformer": (vocabulary, configuration, weights),
        "StaticEmbedding": (vocabulary, weights),
        "Pooling": (configuration,),
        "Dense": (configuration, weights),
    }
    with translate_load_errors(name):
        modules = read_modules(directory) or [("Transformer", "")]
    return all(
        any(any((directory / path).glob(pattern)) for pattern in alternatives)
        for kind, path in modules
        for alternatives in patterns_by_module.get(kind, ())
    )


def _find_model_directory(name: str) -> Path | None:
    """Return the local directory `name`, or else the complete copy of the hub model `name` in the cache."""
    if (local_directory := Path(name).expanduser()).is_dir():
        return local_directory
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):
        for file_name in ("config.json", "modules.json"):
            if isinstance(file := try_to_load_from_cache(name, file_name), str):
                return Path(file).parent if _is_complete(name, Path(file).parent) else None
    return None


@cache
def _download_model(name: str) -> Path | str:
    """Download the model `name` and return its directory, or the cause of the failure.

    The result is cached, so that a run waits for a network timeout only once.
    """
    from huggingface_hub import snapshot_download

    logger.info(f"Downloading {name} from the Hugging Face hub. This happens once.")
    try:
        directory = Path(snapshot_download(name, allow_patterns=MODEL_FILE_PATTERNS))
    except Exception as error:
        return f"it is not a local directory, and the download failed ({_describe_root_cause(error)})"
    get_or_build_asset(_format_marker_name(directory), bytes)
    return directory


def _describe_root_cause(error: BaseException) -> str:
    """Return the type and first line of the innermost exception. The client wraps network errors in a generic one."""
    while error.__cause__:
        error = error.__cause__
    description = f"{type(error).__name__}: {str(error).strip().partition('\n')[0]}"
    if isinstance(error, OverflowError):
        return f"{description}; set HF_HUB_ETAG_TIMEOUT and HF_HUB_DOWNLOAD_TIMEOUT to at most 3600 seconds"
    return description
