"""The [workbench] section of quote_lake.toml."""

from typing import Literal

from pydantic import Field

from quote_lake.settings.section import SettingsSection


class WorkbenchSettings(SettingsSection):
    port: int = Field(default=8050, ge=0, le=65535)
    """The port that the workbench listens on."""
    host: str = "127.0.0.1"
    """The address that it binds to. A non-loopback address requires a password."""
    host_names: list[str] = Field(default=[], examples=[["lake.example.org"]])
    """Additional accepted host names, such as a proxy's. These also require a password."""
    password: str | None = Field(default=None, exclude=True, min_length=8, examples=["a long one of your own"])
    """The shared password that every user enters with their name."""
    law: Literal["woo", "wob"] = "woo"
    """The law under which the dossiers in inbox/review are released."""
