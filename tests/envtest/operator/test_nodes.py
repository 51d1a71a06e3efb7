"""Node labels and node events, with the chart's webhooks and rights, under the real scheduler."""

import json
from contextlib import ExitStack
from copy import deepcopy

import pytest

from rayreconcile.control_plane.node_pool import NodePool
from rayreconcile.reconcile.cluster.pod.manifests import worker_pod
from rayreconcile.testing.waiting import eventually
from tests.support import clusters
from tests.support.chart import RBAC_KINDS, only, render
from tests.support.clusters import container, group, pond_manifest, template
from tests.support.live_cluster import LivePond
from tests.support.node_labels import ZONE, label_ref
from tests.support.operator import OperatorProcess
from tests.support.webhooks import Webhooks

GATES = ("NodeLabelDelivery", "RayNodeEventForwarder")
DELIVERING = ("--feature-gates=NodeLabelDelivery=true", f"--allowed-node-labels={ZONE}")


@pytest.fixture
def enter():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def chart(api, namespace):
    """Rendered with both features on. Its rights are applied."""
    values = {
        "fullnameOverride": namespace,
        "featureGates": [{"name": name, "enabled": True} for name in GATES],
        "webhooks": {"enabled": True},
        "nodeEventForwarder": {"enabled": True},
    }
    objects = render(values, namespace=namespace)
    for each in objects:
        if each["kind"] in RBAC_KINDS and each["metadata"]["name"].startswith(
            (namespace, "kuberay-operator")
        ):
            api.apply(each)
    return objects


@pytest.fixture
def launch(control_plane, chart, namespace, tmp_path, show_on_failure, enter):
    show_on_failure(log := tmp_path / "operator.log")
    kubeconfig = control_plane.service_account_kubeconfig("kuberay-operator", namespace)
    return lambda *flags, env=None: enter(
        OperatorProcess(kubeconfig, log, f"--watch-namespace={namespace}", *flags, env=env)
    ).start()


@pytest.fixture
def webhooks(api, namespace, chart, tmp_path, enter):
    """The mutating ones are in force, and nobody serves them yet."""
    hooks = enter(Webhooks(api, namespace, tmp_path))
    hooks.issue()
    configuration = deepcopy(only(chart, "MutatingWebhookConfiguration"))
    # Stricter than ours, so that a call which fails shows.
    configuration["webhooks"][0]["failurePolicy"] = "Fail"
    hooks.register(configuration)
    eventually(lambda: 'failed calling webhook "mpod.kb.io"' in hooks.refusal(anothers_worker(namespace)))
    return hooks


def anothers_worker(namespace):
    """As KubeRay makes it, before its webhook has seen it."""
    cluster = clusters.pond(metadata={"namespace": namespace})
    pod = worker_pod(cluster, cluster.spec.worker_group_specs[0])
    return pod | {"metadata": {key: pod["metadata"][key] for key in ("generateName", "labels")}}


