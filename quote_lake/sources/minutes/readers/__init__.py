"""Readers for the minutes of assemblies."""
