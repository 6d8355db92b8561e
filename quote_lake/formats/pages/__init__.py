"""Extraction of the visible text and the redactions of PDFs and page images. `loader` is the entry point."""
