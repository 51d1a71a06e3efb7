"""Derives `kubernetes.json`, the structure of the Kubernetes types that Ray resources embed.

    python -m rayreconcile.crds.digest DOCUMENT... > rayreconcile/crds/kubernetes.json

The first OpenAPI document (version 2 or 3) gives the types. Version 2 omits defaults, so those are
gathered from all the documents. The committed digest holds facts from Kubernetes' `api/openapi-spec`
(The Kubernetes Authors, Apache-2.0): `swagger.json` of 1.36 and `v3/api__v1_openapi.json` of 1.35.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from rayreconcile.crds.definition import KINDS
from rayreconcile.crds.embedded import WRITTEN_OUT
from rayreconcile.crds.fields import models_within, wire_fields
from rayreconcile_api.base import Json

_FACTS = (
    "type",
    "format",
    "required",
    "x-kubernetes-list-type",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-map-type",
)


def digest(documents: list[Json], roots: set[str]) -> Json:
    """The types that the roots reach, without descriptions."""
    sources = [document.get("definitions") or document["components"]["schemas"] for document in documents]
    types: Json = {}
    pending = set(roots)
    while pending := pending - types.keys() - WRITTEN_OUT.keys():
        name = pending.pop()
        types[name] = _facts(sources[0][name])
        pending.update(_references(types[name]))
        for source in sources:
            for field, default in _defaults(source.get(name, {})).items():
                types[name]["properties"].get(field, {}).setdefault("default", default)
    return dict(sorted(types.items()))


def _defaults(schema: Json) -> Json:
    # Structs and required fields have Go's zero value as their "default", which nobody declared.
    return {
        name: field["default"]
        for name, field in schema.get("properties", {}).items()
        if field.get("default", {}) != {} and name not in schema.get("required", ())
    }


def _facts(schema: Json) -> Json:
    facts = {key: schema[key] for key in _FACTS if key in schema}
    if reference := schema.get("allOf", [schema])[0].get("$ref"):
        facts["$ref"] = reference.rpartition("/")[2]
    for key in ("items", "additionalProperties"):
        if key in schema:
            facts[key] = _facts(schema[key])
    if "properties" in schema:
        facts["properties"] = {name: _facts(field) for name, field in schema["properties"].items()}
    return facts


def _references(facts: Json) -> Iterator[str]:
    for key, value in facts.items():
        if key == "$ref":
            yield value
        elif isinstance(value, dict):
            yield from _references(value)


def _embedded_types() -> set[str]:
    fields = (field for kind in KINDS for model in models_within(kind) for field in wire_fields(model))
    return {name for field in fields if (name := field.shape.innermost.kubernetes_type)}


def main(paths: list[str]) -> None:
    types = digest([json.loads(Path(path).read_bytes()) for path in paths], _embedded_types())
    lines = (
        f"{json.dumps(name)}:{json.dumps(facts, separators=(',', ':'))}" for name, facts in types.items()
    )
    print("{", ",\n".join(lines), "}", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
