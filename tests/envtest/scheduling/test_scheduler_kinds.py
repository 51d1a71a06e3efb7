"""Schedulers on a control plane that lacks their kinds."""

from contextlib import ExitStack

import pytest

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.reconcile.scheduling.in_tree import PROTECTION
from rayreconcile.testing.waiting import eventually
from tests.support.chart import install_account
from tests.support.definitions import FREE_SCHEDULING_GROUP, untyped_definition
from tests.support.gangs import GANG
from tests.support.live_cluster import LivePond, quiet
from tests.support.operator import ForkedOperator

pytestmark = pytest.mark.alone


@pytest.fixture(scope="module")
def bare():
    with (
        ControlPlane(crds=definitions(), api_server_flags=FREE_SCHEDULING_GROUP) as plane,
        SimulatedNode(plane.api),
    ):
        yield plane


@pytest.fixture
def pond(bare):
    created = bare.api.create(
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"generateName": "test-"}}
    )
    return LivePond(bare.api, created["metadata"]["name"])


@pytest.fixture
def launch(bare, pond, tmp_path, show_on_failure):
    show_on_failure(log := tmp_path / "operator.log")
    with ExitStack() as stack:

        def process(scheduler, flag=None):
            flags = (flag or f"--batch-scheduler={scheduler}", f"--watch-namespace={pond.namespace}")
            return stack.enter_context(ForkedOperator(install_account(bare, scheduler), log, *flags))

        yield process


@pytest.mark.parametrize("flag", ["--batch-scheduler=volcano", "--enable-batch-scheduler"])
def test_volcano_does_not_start_without_its_crd(launch, flag):
    process = launch("volcano", flag).start(wait=False)
    assert process.wait() == 1
    assert "podgroups.scheduling.volcano.sh" in process.output()


@pytest.mark.parametrize("scheduler", ["yunikorn", "kai-scheduler"])
def test_a_scheduler_without_objects_needs_no_crd(launch, pond, scheduler):
    process = launch(scheduler).start()
    pond.start(metadata={"labels": GANG})
    assert {pod["spec"]["schedulerName"] for pod in pond.pods()} == {scheduler}
    assert "podgroups" not in process.output()


def test_scheduler_plugins_needs_its_crd_only_for_a_gang(bare, launch, pond):
    launch("scheduler-plugins").start()
    pond.create(metadata={"labels": GANG})
    eventually(lambda: "Cannot create PodGroup" in pond.get().get("status", {}).get("reason", ""))
    assert not pond.pods()
    bare.api.install_crds([untyped_definition("PodGroup", "scheduling.x-k8s.io/v1alpha1")])
    pond.expect(state="ready", reason=None)


def test_the_in_tree_gang_is_replaced_without_disturbing_pods(bare, launch, pond):
    """Kubernetes serves these kinds from 1.36. Here CRDs store them, and check nothing."""
    api, version = bare.api, "scheduling.k8s.io/v1alpha2"
    process = launch("kubernetes-was", "--feature-gates=KubernetesWAS=true")
    assert process.start(wait=False).wait() == 1
    assert version in process.output()

    def counts():
        groups = [each["spec"] for each in api.list(f"PodGroup.{version}", pond.namespace)]
        groups += [each["spec"]["podGroupTemplates"][0] for each in api.list("Workload", pond.namespace)]
        return [each["schedulingPolicy"]["gang"]["minCount"] for each in groups]

    api.install_crds([untyped_definition(kind, version) for kind in ("Workload", "PodGroup")])
    process.start()
    pond.start(metadata={"labels": GANG})
    assert counts() == [3, 3]
    before = pond.uids()
    api.patch(
        f"PodGroup.{version}", "pond-cluster", pond.namespace, {"metadata": {"finalizers": [PROTECTION]}}
    )
    pond.set_group(replicas=3)
    pond.expect_workers(3)
    assert (counts(), before < pond.uids()) == ([4, 4], True)
    pond.patch({"spec": {"suspend": True}})
    eventually(lambda: counts() == [])
    quiet(lambda: bare.audit.writes(pond.namespace))
    assert [line for line in process.logs() if line["level"] == "error" and "RayCluster" in line] == []
