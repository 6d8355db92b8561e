"""The `forget` command: remove a file and everything derived from it."""
