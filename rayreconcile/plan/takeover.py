"""What a user must know of a stored object before this operator and its CRDs take KubeRay's place."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from rayreconcile.crds.admission import MODELS
from rayreconcile.crds.schema import kind_schema
from rayreconcile.plan.advice import cluster_spec
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.job.state import ENDED
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayJob


def dropped_fields(stored: Json, part: str, *, of_child: bool = False) -> Iterator[str]:
    """The fields of `spec` or `status` that our CRDs lack. Values are never quoted: they may be secret."""
    holder = f" of {stored['kind']} {stored['metadata']['name']}" if of_child else ""
    for path in _unknown(stored.get(part), _parts(stored["kind"])[part], part):
        yield f"{path}{holder} is stored, and our CRDs would drop it"


def default_auth_note(stored: Json, family: Sequence[Json], settings: Settings) -> list[str]:
    """`family` is the object, or a cron job's latest run, with all that descends from it."""
    resource = MODELS[stored["kind"]].salvage(stored)
    spec = cluster_spec(resource) if resource else None
    if spec is None or not auth.follows_default(spec, settings) or any(map(_tells_mode, (stored, *family))):
        return []
    ended = isinstance(resource, RayJob) and resource.status.job_deployment_status in ENDED
    if ended or skip_if_managed_elsewhere(stored.get("spec", {}).get("managedBy")):
        return []
    return [
        "It states no authentication mode and has no head to read one from, so --default-auth-mode decides: "
        + settings.default_auth_mode
    ]


def _tells_mode(stored: Json) -> bool:
    metadata = stored["metadata"]
    if stored["kind"] == "Pod":  # The operator reads a worker if the head is lost, and no pod that is going.
        runs_ray = metadata["labels"].get(keys.NODE_TYPE) in ("head", "worker")
        return runs_ray and not metadata.get("deletionTimestamp")
    return keys.KEPT_AUTH_MODE in metadata.get("annotations", {})


@cache
def _parts(kind: str) -> Json:
    parts: Json = kind_schema(MODELS[kind])["properties"]
    return parts


def _unknown(value: Any, schema: Json, path: str) -> Iterator[str]:
    if schema.get("x-kubernetes-preserve-unknown-fields"):
        return
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            yield from _unknown(item, schema["items"], f"{path}[{index}]")
    elif isinstance(value, dict) and schema.get("type") == "object":
        for name, field in value.items():
            if known := schema.get("properties", {}).get(name) or schema.get("additionalProperties"):
                yield from _unknown(field, known, f"{path}.{name}")
            elif field is not None:
                yield f"{path}.{name}"
