"""A transformer classifier that encodes a text of any length in overlapping windows."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from quote_lake.models.encoders import transformer

WINDOW_TOKENS = 256
OVERLAP_TOKENS = 32
MAX_WINDOWS_PER_END = 4
"""Only this many windows at the start and at the end of a speech are encoded: speakers state their stance there."""
WINDOWS_PER_BATCH = 16


class WindowedTransformer(nn.Module):  # type: ignore[misc]
    def __init__(self, model_name: str, context_size: int, label_count: int, dropout: float) -> None:
        super().__init__()
        self.tokenizer, self.body = transformer.load_transformer(model_name)
        # Freeze the embeddings: they are most of the parameters, and a few thousand examples update few of them.
        self.body.get_input_embeddings().requires_grad_(False)
        hidden_size = self.body.config.hidden_size
        self.window_tokens = min(
            WINDOW_TOKENS, getattr(self.body.config, "max_position_embeddings", WINDOW_TOKENS + 2) - 2
        )
        self.attention = nn.Linear(hidden_size, 1)
        self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(hidden_size + context_size, label_count))

    def forward(self, texts: Sequence[str], context: Tensor) -> Tensor:
        windows = [self.split_windows(text) for text in texts]
        all_windows = [window for text in windows for window in text]
        batches = [
            self._pad_windows(all_windows[start : start + WINDOWS_PER_BATCH])
            for start in range(0, len(all_windows), WINDOWS_PER_BATCH)
        ]
        # Gradient checkpointing recomputes all batches but the last. Without it, 16 long speeches take over 20 GB.
        checkpointed = [checkpoint(self._encode_windows, *batch, use_reentrant=False) for batch in batches[:-1]]
        vectors = torch.cat([*checkpointed, self._encode_windows(*batches[-1])])
        pooled = [
            (text_vectors * self.attention(text_vectors).softmax(dim=0)).sum(dim=0)
            for text_vectors in vectors.split([*map(len, windows)])
        ]
        return self.head(torch.cat([torch.stack(pooled), context], dim=1))

    def split_windows(self, text: str) -> list[list[int]]:
        stride = min(OVERLAP_TOKENS, self.window_tokens // 4)
        encoding = self.tokenizer(
            [text], truncation=True, max_length=self.window_tokens, stride=stride, return_overflowing_tokens=True
        )
        windows = list(encoding["input_ids"])
        del windows[MAX_WINDOWS_PER_END:-MAX_WINDOWS_PER_END]
        return windows

    def _pad_windows(self, windows: list[list[int]]) -> tuple[Tensor, Tensor]:
        batch = self.tokenizer.pad({"input_ids": windows}, return_tensors="pt").to(transformer.get_device())
        return batch["input_ids"], batch["attention_mask"]

    def _encode_windows(self, token_ids: Tensor, mask: Tensor) -> Tensor:
        states = self.body(input_ids=token_ids, attention_mask=mask).last_hidden_state
        return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
