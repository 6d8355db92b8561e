"""Ingestion: copy inbox files into the lake, parse them, and cache the results. It does not depend on Dagster."""
