"""Fetch the feeds in the settings into raw/. Only a run that has feeds imports this package."""
