"""Refuses what the API server would refuse, and then what the operator would."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from rayreconcile.crds.admission import MODELS, conformed
from rayreconcile.crds.checker import Fault
from rayreconcile.limits import ANNOTATION_BYTES
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.reconcile.job.validation import validate_job
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.problems import is_label
from rayreconcile.reconcile.service.serve.config import config_fault
from rayreconcile.reconcile.service.validation import validate_service
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService

NAMESPACE = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_VALIDATORS: dict[type, Any] = {
    RayCluster: validate_cluster,
    RayJob: validate_job,
    RayService: validate_service,
    RayCronJob: validate_cronjob,
}


def admit(manifest: Json, settings: Settings, *, stored: Json | None = None) -> tuple[Json, list[str]]:
    """The object as it would be stored, and every error in it."""
    admitted, faults = server_verdict(manifest, stored)
    # A field that was refused is missing from what the operator sees, which is no second error.
    refused = {each.path.rpartition(".")[2].partition("[")[0] for each in faults}
    if any(each.message.startswith("has groupName") for each in faults):
        refused = refused - {"workerGroupSpecs"} | {"groupName"}
    later = operator_faults(admitted, settings, quiet=bool(faults))
    fresh = (each for each in later if refused.isdisjoint(re.findall(r"\w+", each)))
    return admitted, [*map(str, faults), *fresh]


def server_verdict(manifest: Json, stored: Json | None = None) -> tuple[Json, list[Fault]]:
    admitted, faults = conformed(manifest, stored)
    metadata = admitted.setdefault("metadata", {})
    unnamed = not (metadata.get("name") or metadata.get("generateName"))
    if unnamed and not any(each.path in ("metadata", "metadata.name") for each in faults):
        faults.append(Fault("metadata.name", "is required"))
    metadata["name"] = metadata.get("name") or f"{metadata.get('generateName', '')}xxxxx"
    return admitted, [*faults, *_metadata_faults(metadata)]


def operator_faults(manifest: Json, settings: Settings, *, quiet: bool = False) -> Iterator[str]:
    """`quiet` is for an object that is known to be malformed."""
    model = MODELS[manifest["kind"]]
    try:
        resource: Any = model.model_validate(manifest)
    except ValidationError as error:
        for each in () if quiet else error.errors():
            yield f"{'.'.join(map(str, each['loc']))}: {each['msg']}"
        return
    if problem := _VALIDATORS[model](resource, settings):
        elsewhere = skip_if_managed_elsewhere(getattr(resource.spec, "managed_by", None))
        # The operator that does run it has gates of its own.
        yield from (each for each in problem.faults if not (elsewhere and "feature gate" in each))
    if model is RayService and (text := resource.spec.serve_config_v2) and (fault := config_fault(text)):
        yield fault


def _metadata_faults(metadata: Json) -> Iterator[Fault]:
    if metadata.get("namespace") and not NAMESPACE.fullmatch(metadata["namespace"]):
        yield Fault("metadata.namespace", "must be at most 63 of a-z, 0-9 and -, with no - at either end")
    for key, value in metadata.get("labels", {}).items():
        if not is_label(key, value):
            yield Fault("metadata.labels", f"{key}={value} is not a valid Kubernetes label")
    annotations = metadata.get("annotations", {})
    for key in annotations:
        if not is_label(key.lower(), ""):
            yield Fault("metadata.annotations", f"{key} is not a valid key")
    if sum(len(f"{key}{value}".encode()) for key, value in annotations.items()) > ANNOTATION_BYTES:
        yield Fault("metadata.annotations", f"are larger than {ANNOTATION_BYTES // 1024} KiB together")
