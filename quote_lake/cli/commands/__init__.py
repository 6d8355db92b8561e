"""One module for each command. Each defines `command` and imports slow libraries inside it."""
