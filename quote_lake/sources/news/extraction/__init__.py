"""Extraction of quotes and their speakers from the text of an article."""
