"""A pretrained transformer with a token classification head."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from safetensors.torch import load, save

from quote_lake.models.classifiers.neural.fitting import load_trainable_weights
from quote_lake.models.encoders import transformer
from quote_lake.models.tagger.examples import BIO_TAGS, FieldSpans, TaggerExample, decode_bio_tags, encode_bio_tags

EPOCH_COUNT = 3
MIN_TRAINING_STEPS = 120
BATCH_SIZE = 16
MAX_TOKENS = 192
LEARNING_RATE = 2e-4
HEAD_LEARNING_RATE = 5e-3
CORRECTED_EXAMPLE_REPEATS = 4
"""The oversampling factor of corrected examples. Without it, the rules' errors elsewhere outweigh them."""
IGNORE_INDEX = -100


class SpanTagger(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, base_model: str) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer, self.encoder = transformer.load_transformer(base_model)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(BIO_TAGS), device=transformer.get_device())
        # Freeze the embeddings: they are most of a multilingual model, and a few thousand clauses update few of them.
        self.encoder.get_input_embeddings().requires_grad_(False)

    def fit(self, examples: Sequence[TaggerExample]) -> SpanTagger:
        oversampled = [
            example for example in examples for _ in range(CORRECTED_EXAMPLE_REPEATS if example.human_spans else 1)
        ]
        batches = _batch_by_length(oversampled)
        step_count = max(EPOCH_COUNT * len(batches), MIN_TRAINING_STEPS)
        parameter_groups = [
            {"params": self.encoder.parameters()},
            {"params": self.head.parameters(), "lr": HEAD_LEARNING_RATE},
        ]
        optimizer = torch.optim.AdamW(parameter_groups, lr=LEARNING_RATE * 384 / max(self.head.in_features, 384))
        scheduler = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(10 * (step + 1) / step_count, 1 - step / step_count)
        )
        rng = random.Random(0)
        self.train()
        for step in range(step_count):
            if step % len(batches) == 0:
                rng.shuffle(batches)
            batch = batches[step % len(batches)]
            logits, first_tokens = self._compute_logits(batch)
            targets = torch.full(logits.shape[:2], IGNORE_INDEX)
            for row, (example, tokens) in enumerate(zip(batch, first_tokens, strict=True)):
                tags = encode_bio_tags(example.reference_spans, len(example.word_offsets))
                targets[row, list(tokens.values())] = torch.tensor([BIO_TAGS.index(tags[word]) for word in tokens])
            torch.nn.functional.cross_entropy(logits.transpose(1, 2), targets.to(logits.device)).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
        return self

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def predict_spans(self, examples: Sequence[TaggerExample]) -> list[FieldSpans]:
        self.eval()
        spans_by_quote = {}
        for batch in _batch_by_length(examples):
            logits, first_tokens = self._compute_logits(batch)
            for example, tag_indices, tokens in zip(batch, logits.argmax(-1).tolist(), first_tokens, strict=True):
                tags = [
                    BIO_TAGS[tag_indices[tokens[word]]] if word in tokens else "O"
                    for word in range(len(example.word_offsets))
                ]
                spans_by_quote[example.quote_id] = decode_bio_tags(tags)
        return [spans_by_quote[example.quote_id] for example in examples]

    def serialize_weights(self) -> bytes:
        """Return the trainable parameters in safetensors format."""
        return save({name: value.detach().cpu() for name, value in self.named_parameters() if value.requires_grad})

    def load_weights(self, weights: bytes) -> SpanTagger:
        load_trainable_weights(self, load(weights))
        return self

    def _compute_logits(self, batch: Sequence[TaggerExample]) -> tuple[Any, list[dict[int, int]]]:
        """Return the logits of each token and, for each example, a map from word index to its first token's index."""
        # Pass whole texts and map by offset, because not every tokenizer accepts a list of words.
        tokens = self.tokenizer(
            [example.text for example in batch],
            padding=True,
            truncation=True,
            max_length=MAX_TOKENS,
            return_tensors="pt",
        )
        first_tokens = []
        for row, example in enumerate(batch):
            token_indices = {
                word: tokens.char_to_token(row, start) for word, (start, _) in enumerate(example.word_offsets)
            }
            first_tokens.append({word: token for word, token in token_indices.items() if token is not None})
        return self.head(self.encoder(**tokens.to(transformer.get_device())).last_hidden_state), first_tokens


def _batch_by_length(examples: Sequence[TaggerExample]) -> list[Sequence[TaggerExample]]:
    ordered = sorted(examples, key=lambda example: len(example.text))
    return [ordered[start : start + BATCH_SIZE] for start in range(0, len(ordered), BATCH_SIZE)]
