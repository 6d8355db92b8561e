"""Task definitions. Each task module defines a `TASK`, which is listed in models/registry.py."""
