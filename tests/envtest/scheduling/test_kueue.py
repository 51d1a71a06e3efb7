"""Each kind under the real Kueue."""

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile.crds.admission import MODELS
from rayreconcile.reconcile.queued_edits import eviction_warning
from rayreconcile.testing.waiting import consistently, eventually
from tests.support import kueue_edits as edits
from tests.support.expiry import wake_as_advised
from tests.support.kueue import KINDS, Queue, head_group, kueue_site, needs_kueue, queued_manifest
from tests.support.kueue_edits import FLAVOR, GROUP, queued, without_blanks
from tests.support.options import options
from tests.support.run import Front, begin, runs

pytestmark = [needs_kueue, pytest.mark.alone]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with kueue_site(tmp_path_factory.mktemp("kueue")) as running:
        yield running


@pytest.fixture
def queue(site, show_on_failure):
    show_on_failure(site.operator.log)
    return Queue(site)


def selectors(queue):
    return [pod["spec"].get("nodeSelector") for pod in queue.pods()]


@pytest.mark.parametrize("kind", KINDS)
def test_kueue_makes_the_edits_that_other_tests_make_for_it(site, queue, kind):
    manifest = queued_manifest(kind)
    name = manifest["metadata"]["name"]

    def expect_spec(wanted):
        def same():
            found = site.api.get(kind, name, queue.namespace)
            assert without_blanks(found["spec"]) == without_blanks(wanted["spec"])
            return found

        return eventually(same)

    path = site.api.path(kind, namespace=queue.namespace)
    unqueued = site.api.request(
        "POST", f"{path}?dryRun=All", queued_manifest(kind, metadata={"labels": None})
    )
    created = site.api.create(manifest, queue.namespace)
    assert without_blanks(created["spec"]) == without_blanks(edits.suspended(unqueued)["spec"])
    workload = queue.expect(name, "PodsReady")["metadata"]["name"]
    running = expect_spec(edits.admitted(created, workload))
    assert edits.holds_quota(running)

    queue.activate(name, False)
    queue.expect(name, "Evicted", but_not=["QuotaReserved"])
    assert not edits.holds_quota(expect_spec(edits.evicted(running)))


@pytest.mark.parametrize("kind", [*KINDS, "elastic"])
def test_kueue_evicts_for_the_edits_that_we_warn_of_and_not_for_options(site, queue, kind):
    elastic, kind = kind == "elastic", kind.replace("elastic", "RayCluster")
    marks = {"annotations": {f"{GROUP}/elastic-job": "true"}} if elastic else {}
    name = queue.submit(kind, metadata=marks)["metadata"]["name"]
    workload = queue.expect(name, "PodsReady")["metadata"]["uid"]
    pods = {pod["metadata"]["uid"] for pod in queue.pods() if "ray.io/group" in pod["metadata"]["labels"]}
    holder = {"RayJob": "/rayClusterSpec", "RayService": "/rayClusterConfig"}.get(kind, "")
    template = f"/spec{holder}/workerGroupSpecs/0/template"

    def warned_of(patch):
        versions = (
            site.api.get(kind, name, queue.namespace),
            site.api.patch(kind, name, queue.namespace, patch),
        )
        return bool(eviction_warning(*map(MODELS[kind].model_validate, versions)))

    def runs_on():
        staying = {
            pod["metadata"]["uid"] for pod in queue.pods() if "deletionTimestamp" not in pod["metadata"]
        }
        return pods <= staying and queue.workload(name)["metadata"]["uid"] == workload

    budget = f"{template}/metadata/annotations/policy.rayreconcile~1disruption-budget"
    assert not warned_of({"metadata": options(protect_head="true")})
    assert not warned_of([{"op": "add", "path": budget, "value": "1"}])
    eventually(lambda: len(site.api.list("PodDisruptionBudget", queue.namespace)) == 2)
    consistently(runs_on, seconds=1)

    image = [{"op": "add", "path": f"{template}/spec/containers/0/image", "value": "ray:two"}]
    assert warned_of(image) != elastic
    if elastic:
        consistently(runs_on, seconds=2)
    else:
        eventually(lambda: pods.isdisjoint(pod["metadata"]["uid"] for pod in queue.pods()))


