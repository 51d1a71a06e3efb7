"""CRD schemas of the Kubernetes types that Ray resources embed, expanded from `kubernetes.json`."""

import json
from functools import cache
from importlib.resources import files

from rayreconcile_api.base import Json

_CORE = "io.k8s.api.core.v1"
_META = "io.k8s.apimachinery.pkg.apis.meta.v1"
_STRING = {"type": "string"}
_STRING_MAP = {"type": "object", "additionalProperties": _STRING}
_INT_OR_STRING = {"anyOf": [{"type": "integer"}, _STRING], "x-kubernetes-int-or-string": True}
_NUMBER = r"(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))"

QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity"

WRITTEN_OUT: dict[str, Json] = {
    QUANTITY: {**_INT_OR_STRING, "pattern": rf"^{_NUMBER}(([KMGTPE]i)|[numkMGTPE]|([eE]{_NUMBER}))?$"},
    "io.k8s.apimachinery.pkg.util.intstr.IntOrString": _INT_OR_STRING,
    # The rest of an object's metadata is the server's to fill in, and has no place in a template.
    f"{_META}.ObjectMeta": {
        "type": "object",
        "properties": {
            "name": _STRING,
            "namespace": _STRING,
            "labels": _STRING_MAP,
            "annotations": _STRING_MAP,
            "finalizers": {"type": "array", "items": _STRING},
        },
    },
}
"""Types that a CRD spells differently from the OpenAPI document."""

_DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_QUALIFIED_NAME = {
    "maxLength": 316,
    "pattern": rf"^({_DNS_LABEL}(\.{_DNS_LABEL})*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$",
}
_NAMES_AN_OBJECT = (
    "ConfigMapEnvSource",
    "ConfigMapProjection",
    "ConfigMapVolumeSource",
    "SecretEnvSource",
    "SecretProjection",
)
_TYPE_KEYWORDS: dict[str, Json] = {
    # These inline a LocalObjectReference, which makes them atomic in a CRD.
    **{f"{_CORE}.{name}": {"x-kubernetes-map-type": "atomic"} for name in _NAMES_AN_OBJECT},
    f"{_CORE}.PortStatus": {"required": ["error", "port", "protocol"]},
}
_FIELD_KEYWORDS: dict[str, dict[str, Json]] = {
    f"{_CORE}.PortStatus": {"error": _QUALIFIED_NAME},
    # KubeRay's CRDs lack these two defaults, and gaining one would look like an edit of the spec.
    f"{_CORE}.AzureDiskVolumeSource": {"cachingMode": {"default": None}, "kind": {"default": None}},
    f"{_META}.Condition": {
        "type": _QUALIFIED_NAME,
        "status": {"enum": ["True", "False", "Unknown"]},
        "reason": {"minLength": 1, "maxLength": 1024, "pattern": "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"},
        "message": {"maxLength": 32768},
        "observedGeneration": {"minimum": 0},
    },
}
"""Where a type's schema in a CRD differs from that in the OpenAPI document. None removes a keyword."""


@cache
def _digest() -> Json:
    types: Json = json.loads(files(__package__).joinpath("kubernetes.json").read_bytes())
    return types


@cache
def kubernetes_schema(name: str) -> Json:
    """The schema of a type, with no references left. It is shared, so leave it unchanged."""
    if name in WRITTEN_OUT:
        return WRITTEN_OUT[name]
    schema = _expanded(_digest()[name]) | _TYPE_KEYWORDS.get(name, {})
    for field, keywords in _FIELD_KEYWORDS.get(name, {}).items():
        amended = schema["properties"][field] | keywords
        schema["properties"][field] = {key: value for key, value in amended.items() if value is not None}
    return schema


def _expanded(facts: Json) -> Json:
    schema = dict(facts)
    if "$ref" in schema:
        schema = {**kubernetes_schema(schema.pop("$ref")), **schema}
    for key in ("items", "additionalProperties"):
        if key in facts:
            schema[key] = _expanded(facts[key])
    if "properties" in facts:
        schema["properties"] = {name: _expanded(field) for name, field in facts["properties"].items()}
    if "required" in facts:
        schema["required"] = sorted(facts["required"])
    return schema
