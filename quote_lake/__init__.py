"""Quote Lake: news, assembly minutes and Wob dumps as a DuckDB lakehouse of political quotes."""

import os

# These libraries send telemetry unless it is disabled before they are imported.
os.environ.update(
    DAGSTER_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    ORT_DISABLE_TELEMETRY="1",
)
# Busy-waiting OpenMP threads halve the training speed as soon as another process uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
