"""Each kind on KubeRay's CRDs. Those of RayCronJob and Gateway API come late."""

from functools import partial
from uuid import uuid4

import pytest

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.chart import install_account
from tests.support.dashboard import Dashboards
from tests.support.expiry import wake_as_advised
from tests.support.gateways import accepting_routes
from tests.support.jobs import nightly_manifest
from tests.support.kueue_edits import GROUP, WORKLOADS, queued
from tests.support.live_cluster import LivePond, quiet
from tests.support.live_job import LiveJob
from tests.support.live_service import LiveGreeter
from tests.support.operator import ForkedOperator
from tests.support.options import options
from tests.support.ray_objects import kuberay_definitions
from tests.support.services import image, in_steps
from tests.support.shared import neighbour_definitions

pytestmark = pytest.mark.alone


@pytest.fixture(scope="module")
def plane():
    theirs = [kuberay_definitions()[kind] for kind in ("RayCluster", "RayJob", "RayService")]
    with ControlPlane(crds=[*theirs, WORKLOADS]) as running, SimulatedNode(running.api):
        yield running


@pytest.fixture
def dashboards(plane, tmp_path, show_on_failure):
    """With an operator that reaches them."""
    show_on_failure(log := tmp_path / "operator.log")
    with (
        Dashboards(plane.api) as running,
        ForkedOperator(install_account(plane), log, env=running.env) as operator,
    ):
        operator.start()
        yield running


def test_jobs_cause_no_write_loop(plane, dashboards):
    plane.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "jobs"}})
    writes = partial(plane.audit.writes, "jobs")
    running, done, suspended, invalid = (
        LiveJob(plane.api, "jobs", dashboards, name, patience=120)
        for name in ("running", "done", "suspended", "invalid")
    )
    suspended.create(suspend=True).expect("Suspended")
    invalid.create(backoffLimit=-1).expect("ValidationFailed")
    running.start()
    done.start(submissionMode="HTTPMode").finish("tally-1")
    assert "conditions" not in done.expect("Complete", succeeded=1)
    eventually(lambda: not done.clusters())

    before = quiet(writes)
    for each in (running, done, suspended, invalid):
        plane.api.patch("RayJob", each.name, "jobs", {"metadata": {"labels": {"touched": "yes"}}})
    consistently(lambda: writes() == before, seconds=3)


def test_a_cluster_sleeps_and_wakes_with_or_without_the_right_to_its_workload(plane, dashboards):
    api, pond = plane.api, LivePond(plane.api, "sleepy")
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "sleepy"}})
    rules = api.get("ClusterRole", "operator-plain")["rules"]

    def grant(granted):
        api.patch("ClusterRole", "operator-plain", None, {"rules": granted})

    def active():
        return api.get(f"Workload.{GROUP}", "pond-1", "sleepy")["spec"]["active"]

    grant([each for each in rules if each["apiGroups"] != [GROUP]])
    uid = pond.create(metadata=queued() | options(idle_timeout="1s"))["metadata"]["uid"]
    owner = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": "pond", "uid": uid, "controller": True}
    workload = {"metadata": {"name": "pond-1", "ownerReferences": [owner]}, "spec": {"active": True}}
    api.create({"apiVersion": f"{GROUP}/v1beta2", "kind": "Workload", **workload}, "sleepy")
    pond.expect(state="suspended")
    assert (
        "forbidden"
        in pond.expect_condition("QuotaHeld", "True", reason="CannotDeactivateWorkload")["message"]
    )

    grant(rules)
    pond.expect_condition("QuotaHeld", "False", reason="Released")
    eventually(lambda: not active())
    quiet(partial(plane.audit.writes, "sleepy"), seconds=1)

    pond.patch({"metadata": options(idle_timeout="1h")})
    wake_as_advised(pond)
    pond.expect(state="ready")
    pond.expect_condition("Expiring", "True", reason="Idle")
    assert active()
    quiet(partial(plane.audit.writes, "sleepy"), seconds=1)


def test_every_state_of_a_service_comes_to_rest_and_gateway_api_may_come_late(plane, dashboards):
    greeter, writes = LiveGreeter(plane.api, "default", dashboards), partial(plane.audit.writes, "default")
    old = greeter.start(cluster={"enableInTreeAutoscaling": True})
    quiet(writes)

    greeter.edit(**in_steps(surge=100, step=100, interval=1))
    greeter.expect("SpecApplied", "False", "CannotRoute", saying="CRDs are not installed")
    assert greeter.selected() == old
    plane.install_crds([each for each in neighbour_definitions() if "gateway" in each["spec"]["group"]])
    eventually(lambda: plane.api.get("HTTPRoute", "greeter-httproute", "default"))

    greeter.edit(**image("two"))
    greeter.expect("UpgradeInProgress", "True", saying="Gateway greeter-gateway is not Accepted")
    quiet(writes)
    with accepting_routes(plane.api, "default"):
        assert greeter.settled() != old
        quiet(writes)

    greeter.edit(suspend=True)
    greeter.expect("Suspended", "True")
    quiet(writes)


def test_cron_jobs_cause_no_write_loop_and_gain_a_status_with_our_crd(plane, tmp_path, show_on_failure):
    api = plane.api
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "cron"}})
    plane.install_crds([kuberay_definitions()["RayCronJob"]])
    schedules = {"due": "@yearly", "waiting": "@yearly", "invalid": "never"}
    for name, schedule in schedules.items():
        api.create(nightly_manifest(schedule, metadata={"name": name}), "cron")
    long_ago = {"status": {"lastScheduleTime": "2001-01-01T00:00:00Z"}}
    api.patch("RayCronJob", "due", "cron", long_ago, subresource="status")

    def statuses():
        return {each["metadata"]["name"]: each.get("status") for each in api.list("RayCronJob", "cron")}

    def writes():
        return [each.name for each in plane.audit.writes("cron") if each.resource.startswith("raycronjobs")]

    def touch(value):
        for name in schedules:
            api.patch("RayCronJob", name, "cron", {"metadata": {"labels": {"touched": value}}})

    show_on_failure(log := tmp_path / "operator.log")
    flags = ("--feature-gates=RayCronJob=true", "--watch-namespace=cron")
    with ForkedOperator(install_account(plane), log, *flags).start():
        [job] = eventually(lambda: api.list("RayJob", "cron"))
        tick = job["metadata"]["annotations"]["ray.io/cronjob-scheduled-timestamp"]
        eventually(lambda: statuses() == {"due": {"lastScheduleTime": tick}, "waiting": {}, "invalid": {}})
        before = quiet(writes, seconds=1)
        touch("once")
        consistently(lambda: writes() == before, seconds=1)
        assert sorted(before) == sorted(schedules)

        plane.install_crds([each for each in definitions() if each["spec"]["names"]["kind"] == "RayCronJob"])
        eventually(lambda: "observedGeneration" in statuses()["due"])

        def observed_after_a_change():
            touch(uuid4().hex)  # For some seconds, a watch that was open still speaks by the old schema.
            return all(each["observedGeneration"] == 1 for each in statuses().values())

        eventually(observed_after_a_change, interval=0.5)
    assert [each["name"] for each in statuses()["due"]["active"]] == [job["metadata"]["name"]]
