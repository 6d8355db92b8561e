"""Generators of the invented demo inbox."""
