"""A CustomResourceDefinition for each kind: its names, versions and `kubectl get` columns."""

import json

import yaml

from rayreconcile.crds.schema import kind_schema
from rayreconcile.crds.v1alpha1 import older_schema
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService
from rayreconcile_api.v1.common import RayObject

KINDS: tuple[type[RayObject], ...] = (RayCluster, RayJob, RayService, RayCronJob)


def _column(name: str, path: str, column_type: str = "string", *, wide: bool = False) -> Json:
    return {"name": name, "jsonPath": path, "type": column_type} | ({"priority": 1} if wide else {})


_AGE = _column("age", ".metadata.creationTimestamp", "date")
_COLUMNS: dict[type[RayObject], list[Json]] = {
    RayCluster: [
        _column("desired workers", ".status.desiredWorkerReplicas", "integer"),
        _column("available workers", ".status.availableWorkerReplicas", "integer"),
        _column("cpus", ".status.desiredCPU"),
        _column("memory", ".status.desiredMemory"),
        _column("gpus", ".status.desiredGPU"),
        _column("tpus", ".status.desiredTPU", wide=True),
        _column("status", ".status.state"),
        _AGE,
        _column("head pod IP", ".status.head.podIP", wide=True),
        _column("head service IP", ".status.head.serviceIP", wide=True),
    ],
    RayJob: [
        _column("job status", ".status.jobStatus"),
        _column("deployment status", ".status.jobDeploymentStatus"),
        _column("ray cluster name", ".status.rayClusterName"),
        _column("start time", ".status.startTime"),
        _column("end time", ".status.endTime"),
        _AGE,
    ],
    RayService: [
        _column("service status", ".status.serviceStatus"),
        _column("num serve endpoints", ".status.numServeEndpoints"),
    ],
    RayCronJob: [
        _column("schedule", ".spec.schedule"),
        _column("timezone", ".spec.timeZone"),
        _column("last schedule", ".status.lastScheduleTime", "date"),
        _AGE,
        _column("suspend", ".spec.suspend", "boolean"),
    ],
}


def definitions() -> list[Json]:
    """The four definitions, as fresh JSON objects. They are too large for a client-side apply."""
    # The trip through JSON separates the parts that schemas share.
    return [json.loads(json.dumps(_definition(kind))) for kind in KINDS]


def as_yaml(definition: Json) -> str:
    return yaml.dump(definition, Dumper=yaml.CSafeDumper, explicit_start=True, width=110)


def _definition(kind: type[RayObject]) -> Json:
    name, plural = kind.resource.kind, kind.resource.plural
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.ray.io"},
        "spec": {
            "group": "ray.io",
            "scope": "Namespaced",
            "names": {
                "kind": name,
                "listKind": f"{name}List",
                "singular": name.lower(),
                "plural": plural,
                "categories": ["all"],
            },
            "versions": _versions(kind),
        },
    }


def _versions(kind: type[RayObject]) -> list[Json]:
    name, schema = kind.resource.kind, kind_schema(kind)
    columns = {"additionalPrinterColumns": _COLUMNS[kind]}
    versions = [_version("v1", schema) | columns]
    if older := older_schema(name, schema):
        warning = f"ray.io/v1alpha1 {name} is deprecated and lacks newer fields; use ray.io/v1"
        deprecated = _version("v1alpha1", older) | {"deprecated": True, "deprecationWarning": warning}
        versions.append(deprecated | columns if kind is RayCluster else deprecated)
    return versions


def _version(name: str, schema: Json) -> Json:
    return {
        "name": name,
        "served": True,
        "storage": name == "v1",
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": schema},
    }
