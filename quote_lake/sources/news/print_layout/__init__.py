"""Reconstruction of articles from printed pages."""
