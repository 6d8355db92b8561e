"""HTTP handling: one Flask blueprint for each part of the workbench."""
