"""File formats: from bytes to structures that are independent of the source."""
