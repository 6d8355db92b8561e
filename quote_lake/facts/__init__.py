"""Bundled facts about parties, seats, roles and employers, as data files."""
