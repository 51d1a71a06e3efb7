"""Which edits make Kueue evict an object that it has admitted.

Kueue stops an object that no longer matches its Workload. It compares the pods' counts and containers, and
not their metadata, so an edit of our options is none of these.
"""

from collections.abc import Iterator

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.spec import groups, origin
from rayreconcile.reconcile.fingerprint import fingerprint
from rayreconcile.reconcile.job.state import ENDED, Mode
from rayreconcile_api.meta import Object
from rayreconcile_api.templates import PodTemplate
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, RayJob, RayService

WARNING_NAME = "kueue-eviction"
_COMPARED = ("containers", "initContainers", "resources", "resourceClaims", "runtimeClassName")


def eviction_warning(stored: Object, edited: Object) -> str:
    """Empty if Kueue lets the object run on."""
    old, new = _admitted_spec(stored), _admitted_spec(edited)
    if old is None or new is None:
        return ""
    before, after = dict(_compared(stored, old)), dict(_compared(edited, new))
    changed = next((what for what, value in before.items() if after.get(what, value) != value), "")
    return changed and (
        f"Kueue evicts the whole {stored.resource.kind} and queues it again,"
        f" because this edit changes {changed}. Every pod stops at once, also the head"
    )


def _admitted_spec(resource: Object) -> RayClusterSpec | None:
    """Kueue keeps what it has not admitted suspended, and leaves an owned cluster to its owner."""
    spec = None
    match resource:
        case RayJob() if resource.status.job_deployment_status not in ENDED:
            idle = resource.spec.suspend or resource.spec.cluster_selector
            spec = None if idle else resource.spec.ray_cluster_spec
        case RayService() if not resource.spec.suspend:
            spec = resource.spec.ray_cluster_config
        case RayCluster() if origin(resource) == "RayCluster" and resource.status.state != "suspended":
            spec = resource.spec
    return spec if spec and not spec.suspend and keys.KUEUE_QUEUE in resource.labels else None


def _compared(resource: Object, spec: RayClusterSpec) -> Iterator[tuple[str, object]]:
    """Of an elastic object Kueue compares only the names of the pod sets.

    The autoscaler's container needs no row, since Kueue allows it only in an elastic object.
    """
    workers, job = spec.worker_group_specs, resource.spec if isinstance(resource, RayJob) else None
    mode = job.submission_mode if job else None
    yield "whether there is a submitter's pod", mode == Mode.JOB
    if resource.annotations.get(keys.KUEUE_ELASTIC) == "true":
        yield "the list of worker groups", {each.group_name for each in workers}
        return
    yield "the list of worker groups", [each.group_name for each in workers]
    for name, group in groups(spec):
        yield f"the containers of {name}", _containers(group.template)
    for each in workers:
        count = (1 if each.replicas is None else each.replicas) * max(each.num_of_hosts, 1)
        yield f"the size of {each.group_name}", count
    yield "whether the head has a submitter's container", mode == Mode.SIDECAR
    if job and mode == Mode.JOB and job.submitter_pod_template:
        yield "the submitter's containers", _containers(job.submitter_pod_template)


def _containers(template: PodTemplate) -> str:
    stated = template.spec.to_wire()
    return fingerprint({field: stated.get(field) for field in _COMPARED})
