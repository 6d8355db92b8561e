"""The speaker ranker: a conditional logit model over the options of each utterance, which abstains when unsure."""

import math
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from quote_lake.sources.news.extraction.entities import NewsEntity
from quote_lake.sources.news.extraction.speaker_options import SpeakerOption

type FeatureWeights = Mapping[str, float]

WEIGHTS_PATH = Path(__file__).with_name("speaker_weights.toml")
MIN_SPEAKER_PROBABILITY = 0.65
"""The ranker abstains below this probability."""
MIN_CANDIDATE_PROBABILITY = 0.001
"""Less probable entities are dropped from a ranking, which bounds its size along a chain of links."""


@dataclass(frozen=True, slots=True)
class SpeakerRanking:
    probabilities: Mapping[NewsEntity, float]
    """The probability of each entity, highest first."""
    method: str

    @property
    def top_entity(self) -> NewsEntity:
        return next(iter(self.probabilities))

    @property
    def speaker(self) -> NewsEntity | None:
        """The most probable entity, which may be unnamed, or None if the ranker abstains."""
        if self.top_entity.name:
            probability = self.probabilities[self.top_entity]
        else:
            probability = sum(value for entity, value in self.probabilities.items() if not entity.name)
        return self.top_entity if probability >= MIN_SPEAKER_PROBABILITY else None


@cache
def load_default_weights() -> FeatureWeights:
    return tomllib.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))


def rank_speakers(option_lists: Sequence[Sequence[SpeakerOption]], weights: FeatureWeights) -> list[SpeakerRanking]:
    """Return a ranking for each item of `option_lists`, as built by `build_speaker_options`."""
    rankings: dict[int, SpeakerRanking] = {}
    has_links = [isinstance(options[-1].target, int) for options in option_lists]
    for index in sorted(range(len(option_lists)), key=has_links.__getitem__):
        rankings[index] = _rank_options(option_lists[index], rankings, weights)
    return [rankings[index] for index in range(len(option_lists))]


def _rank_options(
    options: Sequence[SpeakerOption], rankings: Mapping[int, SpeakerRanking], weights: FeatureWeights
) -> SpeakerRanking:
    """Apply a softmax to `options`, and distribute the probability of each link by the ranking of its target."""
    scores = [sum([weights.get(feature, 0.0) for feature in option.features]) for option in options]
    max_score = max(scores)
    exponentials = [math.exp(score - max_score) for score in scores]
    total = sum(exponentials)
    probabilities: defaultdict[NewsEntity, float] = defaultdict(float)
    best_methods: dict[NewsEntity, tuple[bool, float, str]] = {}
    for option, exponential in zip(options, exponentials, strict=True):
        shares = rankings[option.target].probabilities if isinstance(option.target, int) else {option.target: 1.0}
        for entity, share in shares.items():
            probability = share * exponential / total
            probabilities[entity] += probability
            # A link within a run explains a speaker better than the narration before the run does.
            explanation = (option.method in ("run", "next") and share > 0.5, probability, option.method)
            best_methods[entity] = max(best_methods.get(entity, explanation), explanation)
    entities = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    return SpeakerRanking(
        {entity: probabilities[entity] for entity in entities if probabilities[entity] >= MIN_CANDIDATE_PROBABILITY},
        best_methods[entities[0]][-1],
    )
