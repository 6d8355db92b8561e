"""Segmentation of a bundle of pages into documents."""
