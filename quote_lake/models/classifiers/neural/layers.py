"""The papers' networks over word vectors. Stored models contain the attribute names, so do not rename them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence


@dataclass(frozen=True)
class NetworkShape:
    input_size: int
    """The dimension of a word vector."""
    context_size: int
    hidden_size: int
    label_count: int
    dropout: float

    def build_head(self, feature_count: int) -> nn.Module:
        return nn.Sequential(
            nn.Dropout(self.dropout),
            nn.Linear(feature_count, self.hidden_size),
            nn.ReLU(),
            nn.Linear(self.hidden_size, self.label_count),
        )


class ConditionalLstm(nn.Module):  # type: ignore[misc]
    """An LSTM over words whose initial state is computed from the party and the speaker."""

    def __init__(self, shape: NetworkShape) -> None:
        super().__init__()
        self.condition = nn.Linear(shape.context_size, shape.hidden_size)
        self.lstm = nn.LSTM(shape.input_size, shape.hidden_size, batch_first=True)
        self.head = shape.build_head(shape.hidden_size)

    def forward(self, texts: Sequence[np.ndarray], context: Tensor) -> Tensor:
        initial_state = self.condition(context)[None]
        _, (final_state, _) = self.lstm(
            _pack_sequences(*_pad_texts(texts, context)), (initial_state.tanh(), initial_state)
        )
        return self.head(final_state[0])


class QuoteLstm(nn.Module):  # type: ignore[misc]
    """A single LSTM step over the quote's mean word vector, concatenated with the party and speaker features."""

    def __init__(self, shape: NetworkShape, is_bidirectional: bool = False) -> None:
        super().__init__()
        self.lstm = nn.LSTM(
            shape.input_size + shape.context_size, shape.hidden_size, batch_first=True, bidirectional=is_bidirectional
        )
        self.head = shape.build_head(shape.hidden_size * (1 + is_bidirectional))

    def forward(self, texts: Sequence[np.ndarray], context: Tensor) -> Tensor:
        means = torch.tensor(np.array([text.mean(axis=0, dtype=np.float32) for text in texts]), device=context.device)
        step = torch.cat([nn.functional.normalize(means), context], dim=1)
        return self.head(self.lstm(step[:, None])[0][:, 0])


class SequenceNetwork(nn.Module):  # type: ignore[misc]
    """A convolution, a biLSTM or both, followed by max pooling or attention pooling."""

    def __init__(
        self, shape: NetworkShape, uses_convolution: bool, uses_lstm: bool, uses_attention: bool = False
    ) -> None:
        super().__init__()
        width = shape.hidden_size if uses_convolution else shape.input_size
        self.convolution = nn.Conv1d(shape.input_size, shape.hidden_size, 3, padding=1) if uses_convolution else None
        self.lstm = nn.LSTM(width, shape.hidden_size, batch_first=True, bidirectional=True) if uses_lstm else None
        width = 2 * shape.hidden_size if uses_lstm else width
        self.attention = (
            nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1)) if uses_attention else None
        )
        self.head = shape.build_head(width + shape.context_size)

    def forward(self, texts: Sequence[np.ndarray], context: Tensor) -> Tensor:
        x, lengths = _pad_texts(texts, context)
        padding = (torch.arange(x.shape[1]) >= lengths[:, None])[..., None].to(x.device)
        if self.convolution:
            x = self.convolution(x.transpose(1, 2)).transpose(1, 2).relu()
        if self.lstm:
            x = pad_packed_sequence(self.lstm(_pack_sequences(x, lengths))[0], batch_first=True)[0]
        if self.attention:
            pooled = (x * self.attention(x).masked_fill(padding, -torch.inf).softmax(dim=1)).sum(dim=1)
        else:
            pooled = x.masked_fill(padding, -torch.inf).amax(dim=1)
        return self.head(torch.cat([pooled, context], dim=1))


def _pad_texts(texts: Sequence[np.ndarray], device_reference: Tensor) -> tuple[Tensor, Tensor]:
    tensors = [torch.tensor(text, dtype=torch.float32) for text in texts]
    return pad_sequence(tensors, batch_first=True).to(device_reference.device), torch.tensor(
        [len(text) for text in texts]
    )


def _pack_sequences(x: Tensor, lengths: Tensor) -> object:
    return pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
