/*
about = """The ingestion time of each file. It is separate from `files`, so that `files` does not depend on when a run \
happened."""

[columns]
arrived_at = "When a run first ingested the file, in UTC."
*/
select file_id, arrived_at from input.arrivals
