"""Real Ray in the pods that `tlsOptions` makes."""

import pytest
import trustme

from rayreconcile.dev.node.network import POD_RANGE
from rayreconcile.reconcile.cluster.children.authority import chain_of_trust
from rayreconcile.reconcile.cluster.children.services import head_service
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.requests import merged
from rayreconcile_api.v1 import RayCluster
from tests.support.cert_manager import tls_secret
from tests.support.dev import hurried, sample

# The local node does not refresh a mounted Secret, so the certificates list the pods' addresses in advance.
POSSIBLE_ADDRESSES = [str(POD_RANGE[number]) for number in range(300)]
TASK = """
    import ray, socket
    ray.init(logging_level="error", log_to_driver=False)
    print(ray.get(ray.remote(lambda: socket.gethostname()).remote()))
"""
PLAIN_TEXT_CALL = """
    import grpc
    try:
        grpc.channel_ready_future(grpc.insecure_channel("127.0.0.1:6379")).result(timeout=3)
    except grpc.FutureTimeoutError:
        print("refused")
"""


@pytest.fixture
def cluster(namespace):
    changes = {"tlsOptions": {"enabled": True}, "authOptions": {"mode": "disabled"}}
    manifest = merged(sample("raycluster.yaml"), {"metadata": {"namespace": namespace}, "spec": changes})
    return RayCluster.model_validate(manifest | {"spec": hurried(manifest["spec"])})


def test_nodes_talk_over_tls_and_refuse_plain_text(dev, api, namespace, cluster, wait_for_pod):
    def create(manifest):
        return api.create(merged(manifest, {"metadata": {"ownerReferences": None}}), namespace)["metadata"][
            "name"
        ]

    authority = trustme.CA()
    for leaf in (each for each in chain_of_trust(cluster, DEFAULTS) if each.is_leaf):
        identities = [*leaf.spec["dnsNames"], *leaf.spec["ipAddresses"], *POSSIBLE_ADDRESSES]
        create(tls_secret(authority, leaf.secret_name, identities))
    create(head_service(cluster, DEFAULTS))
    names = [create(head_pod(cluster)), create(worker_pod(cluster, cluster.spec.worker_group_specs[0]))]
    head, _ = (wait_for_pod(name, "Ready") for name in names)
    assert dev.python(head, TASK).strip() == names[1]
    assert dev.python(head, PLAIN_TEXT_CALL).strip() == "refused"
