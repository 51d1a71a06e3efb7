"""What KubeRay v1.8.0 has changed about pods."""

import pytest

from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.pod.revision import revision
from rayreconcile.reconcile.cluster.pod.start_command import start_command
from rayreconcile.reconcile.cluster.spec import groups
from rayreconcile.reconcile.service.clusters import revisions
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from tests.support.clusters import container, group, pond, template

V2 = {"enableInTreeAutoscaling": True, "autoscalerOptions": {"version": "v2"}}
COLLECTOR = "ray-history-collector"


@pytest.mark.parametrize(
    ("version", "stated", "expected"),
    [
        ("2.55.1", None, "Never"),
        ("nightly", None, "Never"),
        ("2.56.0", None, None),
        ("2.56.0", "OnFailure", "OnFailure"),
    ],
)
def test_the_v2_autoscaler_forbids_restarts_only_on_an_older_ray(version, stated, expected):
    own = {"template": template({"restartPolicy": stated})}
    cluster = pond(group(**own), head=own, rayVersion=version, **V2)
    pods = head_pod(cluster), worker_pod(cluster, cluster.spec.worker_group_specs[0])
    assert [each["spec"].get("restartPolicy") for each in pods] == [expected] * 2


def collector(**options):
    ray = {"template": template(securityContext={"runAsUser": 1})}
    cluster = pond(head=ray, historyServerOptions={"collectorOptions": options})
    return container(head_pod(cluster, Settings(collector_image="operators")), COLLECTOR)


def test_the_collector_has_the_operators_image_unless_it_names_one():
    assert (collector()["image"], collector(image="own")["image"]) == ("operators", "own")


def test_the_collectors_own_security_context_replaces_that_of_ray():
    assert collector()["securityContext"] == {"runAsUser": 1}
    assert collector(securityContext={"runAsGroup": 2})["securityContext"] == {"runAsGroup": 2}


def limited(limits, **fields):
    return group(template=template(resources={"limits": limits}), **fields)


ACCELERATORS = {
    "an NPU": (limited({"huawei.com/npu": 2}), '{"NPU":2}'),
    "a model of one": (limited({"huawei.com/Ascend910B": 8}), '{"NPU":8}'),
    "not its memory or cores": (
        limited({"huawei.com/Ascend910B-memory": 4096, "huawei.com/Ascend910B-Core": 20}),
        None,
    ),
    "nor none of it": (limited({"huawei.com/npu": 0}), None),
    "the user's number stays": (limited({"huawei.com/npu": 2}, resources={"NPU": "1"}), '{"NPU":1}'),
    "beside resources in a YAML block": (
        limited({"huawei.com/npu": 2}, rayStartParams={"resources": """'{"a": 1}'\n"""}),
        '{"NPU":2,"a":1}',
    ),
    "a group's resources get Ray's names": (
        group(
            resources={"huawei.com/Ascend310P": "1", "google.com/tpu": "4", "aws.amazon.com/neuroncore": "2"}
        ),
        '{"NPU":1,"TPU":4,"neuron_cores":2}',
    ),
}


@pytest.mark.parametrize(("workers", "offered"), ACCELERATORS.values(), ids=ACCELERATORS)
def test_accelerators(workers, offered):
    cluster = pond(workers)
    words = start_command(cluster, cluster.spec.worker_group_specs[0], DEFAULTS).split()
    found = [each for each in words if each.startswith("--resources")]
    assert found == ([f"--resources='{offered}'"] if offered else [])


def test_fields_that_are_only_stored_outdate_no_pod_and_no_cluster():
    def digests(cluster):
        return [
            revisions.revision(cluster.spec),
            *(revision(cluster, each) for _, each in groups(cluster.spec)),
        ]

    gated = group(scaleStrategy={"scaleGate": [{"type": "example.com/quota"}]})
    standby = {"activePassiveHeadOptions": {"enabled": True, "leaseDurationSeconds": 20}}
    assert digests(pond(gated, gcsFaultToleranceOptions=standby)) == digests(
        pond(gcsFaultToleranceOptions={})
    )
