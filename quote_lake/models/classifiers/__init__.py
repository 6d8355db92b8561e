"""Classifier implementations. `train --all` evaluates the `CANDIDATES` of these modules on every task."""
