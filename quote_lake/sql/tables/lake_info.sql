/*
about = "The run that published this snapshot, and its settings."

[columns]
run_id = "The Dagster run."
snapshot = "The snapshot's directory name in snapshots/."
published_at = "The publication time, in UTC."
previous_published_at = "The publication time of the previous snapshot."
format_version = "The version of the lake's stored format."
software_version = "The version of Quote Lake."
fingerprint = "A hash of all inputs of the snapshot. A run with an unchanged fingerprint publishes nothing."
settings = "quote_lake.toml as JSON, with defaults and without secrets."
*/
select *, (select json_group_object(section || '.' || name, value::json) from input.settings) as settings
from input.run
