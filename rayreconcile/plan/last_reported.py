"""Tells the simulated Ray what the real one last reported, since `plan` asks no dashboard."""

from rayreconcile.manifests import load_yaml
from rayreconcile.plan.dry_run import DryRun
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.queries import TERMINAL
from rayreconcile.reconcile.job.state import Mode, Stage
from rayreconcile.reconcile.service.serve.applied import recorded
from rayreconcile.reconcile.service.serve.config import config_fault
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Job
from rayreconcile_api.v1 import RayCluster, RayJob, RayService
from rayreconcile_api.v1.common import RayObject


def restore_ray(dry_run: DryRun, resource: RayObject) -> None:
    if isinstance(resource, RayJob):
        _restore_job(dry_run, resource)
    if isinstance(resource, RayService):
        for cluster in dry_run.clusters():
            if head := dry_run.ray.head_of(cluster.namespace, {keys.CLUSTER: cluster.name}):
                head.serve_config = _serve_config(resource, cluster)


def _restore_job(dry_run: DryRun, job: RayJob) -> None:
    status = job.status
    head = dry_run.ray.head_of(job.namespace, {keys.CLUSTER: status.ray_cluster_name})
    by_others = status.job_deployment_status == Stage.RUNNING and job.spec.submission_mode != Mode.HTTP
    if head and status.job_id and (status.job_status or by_others or dry_run.objects.manifests(Job.resource)):
        head.submit(status.job_id)
        if status.job_status in TERMINAL:
            head.end(status.job_id, status.job_status)


def _serve_config(service: RayService, cluster: RayCluster) -> Json | None:
    known, status = recorded(service, cluster), service.status
    blocks = (status.active_service_status, status.pending_service_status)
    running = any(each.ray_cluster_name == cluster.name and each.application_statuses for each in blocks)
    text = (known and known.text) or service.spec.serve_config_v2
    if not running or config_fault(text) or not isinstance(load_yaml(text).get("applications"), list):
        return None
    config: Json = load_yaml(text) | {"config_id": known and known.echo}
    return config | ({"target_capacity": known.capacity} if known and known.capacity is not None else {})
