"""Extraction of turns, speakers and debate stances from minutes."""
