"""Small valid resources for tests. Further keyword arguments are fields of the spec, in snake_case."""

from typing import Any, TypeVar

from rayreconcile_api.base import Json, Model
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import (
    RayCluster,
    RayClusterSpec,
    RayCronJob,
    RayJob,
    RayJobSpec,
    RayService,
    RayServiceSpec,
    WorkerGroupSpec,
)

Spec = TypeVar("Spec", bound=Model)
Kind = TypeVar("Kind", bound=Object)

_RAY_VERSION = "2.61.0"
_SERVE_CONFIG = "applications:\n  - {name: app, import_path: 'app:app'}\n"


def worker_group(name: str = "workers", replicas: int | None = 1, **fields: Any) -> WorkerGroupSpec:
    """A group whose pods request 1 CPU and 1 GiB."""
    return _spec(
        WorkerGroupSpec, {"group_name": name, "replicas": replicas, "template": _template()} | fields
    )


def cluster_spec(*groups: WorkerGroupSpec, **fields: Any) -> RayClusterSpec:
    """A head and the given groups or, without any, one worker."""
    usual = {
        "ray_version": _RAY_VERSION,
        "head_group_spec": {"template": _template()},
        "worker_group_specs": groups or (worker_group(),),
    }
    return _spec(RayClusterSpec, usual | fields)


def ray_cluster(name: str, *groups: WorkerGroupSpec, **fields: Any) -> RayCluster:
    """A cluster with the spec that `cluster_spec` gives."""
    return _named(RayCluster, name, cluster_spec(*groups, **fields))


def ray_job(name: str, **fields: Any) -> RayJob:
    """A job that has a cluster of its own, unless `cluster_selector` is given."""
    cluster = {} if "cluster_selector" in fields else {"ray_cluster_spec": cluster_spec()}
    return _named(RayJob, name, _spec(RayJobSpec, {"entrypoint": "python job.py", **cluster, **fields}))


def ray_service(name: str, **fields: Any) -> RayService:
    """A service with one application."""
    usual = {"serve_config_v2": _SERVE_CONFIG, "ray_cluster_config": cluster_spec()}
    return _named(RayService, name, _spec(RayServiceSpec, usual | fields))


def ray_cron_job(name: str, schedule: str, **job_fields: Any) -> RayCronJob:
    """A cron job, whose keywords go to its job. It runs only with `FeatureGates(ray_cron_job=True)`."""
    return _named(RayCronJob, name, {"schedule": schedule, "jobTemplate": ray_job(name, **job_fields).spec})


def _template() -> Json:
    size = {"requests": {"cpu": "1", "memory": "1Gi"}}
    return {
        "spec": {
            "containers": [{"name": "ray", "image": f"rayproject/ray:{_RAY_VERSION}", "resources": size}]
        }
    }


def _spec(model: type[Spec], fields: dict[str, Any]) -> Spec:
    # A model keeps fields that it does not know, so a typo would pass unnoticed.
    if unknown := sorted(fields.keys() - model.model_fields.keys()):
        raise TypeError(f"{model.__name__} has no field {', '.join(unknown)}")
    return model.model_validate(fields)


def _named(model: type[Kind], name: str, spec: Model | Json) -> Kind:
    return model.model_validate({"metadata": {"name": name}, "spec": spec})
