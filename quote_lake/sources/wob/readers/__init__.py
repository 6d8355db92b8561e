"""Readers for the file formats of Wob and Woo dossiers."""
