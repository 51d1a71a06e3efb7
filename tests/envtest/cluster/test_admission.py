"""Under a real LimitRange and real Pod Security, what we add is admitted wherever the Ray container is."""

import pytest

from rayreconcile.reconcile.cluster.pod.manifests import worker_pod
from rayreconcile.testing.waiting import eventually
from tests.support import clusters
from tests.support.clusters import group, template
from tests.support.live_job import LiveJob

POD = {"securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}}
CONTAINER = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
COLLECTOR = {
    "image": "collector",
    "env": [{"name": "STORAGE_BACKEND", "value": "s3"}, {"name": "S3_REGION", "value": "r"}],
}

# Each with a size that it admits.
RANGES = {
    "floors and a ratio": (
        {"min": {"cpu": "600m", "memory": "600Mi"}, "maxLimitRequestRatio": {"cpu": "1.5", "memory": 1}},
        {"cpu": 4, "memory": "8Gi"},
    ),
    "ceilings": ({"max": {"cpu": "150m", "memory": "190Mi"}}, {"cpu": "100m", "memory": "150Mi"}),
}


@pytest.mark.parametrize(("bounds", "size"), RANGES.values(), ids=RANGES)
def test_every_container_that_we_add(api, namespace, operator, pond, dashboards, bounds, size):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    api.patch("Namespace", namespace, None, {"metadata": {"labels": labels}})
    limits = {"metadata": {"name": "sizes"}, "spec": {"limits": [{"type": "Container", **bounds}]}}
    api.create({"apiVersion": "v1", "kind": "LimitRange", **limits}, namespace)
    ray = template(POD, securityContext=CONTAINER, resources={"requests": size, "limits": size})
    workers = group(replicas=1) | {"template": ray}
    operator("--feature-gates=RayClusterHistoryServer=true", env=dashboards.env)

    spec = {"headGroupSpec": {"template": ray}, "workerGroupSpecs": [workers]}
    separate = LiveJob(api, namespace, dashboards).create(cluster=spec)
    beside = LiveJob(api, namespace, dashboards, "beside").create(cluster=spec, submissionMode="SidecarMode")
    pond.start(
        workers,
        head={"template": ray},
        enableInTreeAutoscaling=True,
        historyServerOptions={"collectorOptions": COLLECTOR},
        gcsFaultToleranceOptions={"redisAddress": "redis:6379"},
    )
    assert [len(each["spec"]["containers"]) for each in pond.pods("head") + pond.pods("worker")] == [3, 2]
    assert separate.submitter_pod()
    beside.expect("Running")
    api.delete("RayCluster", "pond", namespace)
    eventually(lambda: api.list("Pod", namespace, "ray.io/node-type=redis-cleanup"))

    secured = clusters.pond(workers, tlsOptions={"enabled": True})
    pod = worker_pod(secured, secured.spec.worker_group_specs[0]) | {"metadata": {"name": "secured"}}
    stored = api.request("POST", f"{api.path('Pod', '', namespace)}?dryRun=All", pod)
    assert len(stored["spec"]["initContainers"]) == 2
