"""Candidate evaluation: folds, cross-validation, calibration, metrics and promotion."""
