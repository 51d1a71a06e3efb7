"""Hides the passwords and tokens that a manifest has written out."""

import re
from typing import Any

HIDDEN = "REDACTED"

_SWITCHES = ("true", "false")

_SECRET_NAME = r"(?:token|password|passwd|secret|(?:api|access|secret|private)[-_]?key)"
_IS_SECRET = re.compile(rf"{_SECRET_NAME}$", re.IGNORECASE)
# As in a shell, a flag, YAML or JSON. What starts with `$` only refers to a value.
_ASSIGNED = re.compile(
    rf"""(?P<name>{_SECRET_NAME}\\?["']?(?:=|:[ \t]+|:(?=\\?["']))|--[\w-]{{0,40}}{_SECRET_NAME}[ ](?!-))"""
    r"""(?:(?P<quote>\\?["'])(?!\$)(?:\\.|[^\\\n])+?(?P=quote)"""
    r"""|(?!(?:true|false|null)\b)[^\s"'\\$|>{\[&*][^\s"']*?(?=[,;}\]]*(?:[\s"']|$)))""",
    re.IGNORECASE,
)
_IN_URL = re.compile(r"(?<=://)([^\s:/@]*:)(?!\$)[^\s/]+(?=@)")


def redacted(value: Any, name: str = "") -> Any:
    """`name` is that of the field, variable or parameter that holds the value."""
    if isinstance(value, list):
        before = (each if isinstance(each, str) and each.startswith("--") else "" for each in ("", *value))
        return [redacted(each, flag) for each, flag in zip(value, before, strict=False)]
    if isinstance(value, dict):
        holder = value["name"] if isinstance(value.get("name"), str) else name
        return {key: redacted(each, holder if key == "value" else key) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    if _IS_SECRET.search(name) and value and not value.startswith(("$", "--")) and value not in _SWITCHES:
        return HIDDEN
    return _IN_URL.sub(rf"\1{HIDDEN}", _ASSIGNED.sub(rf"\g<name>\g<quote>{HIDDEN}\g<quote>", value))
