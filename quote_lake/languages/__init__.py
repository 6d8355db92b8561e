"""Language data: languages/<code>/<subject>.toml."""
