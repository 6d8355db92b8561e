"""Detection of redacted areas and their legal grounds."""
