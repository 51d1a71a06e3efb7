"""What the API server makes of a manifest of one of Ray's kinds, going by the CRDs."""

from functools import cache

from rayreconcile.crds.checker import Checker, Fault
from rayreconcile.crds.definition import KINDS
from rayreconcile.crds.schema import kind_schema
from rayreconcile.crds.v1alpha1 import older_schema
from rayreconcile_api.base import Json
from rayreconcile_api.v1.common import API_VERSION

MODELS = {each.resource.kind: each for each in KINDS}
OLD_VERSION = "ray.io/v1alpha1"

_STRING = {"type": "string"}
_STRINGS = {"type": "object", "additionalProperties": _STRING}
_METADATA = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("name", "generateName", "namespace"), _STRING),
        **dict.fromkeys(("labels", "annotations"), _STRINGS),
        "finalizers": {"type": "array", "items": _STRING},
    },
}
_OF_STORED_OBJECTS = frozenset(
    {"uid", "resourceVersion", "generation", "selfLink", "managedFields", "ownerReferences"}
    | {"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"}
)


def as_written(manifest: Json) -> Json:
    """Without what an object gains by being stored, as one that was saved from a cluster has."""
    written = {key: value for key, value in manifest.items() if key != "status"}
    if isinstance(metadata := manifest.get("metadata"), dict):
        written["metadata"] = {key: value for key, value in metadata.items() if key not in _OF_STORED_OBJECTS}
    return written


def conformed(manifest: Json, stored: Json | None = None) -> tuple[Json, list[Fault]]:
    """The object with its defaults and without what is at fault, and every fault."""
    checker, kind = Checker(), manifest["kind"]
    admitted = checker.conform(as_written(manifest), _schema(kind, manifest["apiVersion"]), old=stored)
    if manifest["apiVersion"] == OLD_VERSION:  # It is read back as v1, which has more defaults.
        admitted = Checker().conform(admitted | {"apiVersion": API_VERSION}, _schema(kind, API_VERSION))
    return admitted, checker.faults


@cache
def _schema(kind: str, api_version: str) -> Json:
    schema = kind_schema(MODELS[kind])
    if api_version == OLD_VERSION:
        schema = older_schema(kind, schema) or schema
    written = {name: each for name, each in schema["properties"].items() if name != "status"}
    return schema | {"properties": written | {"metadata": _METADATA}}
