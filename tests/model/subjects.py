"""The resources whose lives are told."""

from rayreconcile.runtime.requests import merged
from tests.support.clusters import group, pond_manifest
from tests.support.options import options
from tests.support.services import in_steps

CLUSTER_FIELD = {"RayJob": "rayClusterSpec", "RayService": "rayClusterConfig"}
SHARED_CLUSTER = pond_manifest(group(replicas=1), metadata={"name": "shared"})


def _holding(kind, **spec):
    cluster = pond_manifest(group(replicas=1))
    return cluster | {"kind": kind, "spec": spec | {CLUSTER_FIELD[kind]: cluster["spec"]}}


def _job(mode, **spec):
    return _holding("RayJob", submissionMode=mode, shutdownAfterJobFinishes=True, **spec)


def _guest(mode):
    spec = {"entrypoint": "true", "submissionMode": mode, "clusterSelector": {"ray.io/cluster": "shared"}}
    return pond_manifest() | {"kind": "RayJob", "spec": spec}


_SERVICE = _holding("RayService", serveConfigV2="applications: [{name: app, import_path: 'app:one'}]")

SUBJECTS = {
    "cluster": pond_manifest(),
    "autoscaled cluster": pond_manifest(enableInTreeAutoscaling=True),
    "fault-tolerant cluster": pond_manifest(gcsFaultToleranceOptions={"redisAddress": "redis:6379"}),
    "multi-host cluster": pond_manifest(group(replicas=1, numOfHosts=2)),
    **{
        f"{mode} job": _job(mode, entrypoint="true", backoffLimit=2)
        for mode in ("HTTPMode", "K8sJobMode", "SidecarMode")
    },
    "InteractiveMode job": _job("InteractiveMode"),
    **{f"{mode} job on a shared cluster": _guest(mode) for mode in ("HTTPMode", "K8sJobMode")},
    "service": _SERVICE,
    "service that upgrades in steps": merged(_SERVICE, {"spec": in_steps(surge=50, step=50, interval=2)}),
}
ROLLING = {
    "rolling cluster": pond_manifest(group(replicas=3, numOfHosts=2), metadata=options(rolling_update="1")),
    "rolling autoscaled cluster": pond_manifest(
        group(replicas=4), metadata=options(rolling_update="2"), enableInTreeAutoscaling=True
    ),
    "rolling queued cluster": pond_manifest(
        group(replicas=3),
        metadata=options(rolling_update="1") | {"labels": {"kueue.x-k8s.io/queue-name": "team"}},
    ),
    "rolling service": merged(
        _SERVICE,
        {
            "metadata": options(rolling_update="1"),
            "spec": {"rayClusterConfig": pond_manifest(group(replicas=3))["spec"]},
        },
    ),
}
SUBJECTS |= ROLLING


def is_guest(manifest):
    return "clusterSelector" in manifest["spec"]
