"""Tests of every candidate on the same small set of examples."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from quote_lake.core.errors import ModelUnavailableError
from quote_lake.models.artifact import TrainedModel
from quote_lake.models.classifiers.neural.network import NeuralClassifier
from quote_lake.models.datasets.corpus import TrainingCorpus
from quote_lake.models.encoders.word_vectors import compute_word_vectors
from quote_lake.models.evaluation.comparison import CandidateComparison
from quote_lake.models.features.provider import FeatureProvider
from quote_lake.models.registry import CLASSIFIERS, find_candidate, find_task, get_candidates
from quote_lake.models.training import load_training_examples
from quote_lake.settings.models import ModelSettings
from tests.support.models import CUES, open_model_context

STANCE = find_task("stance", "da")
EDGE_CASE_TEXTS = ["", " ", "?", "\x00", "😀" * 50, "議案に賛成します", "ulve " * 3000]


@pytest.fixture(scope="module")
def comparison(trained_lake):
    with open_model_context(trained_lake) as context:
        corpus = TrainingCorpus(
            context.warehouse, FeatureProvider(context.create_feature_provider().settings), STANCE, "da"
        )
        comparison = CandidateComparison(corpus, load_training_examples(corpus))
        comparison.__dict__["rows"] = comparison.rows.with_columns(pl.col("fold") % 3)
        yield comparison


@pytest.mark.parametrize("name", sorted(CLASSIFIERS.keys() - {"majority", "llm"}))
def test_candidate_learns_round_trips_and_accepts_any_text(name, comparison, tmp_path, monkeypatch):
    classifier = find_candidate(STANCE, name)
    if isinstance(classifier, NeuralClassifier):
        # An epoch has three steps here, so the default early stopping can trigger before the loss starts to fall.
        monkeypatch.setattr("quote_lake.models.classifiers.neural.fitting.EARLY_STOPPING_PATIENCE", 100)
        classifier = replace(classifier, max_epochs=60 if name.startswith("quote_") else 20, rate=0.005)
    trial = comparison.evaluate_classifier(classifier)
    assert trial.macro_f1 > 0.5

    model = comparison.fit_final_model(trial)
    model.save(tmp_path / "model.npz")
    rows = pl.DataFrame({"text": [*CUES.values(), *EDGE_CASE_TEXTS]})
    predictions = TrainedModel.load(tmp_path / "model.npz").predict(rows)
    assert predictions.equals(model.predict(rows))
    assert predictions["probabilities"].list.sum().to_numpy() == pytest.approx(1, abs=1e-3)
    if not classifier.uses_speaker:
        predictions_with_speaker = model.predict(
            rows.with_columns(party=pl.lit("Venstre"), speaker=pl.lit("Bo Venstresen"))
        )
        assert predictions_with_speaker["probabilities"].equals(predictions["probabilities"])


def test_shuffled_labels_score_at_chance_and_are_not_validated(comparison):
    shuffled = comparison.examples.with_columns(pl.col("label").shuffle(seed=1))
    shuffled_comparison = CandidateComparison(comparison.corpus, shuffled)
    trial = shuffled_comparison.evaluate_classifier(find_candidate(STANCE, "text_and_speaker"))
    assert (
        trial.macro_f1 < 0.45
        and shuffled_comparison.testable_keys
        and not shuffled_comparison.find_validated_keys(trial)
    )


def test_loading_rejects_a_model_of_another_candidate_version(comparison, tmp_path, monkeypatch):
    comparison.fit_final_model(comparison.evaluate_classifier(find_candidate(STANCE, "characters"))).save(
        tmp_path / "model.npz"
    )
    monkeypatch.setitem(CLASSIFIERS, "characters", replace(CLASSIFIERS["characters"], version=2))
    with pytest.raises(ModelUnavailableError, match="another version"):
        TrainedModel.load(tmp_path / "model.npz")


def test_stored_model_is_evaluated_on_out_of_fold_and_new_predictions(comparison):
    earlier_comparison = CandidateComparison(comparison.corpus, comparison.examples[:70])
    trial = earlier_comparison.evaluate_classifier(find_candidate(STANCE, "characters"))
    reevaluated = comparison.evaluate_stored_model(earlier_comparison.fit_final_model(trial))
    assert reevaluated.rows["predicted"][:70].equals(trial.rows["predicted"])
    assert len(reevaluated.rows) == 90 and reevaluated.macro_f1 > 0.7


def test_text_only_task_has_no_speaker_aware_candidate():
    candidates = get_candidates(find_task("polarity", "da"))
    assert "quote_lstm" in candidates and not any(candidate.uses_speaker for candidate in candidates.values())


@pytest.mark.parametrize("ending", ["\n", " \n", "\r\n"])
def test_word_vectors_are_read_from_a_fasttext_file(tmp_path, ending):
    (tmp_path / "da.vec").write_text(ending.join(["3 2", "ulve 1 2", '" 3 4', "Får 5 6.5", ""]), newline="")
    features = FeatureProvider(ModelSettings(word_vectors={"da": str(tmp_path / "da.vec")}))
    vectors, empty_text_vectors = compute_word_vectors(['Ulve "Får ukendt', ""], "da", features)
    assert vectors.tolist() == [[1, 2], [3, 4], [5, 6.5], [0, 0]] and not np.any(empty_text_vectors)


def test_error_names_a_missing_fasttext_file():
    with pytest.raises(ModelUnavailableError, match=r"gone\.vec"):
        compute_word_vectors(["ulve"], "da", FeatureProvider(ModelSettings(word_vectors={"da": "gone.vec"})))


def test_windows_cover_the_start_and_end_of_a_long_speech(encoder):
    from quote_lake.models.classifiers.neural.windows import WindowedTransformer

    network = WindowedTransformer(str(encoder), 1, 2, 0)
    windows = network.split_windows("skyde " + "heden " * 5000 + "frede")
    first, last = (network.tokenizer.decode(windows[index]) for index in (0, -1))
    assert len(windows) == 8 and "skyde" in first and "frede" in last


def test_gradient_checkpointing_bounds_memory_and_preserves_gradients(encoder):
    import torch

    from quote_lake.models.classifiers.neural.windows import WindowedTransformer

    network = WindowedTransformer(str(encoder), 1, 2, 0).eval()

    def run_training_step(speech_count):
        saved_sizes = []
        network.zero_grad()
        with torch.autograd.graph.saved_tensors_hooks(
            lambda tensor: saved_sizes.append(tensor.numel()) or tensor, lambda tensor: tensor
        ):
            scores = network(["heden frede " * 2500] * speech_count, torch.zeros(speech_count, 1))
        scores[:, 0].mean().backward()
        return sum(saved_sizes), network.body.embeddings.LayerNorm.weight.grad.clone()

    (small_batch_elements, small_batch_gradient), (large_batch_elements, large_batch_gradient) = (
        run_training_step(4),
        run_training_step(16),
    )
    assert large_batch_elements < 1.2 * small_batch_elements
    assert small_batch_gradient.any() and torch.allclose(small_batch_gradient, large_batch_gradient, atol=1e-5)
