"""Six tone clusters: k-means on three polarity probabilities and the dominant emotion, as in QuoteSelector."""

import numpy as np

from quote_lake.core.labels import EMOTIONS, LABELS_BY_TASK
from quote_lake.schemas.models import ToneCentre
from quote_lake.warehouse.database import Warehouse

CLUSTER_COUNT = 6
SAMPLE_SIZE = 20_000


def update_tone_clusters(warehouse: Warehouse) -> None:
    """Refit the cluster centres if the tone features have changed. SQL assigns each quote to the nearest centre."""
    basis = warehouse.build_relation("stage.tone_features")
    if not warehouse.fetch_rows("from model.tone_centres where basis = ?", basis):
        rows = warehouse.fetch_rows(f"select features from stage.tone_features order by quote_id limit {SAMPLE_SIZE}")
        centres = enumerate(fit_cluster_centres(np.array([features for (features,) in rows])) if rows else [], start=1)
        warehouse.load_table(
            ToneCentre,
            [ToneCentre(number, format_cluster_name(centre), tuple(centre), basis) for number, centre in centres],
        )


def fit_cluster_centres(features: np.ndarray) -> list[np.ndarray]:
    """Return the k-means centres of `features`, in descending order of cluster size."""
    from sklearn.cluster import KMeans

    cluster_count = min(CLUSTER_COUNT, len(np.unique(features, axis=0)))
    kmeans = KMeans(cluster_count, n_init=10, random_state=0).fit(features)
    return list(kmeans.cluster_centers_[np.argsort(-np.bincount(kmeans.labels_), kind="stable")].round(4))


def format_cluster_name(centre: np.ndarray) -> str:
    polarities, emotions = np.split(centre, [len(LABELS_BY_TASK["polarity"])])
    polarity = LABELS_BY_TASK["polarity"][polarities.argmax()]
    if emotions.sum() < 0.5:
        return polarity
    return f"{polarity}, {EMOTIONS[emotions.argmax()] if emotions.max() >= 0.5 else 'mixed emotions'}"
