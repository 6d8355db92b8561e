"""Parsing of Wob and Woo (Dutch freedom of information) dossiers into documents, messages and sentences."""
