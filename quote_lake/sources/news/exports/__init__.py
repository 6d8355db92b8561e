"""Parsers for the exports of media archives, which hold many articles in one file."""
