"""Schedulers on a control plane that lacks their kinds."""

from contextlib import ExitStack

import pytest

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.reconcile.scheduling.in_tree import PROTECTION
from rayreconcile.testing.waiting import eventually
from tests.support.chart import install_account
from tests.support.clusters import pond_manifest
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


@pytest.fixture
def serve_gangs(bare):
    """Kubernetes serves these kinds from 1.36. Here CRDs store them, and check nothing."""
    kinds = ("Workload", "PodGroup")
    yield lambda version: bare.api.install_crds([untyped_definition(kind, version) for kind in kinds])
    for name in (f"{kind.lower()}s.scheduling.k8s.io" for kind in kinds):
        bare.api.delete("CustomResourceDefinition", name)
        eventually(lambda name=name: not bare.api.get("CustomResourceDefinition", name))
    bare.api.kinds()  # It forgets the version.


def test_the_in_tree_gang_is_replaced_without_disturbing_pods(bare, serve_gangs, launch, pond):
    api, version = bare.api, "scheduling.k8s.io/v1alpha2"
    process = launch("kubernetes-was", "--feature-gates=KubernetesWAS=true")
    assert process.start(wait=False).wait() == 1
    assert version in process.output()

    def counts():
        groups = [each["spec"] for each in api.list(f"PodGroup.{version}", pond.namespace)]
        groups += [each["spec"]["podGroupTemplates"][0] for each in api.list("Workload", pond.namespace)]
        return [each["schedulingPolicy"]["gang"]["minCount"] for each in groups]

    serve_gangs(version)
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


def test_the_gang_of_v1alpha3_has_a_priority_and_is_resized_in_place(bare, serve_gangs, launch, pond):
    api, version = bare.api, "scheduling.k8s.io/v1alpha3"
    serve_gangs(version)
    api.install_crds([untyped_definition("PriorityClass", "scheduling.k8s.io/v1", "Cluster")])
    kind = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}
    api.create(kind | {"metadata": {"name": "batch"}, "value": 1, "preemptionPolicy": "Never"})

    def gang():
        """The terms of both objects, by UID."""
        found = api.list(f"Workload.{version}", pond.namespace) + api.list(
            f"PodGroup.{version}", pond.namespace
        )
        specs = {
            each["metadata"]["uid"]: each["spec"].get("podGroupTemplates", [each["spec"]])[0]
            for each in found
        }
        return {
            uid: (
                spec["schedulingPolicy"]["gang"]["minCount"],
                spec["priorityClassName"],
                spec["preemptionPolicy"],
            )
            for uid, spec in specs.items()
        }

    launch("kubernetes-was", "--feature-gates=KubernetesWAS=true").start()
    manifest = pond_manifest(metadata={"name": "pond", "labels": GANG})
    manifest["spec"]["headGroupSpec"]["template"]["spec"]["priorityClassName"] = "batch"
    api.create(manifest, pond.namespace)
    pond.expect(state="ready")
    before = gang()
    assert list(before.values()) == [(3, "batch", "Never")] * 2
    pond.set_group(replicas=3)
    pond.expect_workers(3)
    assert gang() == dict.fromkeys(before, (4, "batch", "Never"))