@pytest.mark.parametrize(
    ("elastic", "mode", "evicts"),
    [(False, "SidecarMode", True), (True, "SidecarMode", False), (True, "K8sJobMode", True)],
)
def test_kueue_evicts_for_the_submission_modes_that_we_warn_of(site, queue, elastic, mode, evicts):
    marks = {"annotations": {f"{GROUP}/elastic-job": "true"}} if elastic else {}
    queue.submit("RayJob", metadata=marks, submissionMode="HTTPMode")
    workload = queue.expect("tally", "PodsReady")["metadata"]["uid"]
    versions = (
        site.api.get("RayJob", "tally", queue.namespace),
        site.api.patch("RayJob", "tally", queue.namespace, {"spec": {"submissionMode": mode}}),
    )
    assert bool(eviction_warning(*map(MODELS["RayJob"].model_validate, versions))) == evicts

    def stays():
        return workload in [each["metadata"]["uid"] for each in site.api.list("Workload", queue.namespace)]

    if evicts:
        eventually(lambda: not stays())
    else:
        consistently(stays, seconds=2)


def test_only_an_elastic_object_may_gain_an_autoscaler(site, queue):
    queue.submit("RayCluster")
    with pytest.raises(ApiError, match="enableInTreeAutoscaling: Invalid value"):
        site.api.patch("RayCluster", "pond", queue.namespace, {"spec": {"enableInTreeAutoscaling": True}})


def test_a_job_is_admitted_retried_within_its_quota_and_finished(site, queue):
    job = queue.enqueue(backoffLimit=1)
    head, first = job.run(), job.status()["rayClusterName"]
    submitter = job.submitter_pod()
    assert selectors(queue) == [FLAVOR] * 4
    queue.expect("tally", "PodsReady")
    head.finish("tally-1", "FAILED")
    site.node.finish(submitter)
    eventually(lambda: job.status().get("rayClusterName") not in (None, first))
    head = job.run()
    queue.expect("tally", "Admitted", but_not=["Finished"])
    head.finish("tally-1")
    site.node.finish(job.submitter_pod())
    job.expect("Complete", jobStatus="SUCCEEDED", failed=1)
    queue.expect("tally", "Finished")
    eventually(lambda: not job.clusters())


def test_preemption_hands_the_quota_on_once_the_pods_are_gone(site, queue):
    victim = queue.enqueue()
    victim.run()
    site.node.hold_deletions(queue.namespace)
    preemptor = queue.enqueue("urgent", "high")
    victim.expect("Suspending")
    consistently(lambda: not preemptor.clusters(), seconds=2)
    site.node.release_deletions(queue.namespace)
    victim.expect("Suspended")
    head = preemptor.run()
    queue.expect_eviction("tally", "Preempted")

    head.finish("tally-1")
    site.node.finish(preemptor.submitter_pod())
    victim.run()
    assert victim.status()["failed"] == 0


def test_a_job_that_waits_for_its_user_is_preempted(queue):
    victim = queue.enqueue(submissionMode="InteractiveMode", jobId=None, entrypoint=None)
    victim.expect("Waiting")
    queue.enqueue("urgent", "high").run()
    victim.expect("Suspended")


def test_a_job_whose_pods_are_not_ready_in_time_is_requeued(site, queue):
    site.run_kueue(pods_ready_timeout="8s")
    site.node.hold(queue.namespace)
    job = queue.enqueue()
    first = job.expect("Initializing")["rayClusterName"]
    queue.expect_eviction("tally", "PodsReadyTimeout")
    site.run_kueue()
    eventually(lambda: job.status().get("rayClusterName") != first)
    site.node.release(queue.namespace)
    queue.expect("tally", "Admitted", "PodsReady", but_not=["Evicted"])
    job.run()
    assert job.status()["failed"] == 0


def test_a_job_is_warned_that_kueue_counts_one_worker_where_replicas_is_absent(queue):
    job = queue.enqueue(workers={"replicas": None, "minReplicas": 2})
    job.run()
    counts = {each["name"]: each["count"] for each in queue.workload("tally")["spec"]["podSets"]}
    assert (counts["small"], len(job.pods("ray.io/group=small"))) == (1, 2)
    eventually(lambda: "QueueCountMismatch" in job.events())


