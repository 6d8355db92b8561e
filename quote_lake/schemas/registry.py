"""Every table that Python loads into the warehouse."""

from quote_lake.schemas import annotations, documents, feeds, inputs, models, pages, reference, sources
from quote_lake.schemas.base import TABLES_BY_RECORD

SCHEMA_MODULES = (annotations, documents, feeds, inputs, models, pages, reference, sources)
"""Importing a module declares its tables."""
TABLES = {table.name: table for table in TABLES_BY_RECORD.values()}
