"""The validated contents of quote_lake.toml."""
