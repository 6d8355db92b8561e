"""The tone lexicon, and the polarity and emotion models trained on seed sentences."""

from types import SimpleNamespace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.tasks.tone import emotion, polarity, seeds
from quote_lake.models.tasks.tone.lexicon import TONES, count_tones
from quote_lake.settings.models import ModelSettings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Det er gode nyheder.", {"positive": 1}),
        ("Det er ikke godt.", {"not positive": 1}),
        ("Ikke i dag, men godt er det.", {"positive": 1}),
        ("Vi er BEKYMREDE.", {"negative": 1, "fear": 1}),
        ("Et trafikproblem.", {"negative": 1}),
        ("Borgmesteren og en talskvinde medbringer svarmuligheder.", {}),
    ],
)
def test_lexicon_handles_inflection_compounds_and_negation(text, expected):
    assert count_tones(text, "da") == expected


@given(st.text(), st.sampled_from(["da", "ja", "xx"]))
def test_lexicon_returns_only_known_tones_for_any_input(text, language):
    assert set(count_tones(text, language)) <= set(TONES)


@pytest.fixture(scope="module")
def fit_and_predict():
    features = FeatureProvider(ModelSettings())

    def predict_labels(task, examples, texts):
        classifier, labels = task.candidates[0], sorted(set(examples["label"]))
        examples = examples.with_columns(y=pl.col("label").rank("dense").cast(int) - 1)
        try:
            state = classifier.fit(examples, labels, SimpleNamespace(features=features))
        except ModelUnavailableError as error:
            pytest.skip(str(error))
        scores = classifier.predict_scores(state, pl.DataFrame({"text": texts, "language": "mul"}), features)
        return [labels[best] for best in scores.argmax(axis=1)]

    return predict_labels


def test_seed_sentences_train_polarity_with_and_without_a_lexicon(fit_and_predict):
    expected = {
        "Havnen er en kæmpe gevinst for øen, og vi er så glade.": "positive",
        "Færgen er elendig, og ministeren har svigtet os.": "negative",
        "Færgen sejler fra den østlige mole klokken syv.": "neutral",
        "The harbour is a dangerous, shameful mess.": "negative",
        "新しい図書館は素晴らしく、とても嬉しいです。": "positive",
    }
    assert fit_and_predict(polarity.TASK, seeds.load_polarity_seeds(), list(expected)) == list(expected.values())


def test_seed_sentences_train_emotions(fit_and_predict):
    texts = ["Jeg er så bange for, at diget bryder sammen.", "Vi er lykkelige og glade for sejren.", "Toget går kl. 7."]
    actual = {
        name: fit_and_predict(emotion.TASK, seeds.load_emotion_seeds().filter(target=name), texts)
        for name in ("fear", "joy")
    }
    assert actual == {"fear": ["present", "absent", "absent"], "joy": ["absent", "present", "absent"]}


def test_seed_sentences_are_not_used_for_validation():
    assert not set(seeds.load_polarity_seeds()["origin"]) & set(polarity.TASK.validation_origins)
