"""Hides the passwords and tokens that a manifest has written out."""

import json
import re
from typing import Any

from rayreconcile.manifests import ManifestError, load_embedded_yaml

HIDDEN = "REDACTED"

_SWITCHES = ("true", "false")
_YAML_FIELDS = ("runtimeEnvYAML", "serveConfigV2")

_SECRET_NAME = r"(?:token|password|passwd|secret|(?:api|access|secret|private)[-_]?key)"
_IS_SECRET = re.compile(rf"{_SECRET_NAME}$", re.IGNORECASE)
# As in a shell, a flag, YAML or JSON. What starts with `$` only refers to a value.
_ASSIGNED = re.compile(
    rf"""(?P<name>{_SECRET_NAME}\\?["']?(?:=|:[ \t]+|:(?=\\?["']))|--[\w-]{{0,40}}{_SECRET_NAME}[ ](?!-))"""
    r"""(?:(?P<quote>\\?["'])(?!\$)(?:\\.|[^\\\n])+?(?P=quote)"""
    r"""|(?!(?:true|false|null)\b)[^\s"'\\$|>{\[&*][^\s"']*?(?=[,;}\]]*(?:[\s"']|$)))""",
    re.IGNORECASE,
)
# A YAML block scalar: after `|` or `>`, the lines that are indented further than the key.
_BLOCK = re.compile(
    rf"""^(?P<key>(?P<indent>[ \t]*)(?P<item>- )?["']?[\w./-]*{_SECRET_NAME}["']?:(?:[ \t]+[&!]\S*)*[ \t]+)"""
    r"[|>][^\r\n]*+(?:(?:[ \t]*\r?\n)+(?P=indent)(?(item)  ) +[^ \r\n][^\r\n]*)+",
    re.IGNORECASE | re.MULTILINE,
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
    text = _BLOCK.sub(rf"\g<key>{HIDDEN}", value)
    text = _IN_URL.sub(rf"\1{HIDDEN}", _ASSIGNED.sub(rf"\g<name>\g<quote>{HIDDEN}\g<quote>", text))
    return _redacted_yaml(text) if name in _YAML_FIELDS else text


def _redacted_yaml(text: str) -> str:
    """YAML has more ways to write a value than patterns can know. The layout goes only if one is left."""
    try:
        content = load_embedded_yaml(text)
    except ManifestError:
        return text
    hidden = redacted(content)
    return text if hidden == content else json.dumps(hidden, indent=2)
