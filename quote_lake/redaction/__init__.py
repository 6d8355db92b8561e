"""Parsing, redaction and export of unreleased dossiers. All their data stays in the lake's review/ directory."""
