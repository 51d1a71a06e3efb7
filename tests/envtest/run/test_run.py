"""`run` on the real API server, under its role, with the real operator and stand-ins for Ray."""

import io
import json
import signal
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from rayreconcile.testing.waiting import eventually
from rayreconcile_api.base import timestamp
from tests.support.admission import Webhook, rewrite
from tests.support.jobs import tally_manifest
from tests.support.kueue_edits import MULTIKUEUE
from tests.support.live_job import LiveJob
from tests.support.run import Front, begin, runner_kubeconfig, runs

COMMAND = ("--", "python", "main.py")


@pytest.fixture
def front(api, namespace, dashboards, tmp_path):
    with Front(api, namespace, dashboards, tmp_path) as running:
        yield running


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "main.py").write_text("first")
    return folder


@pytest.fixture
def start(front, folder, show_on_failure):
    with runs(folder, front.kubeconfig, show_on_failure) as start:
        yield start


@pytest.fixture
def tally(api, namespace, dashboards, operator):
    operator(env=dashboards.env)
    return LiveJob(api, namespace, dashboards)


def template(folder, **spec):
    manifest = tally_manifest(jobId=None, cluster={"workerGroupSpecs": []}, **spec)
    (file := folder.with_name("template.json")).write_text(json.dumps(manifest))
    return f"--filename={file}"


def preempt(tally):
    tally.patch(suspend=True)
    tally.expect("Suspended")
    tally.patch(suspend=False)


def test_it_says_what_it_waits_for_and_uploads_again_after_a_preemption(
    api, namespace, node, front, folder, start, tally
):
    node.hold(namespace, unschedulable="0/3 nodes are available: 3 Insufficient nvidia.com/gpu")
    run = start("tally", template(folder, suspend=True), "--queue=line", "--ray-version=2.61.0", *COMMAND)
    run.says("Waiting in the queue line")
    (folder / "main.py").write_text("edited meanwhile")
    front.fail("GET", "tally", 502, times=3)
    run.says("Trying again: HTTP 502")
    tally.patch(suspend=False)
    run.says("held up .Unschedulable.: 0/3 nodes are available")

    [pod] = tally.pods()
    pulling = {"reason": "Pulling", "message": 'Pulling image "ray:one"', "metadata": {"name": "pull"}}
    about = {"kind": "Pod"} | {key: pod["metadata"][key] for key in ("name", "namespace", "uid")}
    api.create({"apiVersion": "v1", "kind": "Event", "involvedObject": about, **pulling}, namespace)
    node.hold(namespace)
    api.patch("Pod", about["name"], namespace, {"status": {"conditions": None}}, subresource="status")
    run.says('Pulling image "ray:one"')

    front.fail("PATCH", "tally", "lose reply")
    node.release(namespace)
    first, _ = begin(tally, b"before\n")
    run.shows(b"before\n")
    preempt(tally)
    second, job_id = begin(tally, b"after\n")
    second.exit(job_id, 3)

    assert (run.wait(), run.out) == (3, b"before\nafter\n")
    assert "It will start again" in run.err
    assert (tally.pods(), tally.status()["jobDeploymentStatus"]) == ([], "Failed")
    assert first.token != second.token
    for head in (first, second):
        [submission], [(name, package)] = head.submissions, head.packages.items()
        assert submission["runtime_env"]["working_dir"] == f"gcs://{name}"
        assert zipfile.ZipFile(io.BytesIO(package)).read("main.py") == b"first"


def test_a_job_without_a_client_fails_within_its_deadline(folder, start, tally):
    detached = start("tally", template(folder), "--detach", *COMMAND)
    assert (detached.wait(), detached.out) == (0, b"tally\n")
    assert tally.status()["jobStatus"] == "RUNNING"
    killed = start("killed", template(folder, suspend=True), *COMMAND)
    killed.says("is suspended")
    killed.process.kill()

    abandoned = LiveJob(tally.api, tally.namespace, name="killed")
    assert [each.get()["spec"]["preRunningDeadlineSeconds"] for each in (tally, abandoned)] == [600, 600]
    preempt(tally)
    abandoned.patch(suspend=False)
    for job, cause in ((tally, "must be submitted again"), (abandoned, "jobId is not set")):
        job.expect("Waiting")
        job.patch(preRunningDeadlineSeconds=1, ttlSecondsAfterFinished=0)  # As if that time had passed.
        assert cause in job.expect("Failed", reason="PreRunningDeadlineExceeded")["message"]
    eventually(lambda: tally.pods() == [])


def test_a_live_client_keeps_the_deadline_ahead(api, namespace, node, folder, start, tally):
    node.hold(namespace)
    run = start("tally", template(folder), *COMMAND)
    tally.expect("Initializing")
    nine_minutes_ago = timestamp(datetime.now(UTC) - timedelta(minutes=9))
    api.patch("RayJob", "tally", namespace, {"status": {"startTime": nine_minutes_ago}}, subresource="status")
    eventually(lambda: tally.get()["spec"]["preRunningDeadlineSeconds"] >= 19 * 60)
    node.release(namespace)
    begin(tally, b"")
    eventually(lambda: tally.get()["spec"]["preRunningDeadlineSeconds"] == 600)

    api.delete("Pod", tally.head().pod["metadata"]["name"], namespace)
    assert run.wait() == 125
    assert "the job failed: The head pod" in run.err
    assert tally.pods() == []


def test_a_signal_removes_a_job_that_is_still_waiting(namespace, node, front, folder, start, tally):
    node.hold(namespace)
    front.lose_the_reply_to_a_create = True
    run = start("tally", "--queue=line", *COMMAND)
    run.says("0 of 1 pods are ready")
    run.process.send_signal(signal.SIGTERM)
    assert (run.wait(), run.out, tally.get(), tally.pods()) == (143, b"", None, [])
    assert "Kueue does not manage this job" in run.err
    assert len(front.requests("POST", "rayjobs")) == 3


def test_what_cannot_work_is_refused_before_anything_is_made(api, namespace, start, tmp_path):
    LiveJob(api, namespace).create()
    stranger = runner_kubeconfig(api, namespace, tmp_path / "stranger", bound=False)
    with Webhook(api, namespace) as kueue:
        kueue.decide = lambda _: rewrite({"op": "add", "path": "/spec/managedBy", "value": MULTIKUEUE})
        refused = {
            "RayJob tally already exists": start("tally", *COMMAND),
            f"RayCluster {namespace}/pond does not exist": start("a", "--cluster=pond", *COMMAND),
            "you may not: create rayjobs.ray.io, ": start("b", f"--kubeconfig={stranger}", *COMMAND),
            "a queue without MultiKueue": start("c", "--queue=line", *COMMAND),
        }
        for message, run in refused.items():
            assert (run.wait(), run.out) == (125, b"")
            assert message in run.err
    assert [each["metadata"]["name"] for each in api.list("RayJob", namespace)] == ["tally"]
