"""RayJobs and RayCronJobs on the real API server. Jobs that do not disturb each other share an operator."""

from functools import partial

import pytest

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import pond_manifest
from tests.support.jobs import AWKWARD, SHARED, nightly_manifest, rules
from tests.support.live_job import LiveJob

HTTP = {"submissionMode": "HTTPMode"}
ALONE = {"cluster": {"workerGroupSpecs": []}}
SUBMITTER = "ray-job-submitter"


@pytest.fixture
def job(api, namespace, dashboards):
    """`job(name)` is a RayJob that is yet to be created."""
    return partial(LiveJob, api, namespace, dashboards, patience=120)


@pytest.fixture
def process(operator, dashboards):
    return operator("--feature-gates=RayCronJob=true", env=dashboards.env)


@pytest.mark.usefixtures("process")
def test_each_mode_completes_for_kubectl_wait(api, namespace, node, job, writes):
    token = {"cluster": {"rayVersion": "2.61.0"}}
    batch = job("batch").create()
    http = job("http").create(entrypoint=AWKWARD, **HTTP, **token)
    sidecar = job("sidecar").create(submissionMode="SidecarMode")
    interactive = job("interactive").create(submissionMode="InteractiveMode", jobId=None)
    interactive.expect("Waiting")
    interactive.patch(jobId="tally-1")
    sidecar.head().start("tally-1")
    heads = {each: each.run() for each in (batch, http, sidecar, interactive)}
    for head in heads.values():
        head.finish("tally-1")
    node.finish(batch.submitter_pod())
    node.exit_container(heads[sidecar].pod, SUBMITTER, 0)

    api.kubectl("wait", "-n", namespace, "rayjob", "--all", "--for=condition=Complete", "--timeout=120s")
    for each in heads:
        generation = each.get()["metadata"]["generation"]
        each.expect(
            "Complete", jobStatus="SUCCEEDED", succeeded=1, reason=None, observedGeneration=generation
        )
    assert heads[http].token
    assert heads[http].submissions == [{"entrypoint": AWKWARD, "submission_id": "tally-1"}]
    eventually(lambda: not api.list("RayCluster", namespace))
    eventually(lambda: {"CreatedRayJobSubmitter", "Complete", "DeletedRayCluster"} <= set(batch.events()))
    assert [each for each in writes() if each.code in (403, 422)] == []


def test_ray_outranks_a_failed_submitter_across_a_restart(api, namespace, node, job, process):
    tally = job().create(backoffLimit=1, submitterConfig={"backoffLimit": 0})
    head = tally.run()
    node.fail(tally.submitter_pod())
    api.kubectl("wait", "-n", namespace, "job/tally", "--for=condition=Failed", "--timeout=120s")
    asked = len(head.requests)
    eventually(lambda: len(head.requests) > asked + 1)
    tally.expect("Running", jobStatus="RUNNING", failed=0)

    process.kill()
    head.finish("tally-1")
    process.start()
    cluster = head.pod["metadata"]["labels"]["ray.io/cluster"]
    tally.expect("Complete", jobStatus="SUCCEEDED", succeeded=1, failed=0, rayClusterName=cluster)


def test_an_operator_killed_in_mid_submission_submits_once(api, namespace, dashboards, job, process):
    def kill_on_submission(request):
        if request.method == "POST":
            process.kill()

    def submit_and_die(name):
        dashboards.on_new_head[namespace] = lambda head: setattr(head, "override", kill_on_submission)
        tally = job(name).create(**HTTP, **ALONE)
        process.wait()
        del dashboards.on_new_head[namespace]
        head = tally.head()
        head.override = None
        assert "jobStatus" not in tally.status()
        return tally, head

    kept, head = submit_and_die("kept")
    process.start()
    kept.expect("Running", jobStatus="RUNNING")
    assert len(head.submissions) == 1

    lost, head = submit_and_die("lost")
    api.delete("Pod", head.pod["metadata"]["name"], namespace)
    process.start()
    lost.expect("Failed", reason="AppFailed", failed=1)
    assert sum(len(each.submissions) for each in dashboards.heads(namespace)) == 2


