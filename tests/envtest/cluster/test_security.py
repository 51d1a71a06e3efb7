"""Network policies and mutual TLS on a real API server. Nothing here enforces a policy."""

import subprocess
import sys

import pytest
import trustme

from rayreconcile.reconcile.cluster.pod.manifests import head_pod
from rayreconcile.testing.waiting import consistently, eventually
from tests.support import clusters
from tests.support.cert_manager import issue_all
from tests.support.clusters import group
from tests.support.live_cluster import quiet

POLICIES = "--feature-gates=RayClusterNetworkPolicy=true"
MTLS = "--feature-gates=RayClusterMTLS=true"


@pytest.fixture
def policies(api, namespace):
    return lambda: {each["metadata"]["name"]: each["spec"] for each in api.list("NetworkPolicy", namespace)}


def test_policies_come_before_pods_settle_and_are_repaired(api, namespace, operator, pond, writes, policies):
    operator(POLICIES)
    rules = [{"from": [{"podSelector": {"matchLabels": {}}}], "ports": [{"port": 80}]}, {"from": []}]
    pond.start(networkPolicy={"head": {"ingressRules": rules}})
    order = [
        (each.verb, each.resource) for each in quiet(writes) if each.resource in ("networkpolicies", "pods")
    ]
    assert order == [("create", "networkpolicies")] * 2 + [("create", "pods")] * 3

    wanted = policies()
    drift = {
        "metadata": {"labels": None},
        "spec": {"ingress": [{}], "podSelector": {"matchLabels": {"a": "b"}}},
    }
    api.patch("NetworkPolicy", "pond-head", namespace, drift)
    api.delete("NetworkPolicy", "pond-workers-small", namespace)
    eventually(lambda: policies() == wanted)
    eventually(lambda: pond.events("UpdatedNetworkPolicy"))

    pond.patch({"spec": {"networkPolicy": {"mode": "DenyAllIngress"}}})
    eventually(lambda: not any("egress" in each for each in policies().values()))
    pond.patch({"spec": {"networkPolicy": None}})
    eventually(lambda: not policies())


def test_a_removed_group_is_isolated_until_its_pods_have_ended(namespace, node, operator, pond, policies):
    operator(POLICIES)
    pond.start(group(), group("spare"), networkPolicy={})
    node.hold_deletions(namespace)
    pond.patch([{"op": "remove", "path": "/spec/workerGroupSpecs/1"}])
    eventually(lambda: len(pond.pods(live=False)) == 2)
    consistently(lambda: "pond-workers-spare" in policies())
    node.release_deletions(namespace)
    eventually(lambda: policies().keys() == {"pond-head", "pond-workers-small"})


def test_no_pod_starts_without_its_policy(api, namespace, operator, pond, policies):
    theirs = {"metadata": {"name": "pond-head"}, "spec": {"podSelector": {}, "policyTypes": ["Ingress"]}}
    api.create({"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", **theirs}, namespace)
    operator(POLICIES)
    pond.create(networkPolicy={"head": {"ingressRules": [{"from": [{"ipBlock": {"cidr": "nowhere"}}]}]}})
    eventually(lambda: pond.events("NetworkPolicyNameCollision"))
    assert policies()["pond-head"] == theirs["spec"]
    api.delete("NetworkPolicy", "pond-head", namespace)
    eventually(lambda: pond.events("FailedToCreateNetworkPolicy"))
    eventually(lambda: "nowhere" in pond.get()["status"].get("reason", ""))
    assert not pond.pods()
    pond.patch({"spec": {"networkPolicy": {"head": None}}})
    pond.expect(state="ready", reason=None)


def test_certificates_precede_and_follow_the_pods(neighbour_crds, api, namespace, operator, pond, writes):
    def lists_every(role):
        listed = api.get("Certificate", f"ray-{role}-cert-pond", namespace)["spec"]["ipAddresses"]
        return listed == sorted(["127.0.0.1", *(pod["status"].get("podIP", "") for pod in pond.pods(role))])

    process = operator(MTLS)
    pond.create(tlsOptions={"enabled": True})
    eventually(lambda: len(api.list("Certificate", namespace)) == 3 and pond.events("MTLSCertsNotReady"))
    consistently(lambda: not pond.pods())
    issue_all(api, namespace, trustme.CA())
    pond.expect(state="ready", reason=None)
    eventually(lambda: lists_every("head") and lists_every("worker"))

    # Nothing reissues the certificates from here on, and scaling does not wait for that.
    for replicas in (4, 1):
        pond.set_group(replicas=replicas)
        pond.expect_workers(replicas)
        eventually(lambda: lists_every("worker"))
    assert sum(each.resource == "secrets" for each in quiet(writes)) == 3
    secrets = api.list("Secret", namespace)
    assert [len(each["data"]) for each in secrets] == [3] * 3
    assert not any(each["data"]["tls.key"] in process.output() for each in secrets)

    pond.patch({"spec": {"tlsOptions": None}})
    eventually(lambda: pond.events("MTLSCertificatesUnused"))
    api.delete("RayCluster", "pond", namespace)
    eventually(lambda: not any(api.list(kind, namespace) for kind in ("Secret", "Certificate", "Issuer")))


@pytest.fixture
def waiter(tmp_path):
    """The init container's command, with its certificate in `tmp_path`."""
    container = head_pod(clusters.pond(tlsOptions={"enabled": True}))["spec"]["initContainers"][0]
    return [*container["command"], container["args"][0].replace("/etc/ray/tls", str(tmp_path))]


@pytest.mark.parametrize(("address", "near_miss"), [("10.0.0.1", "10.0.0.12"), ("fd00::a", "fd00::a1")])
def test_a_pod_waits_until_the_certificate_lists_it(waiter, tmp_path, monkeypatch, address, near_miss):
    def list_in_certificate(*addresses):
        trustme.CA().issue_cert(*addresses).cert_chain_pems[0].write_to_path(tmp_path / "tls.crt")

    monkeypatch.setenv("POD_IP", address)
    list_in_certificate(near_miss)
    with subprocess.Popen(waiter, stdout=subprocess.PIPE, text=True) as process:
        first_line = process.stdout.readline()
        list_in_certificate(near_miss, address)
        try:
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert first_line.startswith("Waiting")


def test_the_wait_needs_only_python_under_either_name(waiter, tmp_path):
    trustme.CA().issue_cert("10.0.0.1").cert_chain_pems[0].write_to_path(tmp_path / "tls.crt")
    (tmp_path / "python3").symlink_to(sys.executable)
    assert (
        subprocess.run(waiter, env={"PATH": str(tmp_path), "POD_IP": "10.0.0.1"}, timeout=60).returncode == 0
    )


@pytest.mark.parametrize("name", ["50%", "a/b"])
def test_a_group_name_that_no_policy_can_bear_is_reported(operator, pond, name):
    operator(POLICIES)
    pond.create(group(name), networkPolicy={})
    assert "DNS label" in pond.expect_condition("SpecValid", "False")["message"]
