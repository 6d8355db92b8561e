"""Rosters, parties, seats and type rules."""