def test_an_elastic_job_runs_no_more_workers_than_kueue_grants(queue):
    elastic = {"annotations": {f"{GROUP}/elastic-job": "true"}}
    cluster = {"enableInTreeAutoscaling": True}
    queue.submit("RayJob", {"replicas": 1}, metadata=elastic, cluster=cluster, submissionMode="HTTPMode")
    job = queue.job()
    job.run()
    child = queue.greeter.cluster(job.status()["rayClusterName"])
    child.set_group(replicas=2)
    child.expect_workers(2)
    child.set_group(replicas=3)
    eventually(lambda: len(child.pods("worker")) == 3)
    workers = child.uids("worker")
    consistently(lambda: child.uids("worker") == workers, seconds=2)
    assert sum(bool(pod["spec"].get("schedulingGates")) for pod in child.pods("worker")) == 1
    job.expect("Running", jobStatus="RUNNING")


def test_a_cluster_is_admitted_preempted_and_admitted_again(site, queue):
    queue.submit("RayCluster")
    queue.pond.expect(state="ready")
    assert selectors(queue) == [FLAVOR] * 3
    site.node.hold_deletions(queue.namespace)
    preemptor = queue.enqueue("urgent", "high")
    queue.pond.expect_condition("RayClusterSuspending", "True")
    consistently(lambda: not preemptor.clusters(), seconds=2)
    site.node.release_deletions(queue.namespace)
    preemptor.run()
    queue.pond.expect(state="suspended")
    preemptor.delete()
    queue.pond.expect(state="ready")


def test_workers_roll_within_the_quota_for_an_edit_that_kueue_does_not_notice(site, queue):
    pond = queue.pond
    queue.submit("RayCluster", metadata=queued() | options(rolling_update="1"))
    pond.expect(state="ready")
    workload, head, before = queue.workload("pond")["metadata"]["uid"], pond.uids("head"), pond.uids("worker")
    site.node.hold_deletions(queue.namespace)
    pond.set_group(labels={"release": "two"})
    eventually(lambda: pond.pods(live=False))
    consistently(lambda: len(queue.pods()) == 3, seconds=1)
    site.node.release_deletions(queue.namespace)
    eventually(lambda: pond.uids("worker").isdisjoint(before))
    pond.expect_condition("PodsUpToDate", "True")
    assert (selectors(queue), pond.uids("head")) == ([FLAVOR] * 3, head)
    assert queue.expect("pond", "Admitted", but_not=["Evicted"])["metadata"]["uid"] == workload

    # What a client-side apply makes of the group.
    before = pond.uids()
    pond.set_group(template=queued_manifest("RayCluster")["spec"]["workerGroupSpecs"][0]["template"])
    pond.expect_condition("PodsUpToDate", "False", reason="CannotRoll")
    consistently(lambda: pond.uids() == before, seconds=1)


def test_a_cluster_without_replicas_ends_with_the_quota_that_it_uses(queue):
    queue.submit("RayCluster", {"replicas": None, "minReplicas": 2})
    eventually(
        lambda: [each["count"] for each in queue.expect("pond", "PodsReady")["spec"]["podSets"]] == [1, 2]
    )
    queue.pond.expect_workers(2)


def test_a_serving_service_is_preempted_and_serves_again(queue):
    greeter = queue.greeter
    queue.submit("RayService")
    greeter.settled()
    assert selectors(queue) == [FLAVOR] * 3
    preemptor = queue.enqueue("urgent", "high")
    preemptor.run()
    greeter.expect("Ready", "False", "RayClusterSuspended")
    queue.expect_eviction("greeter", "Preempted")
    eventually(lambda: len(queue.pods()) == 4)

    preemptor.delete()
    queue.expect("greeter", "Admitted", "PodsReady")
    greeter.settled()
    eventually(lambda: selectors(queue) == [FLAVOR] * 3)


def test_a_new_image_sends_a_service_back_through_the_queue(queue):
    greeter = queue.greeter
    queue.submit("RayService")
    greeter.settled()
    before = queue.workload("greeter")["metadata"]["uid"]
    greeter.edit(rayClusterConfig={"headGroupSpec": head_group("ray:two")})
    eventually(lambda: queue.expect("greeter", "PodsReady")["metadata"]["uid"] != before)
    [pod] = greeter.cluster(greeter.settled()).pods("head")
    assert pod["spec"]["containers"][0]["image"] == "ray:two"
    eventually(lambda: selectors(queue) == [FLAVOR] * 3, timeout=30)


