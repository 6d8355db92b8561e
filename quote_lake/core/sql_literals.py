"""SQL literals, for statements that do not accept bound parameters."""

from collections.abc import Iterable


def format_sql_string(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def format_sql_list(values: Iterable[object]) -> str:
    return f"[{', '.join(map(format_sql_string, values))}]"
