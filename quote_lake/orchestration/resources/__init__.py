"""The Dagster resources that assets receive."""