def test_a_client_side_apply_leaves_a_service_its_cluster_and_its_flavor(queue):
    def apply(workers=None):
        """The merge patch that kubectl sends."""
        groups = queued_manifest("RayService", workers)["spec"]["rayClusterConfig"]["workerGroupSpecs"]
        greeter.edit(rayClusterConfig={"workerGroupSpecs": groups})

    greeter = queue.greeter
    queue.submit("RayService", metadata=options(rolling_update="1"))
    cluster = greeter.cluster(greeter.settled())
    before = cluster.uids("worker")
    apply()
    assert (greeter.settled(), cluster.uids("worker")) == (cluster.name, before)
    apply({"labels": {"release": "two"}})
    eventually(lambda: cluster.uids("worker").isdisjoint(before), timeout=30)
    assert greeter.settled() == cluster.name
    eventually(lambda: selectors(queue) == [FLAVOR] * 3)


def test_an_upgrade_that_kueue_does_not_notice_runs_a_second_cluster_without_quota(queue):
    queue.submit("RayService")
    first = queue.greeter.settled()
    queue.greeter.edit(rayClusterConfig={"headGroupSpec": {"rayStartParams": {"num-cpus": "0"}}})
    assert queue.greeter.settled() != first
    assert len(queue.pods()) == 6
    assert [each["count"] for each in queue.expect("greeter", "Admitted")["spec"]["podSets"]] == [1, 2]


def test_a_finished_jobs_cluster_is_suspended_whatever_its_ttl(queue):
    job = queue.enqueue(submissionMode="HTTPMode", ttlSecondsAfterFinished=3600)
    job.run().finish("tally-1")
    child = queue.greeter.cluster(job.expect("Complete")["rayClusterName"])
    queue.expect("tally", "Finished")
    child.patch({"metadata": {"labels": {"changed": "yes"}}})  # Kueue looks at a child only when it changes.
    child.expect(state="suspended")
    job.expect("Complete", jobStatus="SUCCEEDED")


def test_an_invalid_job_holds_no_quota(queue):
    job = queue.enqueue(runtimeEnvYAML="pip: [")
    job.expect("ValidationFailed")
    queue.enqueue("other").run()


def test_kueues_webhook_spoils_a_group_without_start_parameters(queue):
    with pytest.raises(ApiError, match='rayStartParams: Invalid value: "null"'):
        queue.pond.create(metadata=queued())


def test_an_idle_cluster_stays_asleep_and_a_waiting_job_gets_its_quota(site, queue):
    pond = queue.pond
    queue.submit("RayCluster")
    pond.expect(state="ready")
    job = queue.enqueue()
    job.expect("Suspended")
    pond.patch({"metadata": options(idle_timeout="2s")})
    head = job.run()
    pond.expect_condition("QuotaHeld", "False", reason="Released")

    # Neither free quota nor an edit, for which Kueue rewrites the Workload, brings it back.
    head.finish("tally-1")
    site.node.finish(job.submitter_pod())
    queue.expect("tally", "Finished")
    pond.set_group(replicas=1)
    eventually(lambda: queue.workload("pond")["spec"]["podSets"][1]["count"] == 1)
    eventually(lambda: not queue.workload("pond")["spec"]["active"])
    queue.expect("pond", but_not=["QuotaReserved"])
    consistently(lambda: not pond.pods(), seconds=3)

    second = queue.enqueue("second")
    head = second.run()
    pond.patch({"metadata": options(idle_timeout="1h")})
    wake_as_advised(pond)
    pond.expect_condition("Reconciling", "True", reason="Queued")
    consistently(lambda: not pond.pods(), seconds=2)
    head.finish("tally-1")
    site.node.finish(second.submitter_pod())
    pond.expect(state="ready")
    queue.expect("pond", "Admitted", "PodsReady")


def test_run_waits_in_the_queue_and_starts_again_after_a_preemption(site, queue, tmp_path, show_on_failure):
    (folder := tmp_path / "project").mkdir()
    with (
        Front(site.api, queue.namespace, site.dashboards, tmp_path) as front,
        runs(folder, front.kubeconfig, show_on_failure) as start,
    ):
        run, mine = start("mine", "--queue=line", "--workers=1", "--cpu=2", "--", "true"), queue.job("mine")
        begin(mine, b"before\n")
        run.shows(b"before\n")
        urgent = queue.enqueue(priority="high")
        run.says("Waiting in the queue line: .*insufficient unused quota")
        urgent.delete()
        head, job_id = begin(mine, b"after\n")
        head.exit(job_id, 0)
        assert (run.wait(), run.out, len(head.packages)) == (0, b"before\nafter\n", 1)
    queue.expect("mine", "Finished")
