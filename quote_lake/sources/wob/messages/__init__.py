"""E-mail messages within a document."""
