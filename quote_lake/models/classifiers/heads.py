"""Linear heads on character n-grams and cached embeddings."""

from quote_lake.models.classifiers.linear import LinearClassifier
from quote_lake.models.features.blocks import CHARACTER_NGRAMS, SPEAKER_BLOCKS, WORD_NGRAMS, EmbeddingBlock

TEXT_CLASSIFIER = LinearClassifier("text", (CHARACTER_NGRAMS, WORD_NGRAMS, EmbeddingBlock()))
TEXT_AND_SPEAKER_CLASSIFIER = LinearClassifier("text_and_speaker", (*TEXT_CLASSIFIER.blocks, *SPEAKER_BLOCKS))

CANDIDATES = [
    LinearClassifier("characters", (CHARACTER_NGRAMS,)),
    LinearClassifier("embedding", (EmbeddingBlock(),)),
    TEXT_CLASSIFIER,
    TEXT_AND_SPEAKER_CLASSIFIER,
]
