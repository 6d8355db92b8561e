"""The private DuckDB database: building, validating and publishing its relations."""
