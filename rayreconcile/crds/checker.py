"""Checks a value against a CRD's schema as the API server does, and fills in the defaults."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from rayreconcile.crds.embedded import QUANTITY, WRITTEN_OUT
from rayreconcile.spelling import near_miss, suggesting
from rayreconcile_api.base import Json
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.v1.service import ONE_GATEWAY

RULES: dict[str, Callable[[Any, Any], bool]] = {
    "self == oldSelf": lambda new, old: old in (None, new),
    "self in ['ray.io/kuberay-operator', 'kueue.x-k8s.io/multikueue']": (
        lambda new, _: new in ("ray.io/kuberay-operator", "kueue.x-k8s.io/multikueue")
    ),
    "!(has(self.jobStatus) && has(self.jobDeploymentStatus))": (
        lambda new, _: not {"jobStatus", "jobDeploymentStatus"} <= new.keys()
    ),
    "has(self.jobStatus) || has(self.jobDeploymentStatus)": (
        lambda new, _: "jobStatus" in new or "jobDeploymentStatus" in new
    ),
    "!((has(self.onSuccess) || has(self.onFailure)) && has(self.deletionRules))": (
        lambda new, _: not (("onSuccess" in new or "onFailure" in new) and "deletionRules" in new)
    ),
    "((has(self.onSuccess) && has(self.onFailure)) || has(self.deletionRules))": (
        lambda new, _: {"onSuccess", "onFailure"} <= new.keys() or "deletionRules" in new
    ),
    "self.leaseDurationSeconds > self.renewDeadlineSeconds": (
        lambda new, _: _exceeds(new, "leaseDurationSeconds", "renewDeadlineSeconds")
    ),
    "self.renewDeadlineSeconds > self.retryPeriodSeconds": (
        lambda new, _: _exceeds(new, "renewDeadlineSeconds", "retryPeriodSeconds")
    ),
    ONE_GATEWAY: (
        lambda new, _: not new.get("gatewayClassName") if "gatewayRef" in new else "gatewayClassName" in new
    ),
}
"""Each CEL rule of the CRDs, as a function of the new value and the stored one."""

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "a mapping"),
    "array": ((list,), "a list"),
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "int-or-string": ((int, str), "a whole number or a string"),
}
_FOUND = {
    dict: "a mapping",
    list: "a list",
    str: "a string",
    bool: "a boolean",
    int: "a number",
    float: "a decimal number",
}
_BITS = {"int32": 31, "int64": 63}
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Fault:
    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Checker:
    """Goes on after a fault, so that one run finds them all. Only enums and quantities are ever quoted."""

    def __init__(self) -> None:
        self.faults: list[Fault] = []

    def conform(self, value: Any, schema: Json, path: str = "", old: Any = None) -> Any:
        """The value as it would be stored, less what is at fault. None if nothing of it can be kept."""
        if schema.get("x-kubernetes-preserve-unknown-fields"):
            return value
        if fault := _type_fault(value, schema):
            return self._refuse(path, fault)
        if isinstance(value, dict):
            value = self._mapping(value, schema, path, old if isinstance(old, dict) else {})
        elif isinstance(value, list):
            value = self._list(value, schema, path)
        elif fault := next(_scalar_faults(value, schema), ""):
            return self._refuse(path, fault)
        for rule in schema.get("x-kubernetes-validations", ()):
            if not RULES[rule["rule"]](value, old):
                self._refuse(path, rule["message"])
        return value

    def _refuse(self, path: str, message: str) -> Any:
        self.faults.append(Fault(path.removeprefix("."), message))

    def _mapping(self, value: Json, schema: Json, path: str, old: Json) -> Json:
        fields, free = schema.get("properties", {}), schema.get("additionalProperties")
        # `kubectl apply` drops an empty key unchecked, such as the `creationTimestamp: null` of Go's tools.
        given = {name: each for name, each in value.items() if each is not None}
        defaults = {name: deepcopy(each["default"]) for name, each in fields.items() if "default" in each}
        present = defaults | (given if free else self._known(given, fields, path))
        for name in schema.get("required", ()):
            if name not in present:
                self._refuse(f"{path}.{name}", "is required")
        kept = (
            (name, self.conform(each, free or fields[name], f"{path}.{name}", old.get(name)))
            for name, each in present.items()
        )
        return {name: each for name, each in kept if each is not None}

    def _known(self, value: Json, fields: Json, path: str) -> Json:
        """A misspelt field is checked under its right name, so that one typo gives one error."""
        known = {}
        for name, each in value.items():
            meant = name if name in fields else near_miss(name, fields)
            if meant != name:
                hint = suggesting(meant) or _misplaced(name, fields)
                self._refuse(f"{path}.{name}", f"unknown field{hint}")
            if meant == name or (meant and meant not in value and not _type_fault(each, fields[meant])):
                known[meant] = each
        return known

    def _list(self, value: list[Any], schema: Json, path: str) -> list[Any]:
        items = (self.conform(each, schema["items"], f"{path}[{index}]") for index, each in enumerate(value))
        kept = [each for each in items if each is not None]
        if len(value) < schema.get("minItems", 0):
            self._refuse(path, f"needs at least {schema['minItems']} item")
        if schema.get("x-kubernetes-list-type") == "set":
            identities = [str(each) for each in kept]
        else:
            keys = schema.get("x-kubernetes-list-map-keys", ())
            identities = [" and ".join(f"{key} {each[key]}" for key in keys if key in each) for each in kept]
        for identity, uses in Counter(filter(None, identities)).items():
            if uses > 1:
                self._refuse(path, f"has {identity} {uses} times")
        return kept


def _exceeds(value: Json, larger: str, smaller: str) -> bool:
    """True also if one of the two is missing, as it has then been refused on its own account."""
    return not {larger, smaller} <= value.keys() or bool(value[larger] > value[smaller])


def _misplaced(name: str, fields: Json) -> str:
    """A line that is indented too little lands one level above its place."""
    homes = [home for home, each in fields.items() if name in each.get("items", each).get("properties", ())]
    return f" (does it belong under {' or '.join(homes)}?)" if 0 < len(homes) < 4 else ""


def _type_fault(value: Any, schema: Json) -> str:
    types, wanted = _TYPES[schema.get("type", "int-or-string")]
    if type(value) in types:
        return ""
    cure = "; put it in quotes" if str in types and isinstance(value, int | float) else ""
    return f"must be {wanted}, not {_FOUND.get(type(value), 'empty')}{cure}"


def _scalar_faults(value: Any, schema: Json) -> Iterator[str]:
    if (choices := schema.get("enum")) and value not in choices:
        yield f"{value[:80]!r} is not one of {', '.join(choices)}{suggesting(near_miss(value, choices))}"
    if isinstance(value, str):
        yield from _text_faults(value, schema)
        return
    if value < schema.get("minimum", value):
        yield f"must be at least {schema['minimum']}"
    if value > schema.get("maximum", value):
        yield f"must be at most {schema['maximum']}"
    # The server stores a larger one, which a typed client such as Kueue then cannot read.
    if (bits := _BITS.get(schema.get("format", ""))) and not -(2**bits) <= value < 2**bits:
        yield f"must be between {-(2**bits)} and {2**bits - 1}"


def _text_faults(text: str, schema: Json) -> Iterator[str]:
    if len(text) < schema.get("minLength", 0):
        yield "cannot be empty"
    if len(text) > schema.get("maxLength", len(text)):
        yield f"has {len(text)} characters, and may have {schema['maxLength']}"
    if schema.get("format") == "date-time" and not _TIME.fullmatch(text):
        yield "must be a time such as 2030-01-01T00:00:00Z"
    pattern = schema.get("pattern")
    if pattern == WRITTEN_OUT[QUANTITY]["pattern"]:
        if not (re.fullmatch(pattern, text) and _is_quantity(text)):
            yield f"{text[:80]!r} is not a quantity such as 2, 500m or 1.5Gi"
    elif pattern and not re.fullmatch(pattern, text):
        yield f"must match {pattern}"


def _is_quantity(text: str) -> bool:
    """The CRDs' pattern lets through some, such as `1e1.5`, that no pod can have."""
    try:
        Quantity.parse(text)
    except ValueError:
        return False
    return True