@pytest.mark.usefixtures("process")
def test_a_new_head_runs_the_job_only_as_a_counted_retry(api, namespace, dashboards, job):
    once, twice = job("once").create(**HTTP), job("twice").create(backoffLimit=1, **HTTP)
    for each in (once, twice):
        api.delete("Pod", each.run().pod["metadata"]["name"], namespace)
    once.expect("Failed", reason="AppFailed", failed=1)
    twice.expect("Running", jobStatus="RUNNING", failed=1)
    eventually(lambda: not once.clusters())
    targets = [
        head.pod["metadata"]["labels"]["ray.io/cluster"]
        for head in dashboards.heads(namespace)
        for _ in head.submissions
    ]
    assert len(targets) == len(set(targets)) == 3


@pytest.mark.usefixtures("process")
def test_a_deadline_and_a_deletion_stop_jobs_on_a_shared_cluster(api, namespace, job):
    api.create(pond_manifest(), namespace)
    overdue, deleted = (job(name).create(jobId=name, **HTTP, **SHARED) for name in ("overdue", "deleted"))
    head = overdue.run()
    deleted.run()
    pods = overdue.pods()

    overdue.patch(activeDeadlineSeconds=1)
    overdue.expect("Failed", reason="DeadlineExceeded", jobStatus="STOPPED", failed=1)
    assert head.jobs["deleted"]["status"] == "RUNNING"
    deleted.delete()
    eventually(lambda: deleted.get() is None)
    assert head.jobs["deleted"]["status"] == "STOPPED"
    assert overdue.pods() == pods

    late = job("late").create(jobId="late", **SHARED)
    late.submitter_pod()
    late.patch(preRunningDeadlineSeconds=1)
    late.expect("Failed", reason="PreRunningDeadlineExceeded")
    # Or its submitter could still start the job.
    eventually(lambda: [pod for pod in late.pods() if pod["status"]["phase"] != "Failed"] == pods)


@pytest.mark.usefixtures("process")
def test_deletion_is_not_held_up_by_a_hung_dashboard(job):
    tally = job().create(**HTTP)
    head = tally.run()
    head.hung = True
    tally.delete()
    eventually(lambda: tally.get() is None and not tally.pods())
    head.hung = False


@pytest.mark.usefixtures("process")
def test_suspension_lasts_until_the_submitters_pod_is_gone_too(api, namespace, node, job):
    tally = job().create()
    tally.run()
    name = tally.submitter_pod()["metadata"]["name"]
    node.hold_deletions(namespace)
    tally.patch(suspend=True)
    eventually(lambda: all("deletionTimestamp" in pod["metadata"] for pod in tally.pods()))
    for pod in tally.pods("ray.io/cluster"):
        api.delete("Pod", pod["metadata"]["name"], namespace, gracePeriodSeconds=0)
    eventually(lambda: [pod["metadata"]["name"] for pod in tally.pods()] == [name])
    consistently(lambda: tally.status()["jobDeploymentStatus"] == "Suspending")

    node.release_deletions(namespace)
    api.kubectl("wait", "-n", namespace, "rayjob/tally", "--for=condition=Suspended", "--timeout=120s")
    assert tally.pods() == []
    tally.patch(suspend=False)
    tally.run()
    service = partial(api.get, "Service", "tally-head-svc", namespace)
    eventually(lambda: service()["spec"]["selector"]["ray.io/cluster"] == tally.status()["rayClusterName"])


@pytest.mark.usefixtures("process")
def test_deletion_rules_are_applied_in_turn(job):
    tally = job().create(**HTTP, **rules(("DeleteWorkers", "FAILED", 0), ("DeleteSelf", "FAILED", 3600)))
    tally.run().finish("tally-1", "FAILED")
    eventually(lambda: [pod["metadata"]["labels"]["ray.io/node-type"] for pod in tally.pods()] == ["head"])
    tally.patch(**rules(("DeleteSelf", "FAILED", 3)))
    eventually(lambda: tally.get() is None and not tally.pods())


