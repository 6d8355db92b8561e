"""All MLflow calls."""
