"""A small RayCluster with its pods, and a short way to read what a pass decided."""

from datetime import UTC, datetime, timedelta

from rayreconcile.actions import Create, Delete, Patch, RecordEvent, WakeAt, WriteStatus
from rayreconcile.reconcile.cluster import reconcile_cluster
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.v1 import RayCluster

NOW = datetime(2030, 1, 1, tzinfo=UTC)
READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


def at(seconds):
    return NOW + timedelta(seconds=seconds)


def template(pod=None, **container):
    return {"spec": {"containers": [{"name": "ray", "image": "ray:one", **container}], **(pod or {})}}


def group(name="small", **fields):
    """A field given as None is left out."""
    usual = {"groupName": name, "replicas": 2, "minReplicas": 0, "maxReplicas": 4}
    return merged(usual | {"template": template(resources={"requests": {"cpu": "1"}})}, fields)


def pond_manifest(*groups, head=None, metadata=None, **spec):
    usual = {"rayVersion": "2.52.0", "headGroupSpec": {"template": template()} | (head or {})}
    return {
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": {"name": "pond", **(metadata or {})},
        "spec": merged(usual | {"workerGroupSpecs": list(groups or [group()])}, spec),
    }


def pond(*groups, status=None, **fields):
    """The cluster as the server would hold it."""
    manifest = pond_manifest(*groups, **fields)
    stored = {"uid": "uid-pond", "resourceVersion": "7", "generation": 1, "creationTimestamp": at(-7200)}
    return RayCluster.model_validate(
        manifest | {"metadata": stored | manifest["metadata"], "status": status or {}}
    )


def stored(model, manifest, **changes):
    metadata = {"uid": f"uid-{manifest['metadata']['name']}", "resourceVersion": "3"}
    return model.model_validate(merged(merged(manifest, {"metadata": metadata}), changes))


def head(cluster=None, name="head", **fields):
    return _pod(head_pod(cluster or pond()), name, **fields)


def worker(name, index=0, cluster=None, *, of=0, labels=None, **fields):
    cluster = cluster or pond()
    labels = {"ray.io/worker-group-replica-index": str(index)} | (labels or {})
    return _pod(worker_pod(cluster, cluster.spec.worker_group_specs[of]), name, labels=labels, **fields)


def _pod(manifest, name, *, status=READY, age=3600, ends_in=None, restart_policy=None, **metadata):
    metadata |= {"creationTimestamp": timestamp(at(-age))}
    metadata |= {"deletionTimestamp": timestamp(at(ends_in))} if ends_in is not None else {}
    named = merged(manifest, {"metadata": {"name": name}})
    return stored(Pod, named, metadata=metadata, status=status, spec={"restartPolicy": restart_policy})


def ended(container="ray", exit_code=1, *, phase="Failed", init=False):
    statuses = [{"name": container, "state": {"terminated": {"exitCode": exit_code}}}]
    return {"phase": phase, "initContainerStatuses" if init else "containerStatuses": statuses}


def decide(cluster, *pods, settings=DEFAULTS, **observed):
    """The head's Service exists unless `services` says otherwise."""
    usual = {"now": NOW, "services": (stored(Service, head_service(cluster, settings)),)}
    return reconcile_cluster(cluster, ClusterState(pods=pods, **usual | observed), settings)


def after(cluster, actions):
    """The cluster once the writes to its own metadata and status have landed."""
    manifest = cluster.to_wire()
    for action in actions:
        if isinstance(action, WriteStatus):
            manifest["status"] = action.status
        elif isinstance(action, Patch) and action.target == cluster.ref and isinstance(action.changes, dict):
            manifest = merged(manifest, action.changes)
    return type(cluster).model_validate(manifest)


def pod_changes(actions):
    """`-name` for each pod deleted, and `+group` for each one created."""
    changes = []
    for action in actions:
        if isinstance(action, Delete) and action.target.resource == Pod.resource:
            changes.append(f"-{action.target.name}")
        elif isinstance(action, Create) and action.resource == Pod.resource:
            changes.append(f"+{action.manifest['metadata']['labels']['ray.io/group']}")
    return changes


def created(actions, kind):
    return [each.manifest for each in actions if isinstance(each, Create) and each.resource.kind == kind]


def patches(actions, kind):
    return [each.changes for each in actions if isinstance(each, Patch) and each.target.resource.kind == kind]


def warnings(actions):
    return [each.reason for each in actions if isinstance(each, RecordEvent) and each.type == "Warning"]


def wakes(actions):
    return [(each.time - NOW).total_seconds() for each in actions if isinstance(each, WakeAt)]


def conditions(cluster):
    return {each.type: each for each in cluster.status.conditions}


def container(pod, name="ray"):
    spec = pod["spec"]
    return next(each for each in spec["containers"] + spec.get("initContainers", []) if each["name"] == name)


def env(pod, name="ray"):
    return {each["name"]: each.get("value", each.get("valueFrom")) for each in container(pod, name)["env"]}
