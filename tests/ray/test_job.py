"""RayJobs on real Ray."""

import inspect
import json
import shlex
from datetime import UTC, datetime

import pytest

from rayreconcile.dev.jobs import output
from rayreconcile.testing.waiting import eventually
from tests.support import dashboard_cases
from tests.support.dashboard import Head, Server
from tests.support.dev import PATIENCE, SAMPLES, Dev, hurried, sample
from tests.support.jobs import AWKWARD, SHARED
from tests.support.live_job import LiveJob

NAMESPACE = "shared-cluster"
# Its Ray needs a token by default.
HEAD_ALONE = hurried(sample("rayjob.yaml")["spec"]["rayClusterSpec"] | {"workerGroupSpecs": []})


@pytest.fixture(scope="class")
def head(dev, api):
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}})
    eventually(lambda: api.get("ServiceAccount", "default", NAMESPACE))
    spec = HEAD_ALONE | {"headGroupSpec": HEAD_ALONE["headGroupSpec"] | {"rayStartParams": {}}}
    cluster = {"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "pond"}, "spec": spec}
    api.create(cluster, NAMESPACE)

    def ready():
        state = api.get("RayCluster", "pond", NAMESPACE).get("status", {}).get("state")
        assert state == "ready", dev.output()
        return True

    try:
        eventually(ready, timeout=PATIENCE, interval=0.5)
        yield api.list("Pod", NAMESPACE)[0]
    finally:
        api.delete("RayCluster", "pond", NAMESPACE)
        api.request("DELETE", api.path("Pod", namespace=NAMESPACE), {"gracePeriodSeconds": 0})
        api.delete("Namespace", NAMESPACE)


@pytest.fixture
def select(dev, api, head, show_on_failure):
    show_on_failure(dev.operator_log)
    return lambda name, **spec: LiveJob(api, NAMESPACE, name=name, patience=PATIENCE).create(**SHARED, **spec)


@pytest.fixture
def in_ray(dev, head):
    """`in_ray(job_id)` is Ray's own record of that job."""

    def look_up(job_id):
        source = f"""
            import os
            from urllib.parse import quote
            from urllib.request import Request, urlopen
            url = "http://localhost:8265/api/jobs/" + quote({job_id!r}, safe="")
            token = {{"Authorization": "Bearer " + os.environ["RAY_AUTH_TOKEN"]}}
            print(urlopen(Request(url, headers=token)).read().decode())
        """
        return json.loads(dev.python(head, source))

    return look_up


class TestOnOneSharedCluster:
    @pytest.mark.parametrize(
        ("name", "mode", "ending"),
        [("shell", "K8sJobMode", ""), ("url", "K8sJobMode", " #?%41"), ("http", "HTTPMode", " #?%41")],
    )
    def test_the_users_text_arrives_unchanged(self, api, select, in_ray, name, mode, ending):
        job_id = f"{name} $HOME; `id` 'a'{ending}"
        entrypoint = """printf first && printf ' two words '; printf '%s\\n' "$PRICE" """
        variables = {"PRICE": "$5 each", "AWKWARD": AWKWARD}
        job = select(
            name,
            submissionMode=mode,
            jobId=job_id,
            entrypoint=entrypoint,
            entrypointNumCpus=0.5,
            runtimeEnvYAML=json.dumps({"env_vars": variables}, ensure_ascii=False),
            spec={"metadata": {"note": AWKWARD}},
        )
        job.expect("Complete", jobStatus="SUCCEEDED", reason=None)
        record = in_ray(job_id)
        assert record["entrypoint"] == entrypoint
        assert record["runtime_env"]["env_vars"] == variables
        assert record["metadata"] == {"note": AWKWARD}
        if not ending:  # Ray's head asks its agent for logs without escaping the id.
            assert "\nfirst two words $5 each\n" in output(api, job.get())

    def test_a_deadline_stops_the_job(self, select, in_ray):
        job = select("overdue", submissionMode="HTTPMode", jobId="overdue", entrypoint="sleep 1000")
        job.expect("Running", jobStatus="RUNNING")
        job.patch(activeDeadlineSeconds=1)
        job.expect("Failed", reason="DeadlineExceeded", jobStatus="STOPPED", failed=1)
        assert in_ray("overdue")["status"] == "STOPPED"

    def test_deletion_stops_the_job_and_its_id_cannot_be_used_again(self, select, in_ray):
        job = select("deleted", submissionMode="HTTPMode", jobId="deleted", entrypoint="sleep 1000")
        job.expect("Running", jobStatus="RUNNING")
        job.delete()
        eventually(lambda: job.get() is None)
        eventually(lambda: in_ray("deleted")["status"] == "STOPPED")

        status = select("again", jobId="deleted").expect("Failed", reason="SubmissionFailed")
        assert "already has a job with the id deleted" in status["message"]

    def test_a_runtime_env_that_ray_refuses_fails_the_job_with_the_cause(self, select):
        job = select("refused", submissionMode="HTTPMode", jobId=None, runtimeEnvYAML="env_vars: {PORT: 80}")
        assert "env_vars" in job.expect("Failed")["message"]

    def test_the_stand_in_dashboard_answers_as_ray_does(self, dev, head):
        call = "print(json.dumps(answers('http://localhost:8265', os.environ['RAY_AUTH_TOKEN'])))"
        real = json.loads(dev.python(head, f"{inspect.getsource(dashboard_cases)}\nimport os\n{call}"))
        with Server() as server:
            port = server.listen(Head({}, token="secret").handle)
            assert dashboard_cases.answers(f"http://127.0.0.1:{port}", "secret") == real


@pytest.fixture
def start(api, namespace):
    """`start(**spec)` creates a job whose cluster is made for it."""

    def start(*, cluster=None, **spec):
        job = LiveJob(api, namespace, patience=PATIENCE)
        return job.create(cluster=HEAD_ALONE | (cluster or {}), **spec)

    return start


def test_a_sidecar_submits_and_copies_the_logs(dev, start):
    job = start(submissionMode="SidecarMode", entrypoint="echo $((6 * 7))", shutdownAfterJobFinishes=False)
    job.expect("Complete", jobStatus="SUCCEEDED", succeeded=1, reason=None)
    [head] = job.pods()
    assert "\n42\n" in dev.logs(head, container="ray-job-submitter")
    assert job.status()["message"] == "Job finished successfully."
    assert job.status()["rayClusterStatus"]["state"] == "ready"


def test_the_user_submits_an_interactive_job_to_an_open_cluster(dev, start):
    job = start(submissionMode="InteractiveMode", jobId=None, cluster={"authOptions": {"mode": "disabled"}})
    address = job.expect("Waiting")["dashboardURL"]
    submit = ["ray", "job", "submit", f"--address=http://{address}", "--no-wait", "--submission-id=mine"]
    dev.run(job.pods()[0], *submit, "--", "true")
    job.patch(jobId="mine")
    job.expect("Complete", jobStatus="SUCCEEDED", jobId="mine")
    eventually(lambda: not job.clusters())


def test_a_failing_job_is_retried_up_to_its_limit(start):
    job = start(submissionMode="HTTPMode", entrypoint="echo out of luck; exit 3", backoffLimit=1)
    status = job.expect("Failed", jobStatus="FAILED", reason="AppFailed", failed=2, succeeded=0)
    assert "exit code 3" in status["message"]
    assert "out of luck" in status["message"]
    eventually(lambda: job.events().count("CreatedRayCluster") == 2)


def test_no_pod_runs_on_after_a_deadline(api, start):
    job = start(entrypoint="echo begun | tr a-z A-Z; sleep 1000")
    job.expect("Running", jobStatus="RUNNING")
    eventually(lambda: "BEGUN" in output(api, job.get()), timeout=PATIENCE, interval=0.5)
    job.patch(activeDeadlineSeconds=1)
    job.expect("Failed", reason="DeadlineExceeded")

    def phases():
        return [each["status"]["phase"] for each in job.pods() if "deletionTimestamp" not in each["metadata"]]

    eventually(lambda: phases() in (["Succeeded"], ["Failed"]), timeout=PATIENCE)
    assert "BEGUN" in output(api, job.get())


def test_a_running_job_is_suspended_and_resumes_with_its_new_spec(api, start):
    job = start(entrypoint="sleep 1000")
    first = job.expect("Running", jobStatus="RUNNING")["rayClusterName"]
    job.patch(suspend=True)
    job.expect("Suspended")
    # Ray may use all of its grace period, and is then killed only as the wait for it ends.
    deadlines = [datetime.fromisoformat(each["metadata"]["deletionTimestamp"]) for each in job.pods()]
    assert ([each for each in deadlines if each > datetime.now(UTC)], job.clusters()) == ([], [])
    eventually(lambda: not job.pods())

    job.patch(suspend=False, entrypoint="echo second run | tr a-z A-Z")
    status = job.expect("Complete", jobStatus="SUCCEEDED", succeeded=1, failed=0, reason=None)
    assert status["rayClusterName"] != first
    assert "SECOND RUN" in output(api, job.get())


def test_the_submitters_log_outlives_an_evicted_head_and_its_pod_ends_beside_a_proxy(api, dev, start):
    image = HEAD_ALONE["headGroupSpec"]["template"]["spec"]["containers"][0]["image"]
    proxy = ["sh", "-c", "trap exit TERM; sleep infinity & wait"]
    containers = [{"name": "submit", "image": image}, {"name": "proxy", "image": image, "command": proxy}]
    job = start(
        entrypoint="echo half | tr a-z A-Z; sleep 1000",
        submitterPodTemplate={"spec": {"containers": containers}},
    )
    job.expect("Running", jobStatus="RUNNING")
    submitter = job.submitter_pod()
    eventually(lambda: "HALF" in dev.logs(submitter, container="submit"), timeout=PATIENCE, interval=0.5)

    [head] = job.pods("ray.io/node-type=head")
    name, namespace = head["metadata"]["name"], head["metadata"]["namespace"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    api.request("POST", api.path("Pod", name, namespace, "eviction"), eviction)
    assert "was evicted" in job.expect("Failed", reason="AppFailed")["message"]

    def submitters():
        pods = job.pods("batch.kubernetes.io/job-name")
        return [(each["metadata"]["uid"], each["status"]["phase"]) for each in pods]

    eventually(lambda: submitters() == [(submitter["metadata"]["uid"], "Failed")], timeout=PATIENCE)
    eventually(lambda: api.get("Job", "tally", namespace)["spec"]["suspend"] and not job.clusters())
    assert "HALF" in api.kubectl("logs", "-n", namespace, "job/tally", "-c", "submit")


@pytest.mark.alone
@pytest.mark.usefixtures("linux_namespaces")
def test_the_demo_runs_a_job_shows_its_output_and_exits(tmp_path):
    makefile = (SAMPLES.parents[1] / "Makefile").read_text()
    [line] = [each for each in makefile.splitlines() if "/rayreconcile dev " in each]
    *flags, file = shlex.split(line)[2:]
    with Dev(tmp_path / "log", *flags, SAMPLES.parents[1] / file) as demo:
        assert demo.wait() == 0, demo.output()
        assert "The squares are [1, 4, 9, 16, 25]" in demo.output()
