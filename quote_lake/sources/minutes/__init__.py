"""Assembly minutes."""
