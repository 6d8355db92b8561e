"""Generate the commented quote_lake.toml from `Settings`, so that the two stay in sync."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from quote_lake.settings.schema import Settings
from quote_lake.settings.section import SettingsSection


def render_settings_template() -> str:
    lines = ["## Settings of this lake. Each is optional: remove the # from a line to change it."]
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, SettingsSection):
            lines += ["", f"[{name}]"]
            for key, item in type(field.default).model_fields.items():
                lines += [*_format_comment(item), f"# {key} = {_format_toml_value(_get_example_value(item))}"]
        else:
            lines += [
                "",
                *_format_comment(field),
                *(f"# {line}" for line in _format_toml_tables(name, _get_example_value(field))),
            ]
    return "\n".join(lines) + "\n"


def _format_comment(field: FieldInfo) -> list[str]:
    return [f"## {line}" for line in (field.description or "").splitlines()]


def _get_example_value(field: FieldInfo) -> Any:
    value = field.examples[0] if field.examples else field.get_default(call_default_factory=True)
    return to_jsonable_python(value, fallback=str)


def _format_toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ "
            + ", ".join(f"{_format_toml_value(key)} = {_format_toml_value(item)}" for key, item in value.items())
            + " }"
        )
    return json.dumps(value, ensure_ascii=False)


def _format_toml_tables(name: str, table: dict[str, Any] | list[dict[str, Any]]) -> Iterator[str]:
    if isinstance(table, list):
        yield from (line for entry in table for line in _format_toml_tables(f"[{name}]", entry))
        return
    if scalar_lines := [
        f"{key} = {_format_toml_value(value)}" for key, value in table.items() if not isinstance(value, dict)
    ]:
        yield from (f"[{name}]", *scalar_lines)
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _format_toml_tables(f"{name}.{key}", value)
