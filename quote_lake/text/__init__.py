"""Decoding, dates, search queries and MinHash signatures."""
