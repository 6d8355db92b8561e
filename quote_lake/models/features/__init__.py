"""The features that classifiers compute from a row."""
