"""Turns objects, as other Kubernetes clients hand them out, into manifests."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic.alias_generators import to_camel

from rayreconcile_api.base import Json
from rayreconcile_api.meta import Object

# The keys of these are users' data, and not the names of fields.
_DATA = frozenset({"labels", "annotations", "selector", "match_labels", "requests", "limits", "data"})
_ACRONYM = re.compile(r"(Ip|Url)(?=s?$)")


def manifests_in(objects: Any) -> Iterator[Json]:
    """`objects` is one object, a list kind such as `PodList`, or any nesting of those in iterables."""
    if isinstance(objects, Object):
        yield objects.manifest()
    elif hasattr(objects, "to_dict"):
        yield from manifests_in(objects.to_dict())
    elif isinstance(objects, Mapping):
        yield from _unpacked(_cleaned(objects, from_python="api_version" in objects))
    elif isinstance(objects, Iterable) and not isinstance(objects, str | bytes):
        for each in objects:
            yield from manifests_in(each)
    else:
        raise TypeError(
            f"expected Kubernetes objects, not {type(objects).__name__}; parse any JSON text first"
        )


def _unpacked(document: Json) -> Iterator[Json]:
    kind = document.get("kind", "")
    if kind.endswith("List"):
        # The items of a built-in kind's list do not repeat their kind.
        implied = {"apiVersion": document.get("apiVersion"), "kind": kind.removesuffix("List")}
        for item in document.get("items", ()):
            yield from _unpacked(implied | item)
    elif kind and document.get("apiVersion") and document.get("metadata", {}).get("name"):
        yield document
    else:
        name = document.get("metadata", {}).get("name", "an object")
        raise ValueError(f"{name} lacks apiVersion, kind or a name; pass a whole list rather than its items")


def _cleaned(node: Any, *, from_python: bool) -> Any:
    """Without nulls, and with API names where the official client has put Python names."""
    if isinstance(node, list | tuple):
        return [_cleaned(item, from_python=from_python) for item in node]
    if not isinstance(node, Mapping):
        return node
    return {
        _api_name(key) if from_python else key: _cleaned(value, from_python=from_python and key not in _DATA)
        for key, value in node.items()
        if value is not None
    }


def _api_name(field: str) -> str:
    return _ACRONYM.sub(lambda found: found[0].upper(), to_camel(field.lstrip("_")))
