"""Warnings that need no dry run: about a valid resource that will hardly do what its author wants."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from rayreconcile.plan import risks
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.spec import groups
from rayreconcile.reconcile.cronjob.jobs import job_manifest
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.reconcile.job.validation import entrypoint_warnings
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, RayCronJob, RayJob, RayJobSpec, RayService
from rayreconcile_api.v1.common import RayObject

POSSIBLE_NAME = re.compile(r"[a-z0-9][-.a-z0-9]*")


def job_spec(resource: RayObject) -> RayJobSpec | None:
    if isinstance(resource, RayCronJob):
        return resource.spec.job_template
    return resource.spec if isinstance(resource, RayJob) else None


def cluster_spec(resource: RayObject) -> RayClusterSpec | None:
    """That of the cluster which the resource is, or makes."""
    if job := job_spec(resource):
        return None if job.cluster_selector else job.ray_cluster_spec
    if isinstance(resource, RayService):
        return resource.spec.ray_cluster_config
    return resource.spec if isinstance(resource, RayCluster) else None


def selected_cluster(resource: RayObject) -> str:
    job = job_spec(resource)
    return job.cluster_selector.get(keys.CLUSTER, "") if job else ""


def advise(resource: RayObject, settings: Settings) -> Iterator[str]:
    if isinstance(resource, RayCronJob) and not settings.gates.ray_cron_job:
        yield "The operator ignores RayCronJobs without --feature-gates=RayCronJob=true"
    if isinstance(resource, RayService) and not resource.spec.serve_config_v2:
        yield "serveConfigV2 is empty, so the service will never be ready"
    if job := job_spec(resource):
        yield from entrypoint_warnings(job, settings)
    if spec := cluster_spec(resource):
        yield from _on_groups(spec)
    if isinstance(resource, RayCronJob) and not validate_cronjob(resource, settings):
        # Its runs also get the options of its template.
        resource = RayJob.model_validate(job_manifest(resource, datetime.now(UTC)))
    yield from unsilenced(resource, _risks(resource, settings))


def unsilenced(resource: RayObject, found: Iterable[risks.Risk]) -> list[str]:
    silenced = policy_of(resource).silence_warnings
    return [f"{message} [{name}]" for name, message in found if name not in silenced]


def _risks(resource: RayObject, settings: Settings) -> Iterator[risks.Risk]:
    if job := job_spec(resource):
        yield from risks.of_job(job, settings)
    if spec := cluster_spec(resource):
        cluster = RayCluster(metadata=resource.metadata, spec=spec)
        yield from risks.of_cluster(cluster, settings)
        if isinstance(resource, RayService):
            yield from risks.of_service(cluster)


def _on_groups(spec: RayClusterSpec) -> Iterator[str]:
    for group in spec.worker_group_specs:
        name, replicas = group.group_name, group.replicas
        if replicas is not None and replicas > group.max_replicas:
            yield f"The group {name} gets {group.max_replicas} replicas, its maxReplicas, and not {replicas}"
        if replicas and replicas < group.min_replicas:
            yield f"The group {name} gets {group.min_replicas} replicas, its minReplicas, and not {replicas}"
    for name, each in groups(spec):
        if (account := each.template.spec.service_account_name) and not POSSIBLE_NAME.fullmatch(account):
            yield f"Kubernetes will refuse the pods of {name}: no ServiceAccount can be named {account}"
        for container in each.template.spec.containers:
            for fault in _container_faults(container):
                yield f"Kubernetes will refuse the pods of {name}: the container {container.name} {fault}"


def _container_faults(container: Container) -> Iterator[str]:
    if not container.image:
        yield "has no image"
    size = container.resources
    for resource in sorted(size.limits.keys() & size.requests.keys()):
        if size.request(resource) > size.limit(resource):
            yield f"requests more {resource} than its limit"