@pytest.mark.usefixtures("process")
def test_faults_of_the_spec_are_reported_and_a_repair_starts_the_job(job):
    invalid = job("invalid").create(runtimeEnvYAML="pip: [", **HTTP)
    template = {"spec": {"restartPolicy": "Always", "containers": [{"name": "main", "image": "ray:one"}]}}
    refused = job("refused").create(submitterPodTemplate=template)
    assert "restartPolicy" in refused.expect("Failed", reason="SubmissionFailed")["message"]
    assert "runtimeEnvYAML" in invalid.expect("ValidationFailed")["message"]
    invalid.patch(runtimeEnvYAML="pip: []")
    assert invalid.run().submissions[0]["runtime_env"] == {"pip": []}


@pytest.mark.usefixtures("process")
def test_hung_dashboards_do_not_delay_a_healthy_job(job):
    healthy, *others = [job(f"tally-{n}").create(**HTTP, **ALONE) for n in range(31)]
    heads = [each.run() for each in others]
    for head in heads:
        head.hung = True

    def clocks():
        return {"jobStatusCheckFailureStartTime" in each.status() for each in others}

    eventually(lambda: clocks() == {True}, interval=0.5)
    healthy.run().finish("tally-1")
    healthy.expect("Complete")
    eventually(job("new").create(**HTTP, **ALONE).clusters)
    for head in heads:
        head.hung = False
    eventually(lambda: clocks() == {False}, interval=0.5)
    assert {each.status()["jobDeploymentStatus"] for each in others} == {"Running"}
    assert {(len(head.submissions), head.most_open_requests) for head in heads} == {(1, 1)}


@pytest.mark.lengthy
def test_an_external_job_gets_no_write_and_a_stuck_one_is_logged(api, namespace, job, process, writes):
    def warnings():
        return [line for line in process.logs() if "has not yet reported the job as Suspended" in line["msg"]]

    tally = job().create(managedBy="kueue.x-k8s.io/multikueue")
    running = {"status": {"jobDeploymentStatus": "Running"}}
    api.patch("RayJob", "tally", namespace, running, subresource="status")
    eventually(lambda: process.logs("Skipping an object that kueue.x-k8s.io/multikueue manages"))
    assert warnings() == []
    tally.patch(suspend=True)
    consistently(lambda: warnings() == [])
    [line] = eventually(warnings, timeout=120)
    assert "tally" in str(line)
    consistently(lambda: writes() == [])


@pytest.mark.usefixtures("process")
def test_a_cronjob_starts_one_job_after_an_outage(api, namespace, job):
    labels = {"team": "a"}
    api.create(nightly_manifest("@yearly", metadata={"labels": labels}, timeZone="Asia/Tokyo"), namespace)
    long_ago = {"status": {"lastScheduleTime": "2001-01-01T00:00:00Z"}}
    api.patch("RayCronJob", "nightly", namespace, long_ago, subresource="status")
    [made] = eventually(lambda: api.list("RayJob", namespace))
    tick = made["metadata"]["annotations"]["ray.io/cronjob-scheduled-timestamp"]
    assert tick.endswith("-12-31T15:00:00Z")
    assert made["metadata"]["labels"] == labels | {"ray.io/cronjob-name": "nightly"}
    job(made["metadata"]["name"]).run()
    assert api.get("RayCronJob", "nightly", namespace)["status"]["lastScheduleTime"] == tick
    assert len(api.list("RayJob", namespace)) == 1

    api.patch("RayCronJob", "nightly", namespace, {"spec": {"schedule": "@every 2s"}})
    eventually(lambda: len(api.list("RayJob", namespace)) >= 3)
    api.delete("RayCronJob", "nightly", namespace)
    eventually(lambda: not api.list("RayJob", namespace))
