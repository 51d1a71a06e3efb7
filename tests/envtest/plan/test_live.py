"""`plan --live` foretells what the operator then does, and only reads."""

import json
import re

import pytest

from rayreconcile.plan import reading
from rayreconcile.plan.admission import server_verdict
from rayreconcile.plan.applying import applied
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.v1 import RayCluster
from tests.support.clusters import group, pond_manifest, template
from tests.support.jobs import SHARED, tally_manifest
from tests.support.live_job import LiveJob
from tests.support.options import options
from tests.support.plan import plan
from tests.support.services import NEW_CONFIG, greeter_manifest, image

NOTHING = ["changes nothing"]
READ = {
    "apiGroups": ["", "ray.io", "batch", "rbac.authorization.k8s.io"],
    "resources": ["*"],
    "verbs": ["get", "list"],
}


@pytest.fixture
def reader(api, control_plane, namespace):
    """A kubeconfig that may read the test's namespace, which is also that of its context."""
    api.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "reader"}}, namespace)
    rbac = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": "reader"}}
    api.create(rbac | {"kind": "Role", "rules": [READ]}, namespace)
    binding = {
        "roleRef": {"kind": "Role", "name": "reader"},
        "subjects": [{"kind": "ServiceAccount", "name": "reader"}],
    }
    api.create(rbac | {"kind": "RoleBinding"} | binding, namespace)
    file = control_plane.service_account_kubeconfig("reader", namespace)
    config = json.loads(file.read_text())
    config["contexts"][0]["context"]["namespace"] = namespace
    file.write_text(json.dumps(config))
    eventually(lambda: plan("--live", f"--kubeconfig={file}").status == 0)
    return file


@pytest.fixture
def live(reader, control_plane, namespace):
    """Runs `plan --live`. The audit log, which has refused writes and dry runs too, must hold none of its."""
    yield lambda *arguments: plan("--live", f"--kubeconfig={reader}", *arguments)
    user = f"system:serviceaccount:{namespace}:reader"
    assert [each for each in control_plane.audit.writes() if each.user == user] == []


@pytest.fixture
def apply(api, namespace):
    return lambda manifest: api.kubectl("apply", "-n", namespace, "-f", "-", stdin=json.dumps(manifest))


def test_edits_of_a_cluster(live, apply, operator, pond):
    operator()
    fields = {"authOptions": {"mode": "token"}, "upgradeStrategy": {"type": "Recreate"}}
    first = pond_manifest(group(replicas=3), **fields)
    assert live(first).changes == [
        "creates Secret pond",
        "creates Service pond-head-svc",
        "creates the head pod",
        "creates 3 workers of small",
        "note: It does not exist yet",
    ]
    apply(first)
    pond.expect_workers(3)
    assert live().changes == live(first).changes == NOTHING

    fewer = pond_manifest(group(replicas=1), **fields)
    assert live(fewer).changes == ["deletes 2 workers of small: the group has more workers than it should"]
    (cost,) = live(fewer).costs
    assert cost.startswith("2 workers of small will stop at once, without a drain: pond-small-worker-")
    stopped = live(fewer, "--fail-on=disruption")
    assert (stopped.status, f"--fail-on=disruption: {cost}" in stopped.err) == (1, True)
    huge = pond_manifest(group(replicas=40_000, maxReplicas=40_000), **fields)
    assert live(huge, "--fail-on=disruption,warning").changes == ["creates 39,997 workers of small"]
    assert live(pond_manifest(group(replicas=3), suspend=True, **fields)).changes == [
        "deletes the head pod: the cluster is suspended",
        "deletes 3 workers of small: the cluster is suspended",
    ]
    newer = group(replicas=3, template=template(image="ray:two"))
    assert live(pond_manifest(newer, **fields)).changes == [
        "replaces the cluster",
        "deletes the head pod: the spec changed under Recreate",
        "deletes 3 workers of small: the spec changed under Recreate",
        "creates the head pod",
        "creates 3 workers of small",
    ]
    # The last apply had the strategy, so leaving it out removes it.
    assert live(pond_manifest(newer, authOptions={"mode": "token"})).changes == [
        "annotates RayCluster pond",
        "note: Pods of small predate the spec, which applies only to new pods",
    ]

    unsized, before = pond_manifest(group(replicas=None), **fields), pond.uids()
    assert live(unsized).changes == ["changes spec.workerGroupSpecs[0].replicas of RayCluster pond"]
    apply(unsized)
    pond.expect_workers(3)
    assert pond.uids() == before


def test_the_cost_names_the_pods_that_then_roll(live, apply, operator, pond):
    operator()
    apply(pond_manifest(group(replicas=3), group("other")))
    pond.expect_workers(5)
    groups = group(replicas=3, template=template(image="ray:two")), group("other")
    assert live(pond_manifest(*groups)).costs == []

    rolling = pond_manifest(*groups, metadata=options(rolling_update="1"))
    (cost,) = live(rolling).costs
    before = {pod["metadata"]["name"] for pod in pond.pods()}
    apply(rolling)
    pond.expect()
    pond.expect_condition("PodsUpToDate", "True")
    gone = ", ".join(sorted(before - {pod["metadata"]["name"] for pod in pond.pods()}))
    assert cost == f"3 workers of small will roll without a drain, 1 replica at a time: {gone}"


