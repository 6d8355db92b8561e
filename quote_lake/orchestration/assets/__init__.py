"""The Dagster assets and asset checks. Every module in this package is loaded into the definitions."""
