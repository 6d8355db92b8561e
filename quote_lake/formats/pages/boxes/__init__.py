"""Detection of filled and outlined boxes in a page image."""