def test_a_takeover_and_what_an_operator_would_repair(live, api, operator, pond, writes, monkeypatch):
    monkeypatch.setattr(reading, "_PAGE", 2)
    cluster = RayCluster.model_validate(pond.create(group(replicas=3)))
    worker = worker_pod(cluster, cluster.spec.worker_group_specs[0])
    for manifest in (head_pod(cluster), worker, worker):
        api.create(manifest | {"metadata": manifest["metadata"] | {"annotations": {}}})
    assert live().changes == [
        "annotates RayCluster pond",
        "annotates 3 pods",
        "creates Service pond-head-svc",
        "creates 1 worker of small",
    ]

    operator()
    pond.expect_workers(3)
    done = [(each.verb, each.resource) for each in writes() if each.resource in ("pods", "services")]
    assert sorted(done) == [("create", "pods"), ("create", "services"), *[("patch", "pods")] * 3]
    assert live().changes == NOTHING


def test_edits_of_a_service(live, apply, operator, greeter, dashboards):
    operator(env=dashboards.env)
    apply(greeter_manifest())
    old = greeter.settled()
    eventually(lambda: live().changes == NOTHING)
    assert live().lines[0] == f"RayService {greeter.namespace}/greeter"
    assert f"sends the Serve config to {old}" in live(greeter_manifest(serveConfigV2=NEW_CONFIG)).changes
    fewer = live(greeter_manifest(group(replicas=1))).changes
    assert fewer[-1].startswith("deletes 1 worker of small")
    assert "replaces the cluster" not in fewer

    changes = live(greeter_manifest(**image("two"))).changes
    assert changes[0] == "replaces the cluster"
    assert re.fullmatch(r"creates RayCluster greeter-\w{5}", changes[1])
    assert any(
        re.fullmatch(r"changes spec.selector.* of Service greeter-serve-svc", each) for each in changes
    )
    assert any(each.startswith(f"deletes RayCluster {old} after 20") for each in changes), changes
    frozen = live(greeter_manifest(**image("two"), upgradeStrategy={"type": "None"})).changes
    assert (frozen[0], "upgrades are switched off" in frozen[1]) == (NOTHING[0], True)

    apply(greeter_manifest(**image("two")))
    eventually(lambda: greeter.selected() != old)


@pytest.mark.parametrize("mode", ["K8sJobMode", "HTTPMode", "SidecarMode"])
def test_a_running_job_is_left_alone_until_it_is_suspended(live, api, namespace, operator, dashboards, mode):
    operator(env=dashboards.env)
    job = LiveJob(api, namespace, dashboards).create(submissionMode=mode)
    if mode == "SidecarMode":
        job.head().start("tally-1")
        job.expect("Running", jobStatus="RUNNING")
    else:
        job.run()
    eventually(lambda: live().changes == NOTHING)
    changes = live(tally_manifest(submissionMode=mode, suspend=True)).changes
    assert changes[0] == "takes the job from Running to Suspended"
    assert f"deletes RayCluster {job.status()['rayClusterName']}" in changes


def test_a_new_job_on_a_cluster_that_exists_or_is_in_the_same_files(live, operator, pond):
    job = tally_manifest(**SHARED)
    assert live(job).changes[-1] == "warning: RayCluster pond does not exist"
    assert live(job, pond_manifest()).changes[0] == "creates Job tally"
    operator()
    pond.start()
    assert live(job).changes == ["creates Job tally", "note: It does not exist yet"]


def test_errors_in_an_edit_and_in_what_is_stored(live, pond):
    pond.create(
        gcsFaultToleranceOptions={"backend": "redis", "redisAddress": "r"}, tlsOptions={"enabled": True}
    )
    run = live()
    assert (run.status, "RayClusterMTLS" in run.err) == (1, True)
    edit = pond_manifest(gcsFaultToleranceOptions={"backend": "rocksdb"}, suspnd=True)
    assert live(edit).errors[:2] == [
        "spec.suspnd: unknown field (did you mean suspend?)",
        "spec.gcsFaultToleranceOptions.backend: backend is immutable",
    ]


@pytest.mark.alone
def test_scope_and_missing_rights(live, control_plane, pond):
    pond.create()
    title = f"RayCluster {pond.namespace}/pond"
    as_operator, before = (
        ("--live", f"--kubeconfig={control_plane.operator_kubeconfig}"),
        control_plane.audit.writes(),
    )
    assert title in plan(*as_operator, "-A").lines
    assert title in plan(*as_operator, "-n", pond.namespace).lines
    assert title in plan(*as_operator, f"--watch-namespace={pond.namespace}").lines
    assert title not in plan(*as_operator).lines
    assert control_plane.audit.writes() == before
    refused = live("-A")
    assert (refused.status, refused.out) == (1, "")
    assert re.fullmatch(r"rayreconcile plan: rayclusters.ray.io is forbidden: .*\n", refused.err)


def test_an_edit_is_merged_as_kubectl_merges_it(apply, pond):
    marks = {"labels": {"kept": "1", "dropped": "1"}, "annotations": {"dropped": "1"}}
    apply(pond_manifest(group(), group("big"), metadata=marks, headServiceAnnotations={"a": "1", "b": "1"}))
    pond.patch({"metadata": {"labels": {"others": "1"}}, "spec": {"suspend": True}})
    edit = pond_manifest(
        group(replicas=None), metadata={"labels": {"kept": "2"}}, headServiceAnnotations={"a": "2"}
    )
    foretold = server_verdict(applied(pond.get(), edit))[0]
    apply(edit)
    stored = server_verdict(pond.get())[0]
    for each in (foretold, stored):
        del each["metadata"]["annotations"][keys.LAST_APPLIED]
    assert foretold == stored
    assert (stored["metadata"]["labels"], stored["spec"]["suspend"]) == ({"kept": "2", "others": "1"}, True)
