"""The base class of the sections of quote_lake.toml."""

from pydantic import BaseModel, ConfigDict


class SettingsSection(BaseModel):
    """One table of quote_lake.toml. A field's docstring is its comment in the file that `init` writes.

    A field with `exclude=True` is a secret and is excluded from the snapshot.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
