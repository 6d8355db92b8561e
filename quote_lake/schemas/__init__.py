"""The row types of the tables that Python loads into the warehouse, as frozen dataclasses."""
