"""The `quote-lake` command line."""
