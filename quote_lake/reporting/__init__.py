"""Outputs of a published lake: the report, exports, frozen snapshots and the data dictionary."""
