"""What a dry run costs the work that runs now: the pods that go or roll, and the jobs that end."""

from collections import defaultdict
from collections.abc import Iterator

from rayreconcile.actions import Delete, StopJob
from rayreconcile.plan.dry_run import DryRun, Record
from rayreconcile.plan.report import counted
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.health import is_dead
from rayreconcile.reconcile.cluster.lifecycle.retire import Reason
from rayreconcile.reconcile.cluster.lifecycle.revisions import outdated
from rayreconcile.reconcile.cluster.members import Members, members
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.cluster.spec import groups
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayService
from rayreconcile_api.v1.common import RayObject

_PODS_NAMED = 5


def costs(dry_run: DryRun, record: Record, resource: RayObject, family: list[Json]) -> Iterator[str]:
    """`family` is the resource and its descendants as they were. Only pods that were running count."""
    if any(isinstance(each, StopJob) for each in record.effects):
        yield "the job is stopped"
    pods = [Pod.model_validate(each) for each in family if each["kind"] == "Pod"]
    running = [pod for pod in pods if pod.status.phase == "Running" and not is_dead(pod)]
    for cluster in (RayCluster.model_validate(each) for each in family if each["kind"] == "RayCluster"):
        if cluster.terminating or keys.DELETE_AFTER in cluster.annotations:
            continue
        own = members(cluster, running)
        if own.live and _is_superseded(dry_run, resource, cluster):
            yield f"RayCluster {cluster.name} goes with its head and jobs, once its successor serves"
        else:
            yield from _of_pods(dry_run, record, cluster, own)


def _is_superseded(dry_run: DryRun, resource: RayObject, cluster: RayCluster) -> bool:
    """A dry run ends before a service deletes its former cluster, and may end before the switch."""
    service, now = dry_run.current(resource), dry_run.current(cluster)
    if not (isinstance(service, RayService) and now and not now.spec.suspend):
        return False
    active, pending = service.status.active_service_status, service.status.pending_service_status
    upgrading = active.ray_cluster_name == cluster.name and pending.ray_cluster_name
    return bool(upgrading or keys.DELETE_AFTER in now.annotations)


def _of_pods(dry_run: DryRun, record: Record, cluster: RayCluster, own: Members) -> Iterator[str]:
    """`cluster` and its pods are as they were."""
    gone = {pod.name for pod in own.live if _has_gone(dry_run, pod)}
    head_lost = own.head is not None and own.head.name in gone
    if own.head and head_lost:
        yield f"the head {own.head.name} is lost, with every job and actor of the cluster"
    lacking = {
        each.manifest["metadata"]["labels"][keys.GROUP] for each in record.workers.get(cluster.name, ())
    }
    reasons = {each.target.name: each.reason for each in record.effects if isinstance(each, Delete)}
    revisions = {name: revision(cluster, group) for name, group in groups(cluster.spec)}
    stale = {pod.name for pod in outdated(own, revisions)}
    found = dry_run.surveys.get(cluster.name)
    for group, workers in own.workers.items():
        roll = found.rolls.get(group) if found else None
        fates: dict[str, list[str]] = defaultdict(list)
        for pod in workers:
            reason = reasons.get(pod.name)
            manner = (
                "after a drain" if keys.DRAINS in pod.annotations and not head_lost else "without a drain"
            )
            if roll and not head_lost and (reason == Reason.ROLLED.value or pod.name in roll.outdated):
                earlier = ", for an earlier edit" if pod.name in stale else ""
                fates[f"roll {manner}, {counted(roll.allowed, 'replica')} at a time{earlier}"].append(
                    pod.name
                )
            elif pod.name in gone:
                replaced = group in lacking and reason != Reason.SCALED_DOWN.value
                fates[f"{'restart' if replaced else 'stop'} at once, {manner}"].append(pod.name)
        for fate, names in fates.items():
            yield f"{counted(len(names), 'worker')} of {group} will {fate}: {_listed(names)}"


def _has_gone(dry_run: DryRun, pod: Pod) -> bool:
    now = dry_run.current(pod)
    return now is None or now.terminating or now.uid != pod.uid


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _PODS_NAMED:,} more" if names[_PODS_NAMED:] else ""
    return ", ".join(sorted(names)[:_PODS_NAMED]) + more
