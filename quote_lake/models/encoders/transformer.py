"""Load any transformer with the transformers library, on a GPU if one is available."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Any

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.encoders import hub


def is_torch_installed() -> bool:
    """Return whether the `torch` extra is installed, without importing it."""
    return find_spec("torch") is not None


def require_torch(feature: str) -> None:
    """Raise an error that names `feature` and the install command if the `torch` extra is missing."""
    if not is_torch_installed():
        raise ModelUnavailableError(
            f"{feature} needs the torch extra. In a clone of Quote Lake, run: pip install '.[torch]'"
        )


def get_device() -> Any:
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def load_transformer(name: str, auto_class: str = "AutoModel") -> tuple[Any, Any]:
    """Return the tokenizer of the model `name`, and the model in float32 on the device."""
    require_torch(f"the model {name}")
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    directory = hub.resolve_model_directory(name)
    with hub.translate_load_errors(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
        model = getattr(transformers, auto_class).from_pretrained(directory, dtype=torch.float32, use_safetensors=True)
    return tokenizer, model.to(get_device()).eval()


def iter_token_batches(tokenizer: Any, max_tokens: int, *texts: Sequence[str]) -> Iterator[Any]:
    """Yield padded batches of `texts`, one sequence or a pair, on the device. Sort the texts by length first."""
    batch_size = 8 if get_device().type == "cpu" else 128
    for start in range(0, len(texts[0]), batch_size):
        parts = [list(column[start : start + batch_size]) for column in texts]
        yield tokenizer(*parts, padding=True, truncation=True, max_length=max_tokens, return_tensors="pt").to(
            get_device()
        )
