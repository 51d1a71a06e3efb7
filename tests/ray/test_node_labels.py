"""The script of a worker with `labelRefs`, on real Ray. The test stands in for the binding's webhook."""

import json

from rayreconcile.reconcile.cluster.pod.manifests import worker_pod
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.v1 import RayCluster
from tests.support.dev import PATIENCE, hurried, sample
from tests.support.node_labels import ZONE, label_ref

LABELS_OF_THE_WORKER = """
    import json, ray
    ray.init(logging_level="error", log_to_driver=False)
    print(json.dumps([node["Labels"] for node in ray.nodes() if node["NodeManagerHostname"] == "labelled"]))
"""


def test_ray_has_the_delivered_labels_beside_the_groups_own(api, dev, namespace, wait_for_pod):
    manifest = sample("raycluster.yaml")
    manifest["spec"] = hurried(manifest["spec"])
    manifest["spec"]["workerGroupSpecs"][0] |= {"replicas": 0, "minReplicas": 0, "labels": {"tier": "spot"}}
    api.create(manifest, namespace)
    head = eventually(lambda: api.list("Pod", namespace, "ray.io/node-type=head"))[0]

    stored = api.get("RayCluster", manifest["metadata"]["name"], namespace)
    stored["spec"]["workerGroupSpecs"][0]["labelRefs"] = [label_ref(), label_ref("rack")]
    cluster = RayCluster.model_validate(stored)
    pod = worker_pod(cluster, cluster.spec.worker_group_specs[0])
    delivered = {ZONE: "east", "rack": "007"}
    metadata = {"name": "labelled", "annotations": {"ray.io/node-labels": json.dumps(delivered)}}
    api.create(pod | {"metadata": metadata}, namespace)
    wait_for_pod("labelled", "Ready")

    (labels,) = eventually(lambda: json.loads(dev.python(head, LABELS_OF_THE_WORKER)), timeout=PATIENCE)
    assert labels.items() >= (delivered | {"tier": "spot"}).items()
