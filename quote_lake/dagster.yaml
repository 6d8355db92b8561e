# Dagster reads this from DAGSTER_HOME only, so every lake gets a copy in its dagster/ directory.
telemetry:
  enabled: false
nux:
  enabled: false
# A run would print each of its events on the terminal of `ui`. Dagster's page shows them all.
python_logs:
  python_log_level: WARNING
# Capturing a step's output would hide the progress bars, and keep whatever a library prints of a file.
# Dagster has this class under no other module name.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
