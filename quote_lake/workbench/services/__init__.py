"""The queries and computations behind the pages."""
