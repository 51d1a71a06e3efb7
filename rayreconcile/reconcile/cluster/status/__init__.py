"""Computes a cluster's status, and asks for a write only if it differs from the stored one."""

from rayreconcile.actions import Action, WriteStatus
from rayreconcile.actions import Create as Create
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.lifecycle.evictions import EVICTIONS_LIMITED
from rayreconcile.reconcile.cluster.lifecycle.expiry import EXPIRING
from rayreconcile.reconcile.cluster.lifecycle.quota import QUOTA_HELD
from rayreconcile.reconcile.cluster.lifecycle.scaling import stuck_head
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import SUSPENDING, Suspension
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, may_add_sidecars, worker_builder
from rayreconcile.reconcile.cluster.spec import pod_count
from rayreconcile.reconcile.cluster.status.conditions import (
    SPEC_VALID,
    WORKERS_READY,
    WORKERS_STARTING,
    all_ready,
    cluster_conditions,
)
from rayreconcile.reconcile.cluster.status.draining import CAN_DRAIN
from rayreconcile.reconcile.cluster.status.rollout import REPLICA_FAILURE, UP_TO_DATE
from rayreconcile.reconcile.cluster.status.verdict import cluster_health
from rayreconcile.reconcile.conditions import merge_conditions
from rayreconcile.reconcile.kstatus import with_health
from rayreconcile.reconcile.resources import TPU, Resources, gpus, requested, total
from rayreconcile_api.base import Json, timestamp
from rayreconcile_api.kubernetes import Pod as Pod
from rayreconcile_api.meta import find_condition, is_true
from rayreconcile_api.quantity import Quantity
from rayreconcile_api.v1 import RayClusterStatus
from rayreconcile_api.v1.cluster import GroupSpec

_LARGEST_COUNT = 2**31 - 1


def report(found: Survey, *, waiting_for: str = "") -> list[Action]:
    cluster = found.cluster
    status = _without_blanks(
        _summary(found, waiting_for) | _counts(found) | _totals(found) | _addresses(found)
    )
    stored = cluster.status.to_wire()
    # Left out of the comparison: KubeRay's CRD drops them, and they change only with the generation.
    ours = ("groupReplicas", "totalResources", "lastUpdateTime")
    if status == _without_blanks({key: value for key, value in stored.items() if key not in ours}):
        return []
    # A refused size must not become the one that a group without `replicas` keeps.
    targets = cluster.status.group_replicas if found.problem else found.targets
    status |= _without_blanks({"groupReplicas": targets, "totalResources": _total_with_sidecars(found)})
    status["lastUpdateTime"] = timestamp(found.observed.now)
    routine = not _urgent(found, RayClusterStatus.model_validate(status))
    version = cluster.metadata.resource_version
    return [WriteStatus(cluster.ref, status, resource_version=version, routine=routine)]


def _urgent(found: Survey, new: RayClusterStatus) -> bool:
    """Others wait on a change of state, and an edit's new targets must be stored before the next edit."""
    old = found.cluster.status
    if (old.state, old.reason) != (
        new.state,
        new.reason,
    ) or 1 < new.observed_generation != old.observed_generation:
        return True
    flipped = (
        is_true(old.conditions, each) != is_true(new.conditions, each) for each in (SPEC_VALID, UP_TO_DATE)
    )
    if old.conditions and any(flipped):
        return True
    if _setback(new) not in ("", _setback(old)):
        return True
    return any(
        is_true(old.conditions, each) != is_true(new.conditions, each)
        for each in (SUSPENDING, REPLICA_FAILURE)
    )


def _setback(status: RayClusterStatus) -> str:
    """What holds up the workers of a cluster that has been ready. That is news, and no mere progress."""
    workers = find_condition(status.conditions, WORKERS_READY)
    if status.state != "ready" or workers is None or workers.status == "True":
        return ""
    return "" if workers.reason == WORKERS_STARTING else workers.reason


