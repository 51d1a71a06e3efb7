"""The series that are read from the caches at each scrape, so that a restart loses none."""

import time
from collections.abc import Callable, Iterable, Iterator

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.stages.external import stuck_suspending
from rayreconcile.reconcile.job.state import ENDED
from rayreconcile.reconcile.kstatus import STALLED
from rayreconcile.runtime.cache.informer import Informer
from rayreconcile.runtime.cache.store import Store
from rayreconcile_api.meta import Object, find_condition, is_true
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService

Reading = tuple[str, dict[str, str], float]
"""A series, the labels beyond those that name the object, and a value."""

_STUCK = "rayreconcile_job_stuck_suspending"
_STALLED = "rayreconcile_resource_stalled"
_HELP = {
    _STALLED: "A Ray resource that will not become what its spec asks for until somebody acts.",
    _STUCK: "An externally managed RayJob that is suspended in its spec and active in its status.",
    "kuberay_cluster_info": "A RayCluster, and the kind that made it.",
    "kuberay_cluster_condition_provisioned": "Whether all of a RayCluster's pods have once been ready.",
    "kuberay_cluster_provisioned_duration_seconds": "From a RayCluster's creation until it was provisioned.",
    "kuberay_job_info": "A RayJob.",
    "kuberay_job_deployment_status": "The stage that a RayJob has reached.",
    "kuberay_job_execution_duration_seconds": "From a RayJob's start until its latest attempt ended.",
    "kuberay_service_info": "A RayService.",
    "kuberay_service_condition_ready": "Whether a RayService can serve.",
    "kuberay_service_condition_upgrade_in_progress": "Whether a RayService is moving to a new cluster.",
}


class WatchSeries:
    """A Prometheus collector of how current the caches are."""

    def __init__(self, informers: Callable[[], Iterable[Informer]]) -> None:
        self._informers = informers

    def collect(self) -> Iterator[Metric]:
        now, silences = time.monotonic(), dict[str, float]()
        for each in self._informers():
            if each.synced:
                resource = each.watch.model.resource.plural
                silences[resource] = max(now - each.heard_at, silences.get(resource, 0))
        family = GaugeMetricFamily(
            "rayreconcile_watch_silence_seconds",
            "Since the API server last showed that a cache is current, in the namespace that is most behind.",
            labels=["resource"],
        )
        for resource, seconds in silences.items():
            family.add_metric([resource], seconds)
        yield family


class RaySeries:
    """A Prometheus collector of the series about Ray's objects."""

    def __init__(self, stores: Callable[[], Iterable[Store]], *, kuberay_series: bool) -> None:
        self._stores = stores
        self._kuberay_series = kuberay_series

    async def prepare(self) -> None:
        """Comes before a scrape. Otherwise the first would stop all else while it unpacks every object."""
        for store in self._stores():
            await store.summarize(_summary)

    def collect(self) -> Iterable[Metric]:
        families = {name: Metric(name, text, "gauge") for name, text in _HELP.items()}
        for entry in (entry for store in self._stores() for entry in store):
            uid, taken = entry.summary(_summary)
            identity = {"name": entry.key[1], "namespace": entry.key[0], "uid": uid}
            for name, labels, value in taken:
                if self._kuberay_series or name in (_STUCK, _STALLED):
                    families[name].add_sample(name, identity | labels, value)
        return [family for family in families.values() if family.samples]


def _summary(stored: Object) -> tuple[str, tuple[Reading, ...]]:
    return stored.uid, tuple(readings(stored))


def readings(stored: Object) -> Iterable[Reading]:
    match stored:
        case RayCluster():
            return _cluster(stored)
        case RayJob():
            return _job(stored)
        case RayService():
            return _service(stored)
        case RayCronJob():
            return _stall(stored)
    return ()


def _stall(stored: RayCluster | RayJob | RayService | RayCronJob) -> Iterator[Reading]:
    stall = find_condition(stored.status.conditions, STALLED)
    if stall and stall.status == "True":
        yield _STALLED, {"kind": stored.resource.kind, "reason": stall.reason}, 1


def _cluster(cluster: RayCluster) -> Iterator[Reading]:
    yield from _stall(cluster)
    yield "kuberay_cluster_info", {"owner_kind": cluster.labels.get(keys.ORIGIN_KIND, "None")}, 1
    condition = find_condition(cluster.status.conditions, "RayClusterProvisioned")
    provisioned = condition is not None and condition.status == "True"
    yield "kuberay_cluster_condition_provisioned", _condition(provisioned), 1
    began, ended = cluster.metadata.creation_timestamp, condition.last_transition_time if condition else None
    if provisioned and began and ended:
        yield "kuberay_cluster_provisioned_duration_seconds", {}, max(0, (ended - began).total_seconds())


def _job(job: RayJob) -> Iterator[Reading]:
    status, stage = job.status, job.status.job_deployment_status
    if stage not in ENDED:  # A failed job is `Stalled` for good, and waits for nobody.
        yield from _stall(job)
    if stuck_suspending(job):
        yield _STUCK, {"managed_by": job.spec.managed_by or ""}, 1
    yield "kuberay_job_info", {}, 1
    yield "kuberay_job_deployment_status", {"deployment_status": stage}, 1
    began, ended = status.start_time, status.end_time or status.ray_job_info.end_time
    if stage in ("Complete", "Failed", "Retrying") and began and ended:
        earlier_failures = max(0, status.failed - (stage != "Complete"))
        labels = {"job_deployment_status": stage, "retry_count": str(earlier_failures)}
        yield "kuberay_job_execution_duration_seconds", labels, max(0, (ended - began).total_seconds())


def _service(service: RayService) -> Iterator[Reading]:
    conditions = service.status.conditions
    yield from _stall(service)
    yield "kuberay_service_info", {}, 1
    yield "kuberay_service_condition_ready", _condition(is_true(conditions, "Ready")), 1
    upgrading = is_true(conditions, "UpgradeInProgress")
    yield "kuberay_service_condition_upgrade_in_progress", _condition(upgrading), 1


def _condition(holds: bool) -> dict[str, str]:
    return {"condition": "true" if holds else "false"}
