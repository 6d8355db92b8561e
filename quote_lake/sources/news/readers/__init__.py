"""Readers for news files: archive exports, web pages, tables and single articles."""
