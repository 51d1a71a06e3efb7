"""Values that a pod refers to: its own fields, its resources, and ConfigMaps and Secrets."""

import base64
import math
import os
import re
from collections.abc import Callable
from fractions import Fraction

from rayreconcile.control_plane.api import Object
from rayreconcile_api.quantity import Quantity

Lookup = Callable[[str, str], Object | None]
"""Gets an object of the pod's namespace by kind and name."""


class ConfigError(Exception):
    """The pod cannot start as it is written, or not yet."""


def field_value(pod: Object, path: str) -> str:
    if match := re.fullmatch(r"metadata\.(labels|annotations)(?:\['(.+)'\])?", path):
        entries = pod["metadata"].get(match[1], {})
        if match[2]:
            return str(entries.get(match[2], ""))
        return "\n".join(f'{key}="{value}"' for key, value in sorted(entries.items()))
    # A pod has one address, so the plural fields equal the singular ones.
    section, name = re.sub("IPs$", "IP", path).split(".")
    return str(pod[section].get(name, ""))


def resource_value(container: Object, selector: Object) -> str:
    """A missing limit is the machine's capacity, and a missing request is zero."""
    section, name = selector["resource"].split(".", 1)
    capacity = {"cpu": os.cpu_count(), "memory": os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")}
    default = capacity.get(name, 0) if section == "limits" else 0
    amount = container.get("resources", {}).get(section, {}).get(name, default)
    divisor = Quantity.parse(selector.get("divisor", 0)) or Quantity.parse(1)
    return str(math.ceil(Fraction(Quantity.parse(amount).nanos, divisor.nanos)))


def stored_data(lookup: Lookup, kind: str, name: str, *, optional: bool) -> dict[str, bytes]:
    """The entries of a ConfigMap or Secret."""
    source = lookup(kind, name)
    if source is None:
        if optional:
            return {}
        raise ConfigError(f"{kind} {name} does not exist")
    encoded, plain = source.get("binaryData", {}), source.get("data", {})
    if kind == "Secret":
        encoded, plain = plain, {}
    return {key: base64.b64decode(text) for key, text in encoded.items()} | {
        key: text.encode() for key, text in plain.items()
    }


def stored_value(lookup: Lookup, kind: str, name: str, key: str, *, optional: bool) -> bytes | None:
    value = stored_data(lookup, kind, name, optional=optional).get(key)
    if value is None and not optional:
        raise ConfigError(f"{kind} {name} has no key {key}")
    return value
