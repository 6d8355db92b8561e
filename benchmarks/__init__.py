"""Benchmarks against baseline tools, in one run on one machine. docs/speed.md has the commands and results."""
