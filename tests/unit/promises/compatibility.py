"""Finds what a release promised and today's code no longer gives.

A surface is a tree. A mapping or a list may gain entries, and any other value must stay. Two keys differ:
`order` may grow only at its end, and `limits`, which is what users must meet, may only get looser.
"""

from rayreconcile_api.v1.service import ONE_GATEWAY

IN_PLACE_OF_REQUIRED = {ONE_GATEWAY: "gatewayClassName"}
"""Rules that took the place of a required field, and pass whatever has that field and no newer one."""

_ANY_VALUE = "x-kubernetes-preserve-unknown-fields"
"""A schema with this and no `type` takes a value of any type."""


def breaks(released, today, path=""):
    if isinstance(released, dict) and isinstance(today, dict):
        return [each for key in released | today for each in _entry(key, released, today, f"{path}/{key}")]
    if isinstance(released, list) and isinstance(today, list):
        return [f"{path}: {each} is gone" for each in released if each not in today]
    return [] if released == today else [f"{path}: was {released}, is {today}"]


def _entry(key, released, today, path):
    old, new = released.get(key), today.get(key)
    # Under `fields`, as in a container's resources, these two are only names.
    is_name = path.split("/")[-2] in ("fields", "defaults", "members")
    if key == "limits" and not is_name:
        old, new = old or {}, new or {}
        old = _with_implied_rules(old)
        return [
            f"{path}/{name}: was {old.get(name)}, is {limit}"
            for name, limit in new.items()
            if _tighter(name, old.get(name), limit)
        ]
    if key not in released:
        return [f"{path}: was any, is {new}"] if key == "type" and released.get(_ANY_VALUE) else []
    if key not in today:
        if key == "type" and today.get(_ANY_VALUE):
            return []
        return [f"{path} is gone"]
    if key == "order" and not is_name:
        return [] if new[: len(old)] == old else [f"{path}: was {old}, is {new}"]
    return breaks(old, new, path)


def _with_implied_rules(limits):
    implied = [rule for rule, field in IN_PLACE_OF_REQUIRED.items() if field in limits.get("required", ())]
    return limits | {"x-kubernetes-validations": [*limits.get("x-kubernetes-validations", ()), *implied]}


def _tighter(name, old, new):
    if old is None:
        return new != []
    if name in ("enum", "anyOf"):
        return any(each not in new for each in old)
    if name == "x-kubernetes-list-map-keys":
        return old != new
    if isinstance(new, list):
        return any(each not in old for each in new)
    if name.startswith("min"):
        return new > old
    if name.startswith("max"):
        return new < old
    return old != new