def test_workers_get_the_labels_of_the_nodes_that_they_land_on(
    api, node, namespace, chart, webhooks, launch, pond, enter
):
    pool = enter(NodePool(api, node, namespace))
    zones = {pool.add({"example.com/slot": "1"}, labels={ZONE: zone}): zone for zone in ("east", "west")}
    bare = pool.add()
    launch(webhooks.flag, *DELIVERING, env=webhooks.env)
    webhooks.register(only(chart, "ValidatingWebhookConfiguration"))
    eventually(
        lambda: (
            "--allowed-node-labels" in webhooks.refusal(pond_manifest(group(labelRefs=[label_ref("rack")])))
        )
    )

    references = [label_ref(), label_ref(name="zone")]
    spread = template(resources={"limits": {"example.com/slot": "1"}})
    misplaced = template({"nodeSelector": {"kubernetes.io/hostname": bare}})
    pond.start(
        group(labelRefs=references, template=spread),
        group("lost", replicas=1, labelRefs=references, template=misplaced),
        group("plain", replicas=1),
    )

    def workers(name):
        return api.list("Pod", namespace, f"ray.io/group={name}")

    def labels(pod):
        return json.loads(pod["metadata"]["annotations"].get("ray.io/node-labels", "null"))

    delivered = {pod["spec"]["nodeName"]: labels(pod) for pod in workers("small")}
    assert delivered == {name: {ZONE: zone, "zone": zone} for name, zone in zones.items()}
    (lost,), (plain,) = workers("lost"), workers("plain")
    assert (labels(lost), labels(plain), "--labels-file" in container(plain)["args"][0]) == (
        None,
        None,
        False,
    )
    (warning,) = eventually(lambda: pond.events("FailedToDeliverNodeLabels"))
    assert warning["involvedObject"]["uid"] == lost["metadata"]["uid"]
    assert warning["message"].endswith(f"{bare} were delivered: the node has no label {ZONE}")

    prepared = api.request(
        "POST", api.path("Pod", namespace=namespace) + "?dryRun=All", anothers_worker(namespace)
    )
    assert container(prepared)["args"][0].endswith(" --labels-file=/tmp/ray-labels.yaml")
    assert container(prepared)["env"][-1] == container(workers("small")[0])["env"][-1]

    api.patch("Node", bare, None, {"metadata": {"labels": {ZONE: "north"}}})
    exited = {"name": "ray", "lastState": {"terminated": {"exitCode": 1}}}
    status = {"containerStatuses": [lost["status"]["containerStatuses"][0] | exited]}
    api.patch("Pod", lost["metadata"]["name"], namespace, {"status": status}, subresource="status")
    eventually(lambda: [labels(pod) for pod in workers("lost")] == [{ZONE: "north", "zone": "north"}])


def test_webhooks_that_stay_registered_block_no_worker_while_the_gate_is_off(
    namespace, webhooks, launch, pond
):
    launch(webhooks.flag, env=webhooks.env)
    pond.start()
    assert (len(pond.pods("worker")), webhooks.refusal(anothers_worker(namespace))) == (2, "")


def test_events_of_a_node_reach_the_clusters_that_run_there(api, namespace, launch, pond):
    here, elsewhere = f"{namespace}-a", f"{namespace}-b"

    def happen(reason, where="default", *, kind="Node", name=here, **fields):
        about = {
            "involvedObject": {"kind": kind, "name": name, "uid": name},
            "source": {"component": "detector"},
        }
        metadata = {"name": f"{namespace}.{reason.lower()}"}
        fields = {"type": "Warning", "reason": reason, "message": "é" * 600, "count": 1} | fields
        api.create({"apiVersion": "v1", "kind": "Event", "metadata": metadata} | about | fields, where)

    def told():
        return [each for each in api.list("Event", namespace) if each.get("action") == "Forward"]

    def run_on(cluster, name):
        cluster.create(group(template=template({"nodeName": name})))
        eventually(lambda: len(cluster.pods("worker")) == 2)

    flags = ("--feature-gates=RayNodeEventForwarder=true", "--enable-node-event-forwarder")
    running = launch(*flags, "--node-event-forwarder-types=Warning")
    run_on(pond, here)
    run_on(LivePond(api, namespace, "other"), elsewhere)
    assert running.stop() == 0
    happen("Earlier")
    running.start()
    eventually(lambda: len(running.logs("forwarding node events")) == 4)

    happen("Routine", type="Normal")
    happen("Namesake", kind="PersistentVolume")
    happen("XID")
    # Only an event of the newer form may lie in kube-system.
    newer = {
        "eventTime": "2030-01-01T00:00:00.000000Z",
        "action": "Check",
        "source": {},
        "count": 0,
        "message": "hung",
    }
    newer |= {"reportingComponent": "detector", "reportingInstance": "detector-1"}
    happen("Deadlock", "kube-system", name=elsewhere, **newer)
    api.patch("Event", f"{namespace}.xid", "default", {"count": 2})
    eventually(lambda: sorted(each.get("series", {}).get("count", 1) for each in told()) == [1, 2])
    assert {
        (
            each["involvedObject"]["name"],
            each["reason"],
            each["related"]["name"],
            each["type"],
            each["reportingComponent"],
        )
        for each in told()
    } == {
        ("pond", "XID/detector", here, "Warning", "kuberay-node-event-forwarder"),
        ("other", "Deadlock/detector", elsewhere, "Warning", "kuberay-node-event-forwarder"),
    }
