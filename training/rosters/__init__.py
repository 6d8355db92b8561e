"""Rebuild the bundled rosters."""
