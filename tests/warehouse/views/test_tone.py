"""The tone tables and views."""

import numpy as np

from quote_lake.core.labels import EMOTIONS
from quote_lake.models.tasks.tone import clusters


def test_quotes_cluster_by_polarity_and_dominant_emotion(database):
    for number, party, label, present in (
        (3, "Hill", "negative", {"fear": 0.9, "anger": 0.6}),
        (2, "Dale", "neutral", {}),
    ):
        for quote_id in database.insert_quotes(number, "Ane", party=party):
            database.insert_row("predictions", quote_id=quote_id, task="polarity", label=label)
            for name, probability in present.items():
                database.insert_row(
                    "predictions",
                    quote_id=quote_id,
                    task="emotion",
                    target=name,
                    label="present",
                    probability=probability,
                )
    database.db.execute("update predictions set probabilities = map([label], [1.0])")
    features = np.array([row for (row,) in database.fetch_rows("select features from stage.tone_features")])
    assert features[:, 3 + EMOTIONS.index("fear")].sum() == 3
    for number, centre in enumerate(clusters.fit_cluster_centres(features), start=1):
        database.insert_row(
            "model.tone_centres", cluster=number, name=clusters.format_cluster_name(centre), centre=centre.tolist()
        )
    assert database.fetch_rows("select name, quotes from tone_clusters order by cluster") == [
        ("negative, fear", 3),
        ("neutral", 2),
    ]
    actual = database.fetch_rows("select party, label, share from tone_by_party where task = 'emotion'")
    assert actual == [("Dale", "none", 1), ("Hill", "fear", 1)]


def test_human_label_overrides_predicted_tone(database):
    corrected, _ = ids = database.insert_quotes(2, "Ane", party="Hill", role_type="expert")
    for quote_id in ids:
        database.insert_row("predictions", quote_id=quote_id, task="polarity", label="negative", probability=0.6)
        database.insert_row(
            "predictions", quote_id=quote_id, task="emotion", target="fear", label="present", probability=0.9
        )
        database.insert_row(
            "predictions", quote_id=quote_id, task="emotion", target="joy", label="absent", probability=0.8
        )
    database.db.execute("update predictions set probabilities = map([label], [probability])")
    database.insert_label(corrected, "positive", task="polarity", target=None)
    database.insert_label(corrected, "present", task="emotion", target="joy")
    assert database.fetch_rows("select role_type, label, share from tone_by_role") == [
        ("expert", label, 0.5) for label in ("fear", "joy", "negative", "positive")
    ]
    assert database.fetch_rows(f"select features[:3] from tones where quote_id = '{corrected}'") == [([1, 0, 0],)]
