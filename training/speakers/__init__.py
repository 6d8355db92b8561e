"""Rebuilds and evaluates the weights of the speaker ranker."""
