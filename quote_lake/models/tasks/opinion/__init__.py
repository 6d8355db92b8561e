"""The opinion task, with its weak supervision, candidates and metrics."""