def _summary(found: Survey, waiting_for: str) -> Json:
    stored, now = found.cluster.status, found.observed.now
    state = _state(found)
    times = stored.state_transition_times | ({state: now} if state and state != stored.state else {})
    reason = found.problem.message if found.problem else _reason(found, waiting_for)
    conditions = merge_conditions(
        stored.conditions,
        cluster_conditions(found),
        now,
        drop=[EXPIRING, QUOTA_HELD, REPLICA_FAILURE, EVICTIONS_LIMITED, CAN_DRAIN],
    )
    conditions = with_health(conditions, cluster_health(found, conditions, reason), now)
    if not found.settings.gates.ray_cluster_status_conditions:
        conditions = ()
    return {
        "state": state,
        "reason": reason,
        "stateTransitionTimes": {name: timestamp(time) for name, time in times.items()},
        "observedGeneration": found.cluster.metadata.generation,
        "conditions": [each.to_wire() for each in conditions],
    }


def _state(found: Survey) -> str:
    """`ready` outlasts the loss of pods: to Kueue and RayJob it means that the cluster holds its quota."""
    if found.suspension is Suspension.COMPLETE:
        return "suspended"
    return "ready" if found.cluster.status.state == "ready" or all_ready(found) else ""


def _reason(found: Survey, waiting_for: str) -> str:
    """`ReplicaFailure` speaks for the pods that cannot be written."""
    return waiting_for or found.observed.refused_write(about_pods=False) or stuck_head(found)


def _counts(found: Survey) -> Json:
    groups = found.cluster.spec.worker_group_specs
    workers = [pod for name in found.counts for pod in found.pods.workers.get(name, ())]
    counts = {
        "desiredWorkerReplicas": sum(found.counts.values()),
        "minWorkerReplicas": sum(pod_count(group, group.min_replicas) for group in groups),
        "maxWorkerReplicas": sum(pod_count(group, group.max_replicas) for group in groups),
        "availableWorkerReplicas": sum(pod.status.phase == "Running" for pod in workers),
        "readyWorkerReplicas": sum(pod.ready for pod in workers),
    }
    return {field: max(0, min(count, _LARGEST_COUNT)) for field, count in counts.items()}


def _of_templates(found: Survey) -> Resources:
    cluster_spec = found.cluster.spec
    workers = (
        (_of_template(group), found.counts[group.group_name]) for group in cluster_spec.worker_group_specs
    )
    return total([(_of_template(cluster_spec.head_group_spec), 1), *workers])


def _totals(found: Survey) -> Json:
    totals = _of_templates(found)
    return {
        "desiredCPU": str(totals.get("cpu", Quantity())),
        "desiredMemory": str(totals.get("memory", Quantity())),
        "desiredGPU": str(gpus(totals)),
        "desiredTPU": str(totals.get(TPU, Quantity())),
    }


def _of_template(group: GroupSpec) -> Resources:
    return requested({"resources": each.resources.to_wire()} for each in group.template.spec.containers)


def _total_with_sidecars(found: Survey) -> dict[str, str]:
    if found.problem:
        return {}
    cluster, settings = found.cluster, found.settings
    if cluster.status.observed_generation == cluster.metadata.generation and cluster.status.total_resources:
        return {name: str(amount) for name, amount in cluster.status.total_resources.items()}
    if not may_add_sidecars(cluster, settings):  # Building the pods is most of what a status costs.
        return {name: str(amount) for name, amount in _of_templates(found).items()}
    pods = [(head_pod(cluster, settings), 1)]
    groups, worker_pod = cluster.spec.worker_group_specs, worker_builder(cluster, settings)
    pods += [(worker_pod(group), found.counts[group.group_name]) for group in groups]
    totals = total((requested(pod["spec"]["containers"]), count) for pod, count in pods)
    return {name: str(amount) for name, amount in totals.items()}


def _addresses(found: Survey) -> Json:
    head, service = found.pods.head, found.observed.service(spec.head_service_name(found.cluster))
    info = {"podName": head.name, "podIP": head.status.pod_ip} if head else {}
    if service is None:
        return {"head": _without_blanks(info)}
    headless = service.spec.cluster_ip == "None"
    info |= {
        "serviceName": service.name,
        "serviceIP": info.get("podIP", "") if headless else service.spec.cluster_ip,
    }
    ports = (port for port in service.spec.ports if port.name)
    endpoints = {port.name: str(port.node_port or port.target_port or port.port) for port in ports}
    return {"head": _without_blanks(info), "endpoints": endpoints}


def _without_blanks(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}
