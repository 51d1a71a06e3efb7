"""`rayreconcile logs` and the suspension of a job on a selected cluster, on one real Ray cluster."""

import shlex
import sys
from contextlib import ExitStack
from itertools import count

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.dev import PATIENCE, hurried, sample
from tests.support.live_job import LiveJob
from tests.support.run import Run, runner_kubeconfig

HEAD_ALONE = hurried(sample("rayjob.yaml")["spec"]["rayClusterSpec"] | {"workerGroupSpecs": []})
# Ray's own message holds ten lines, which are not enough for this traceback.
FAILS_WHEN_TOLD = """
import os, time
for number in range(300):
    print("step", number, flush=True)
while not os.path.exists("/tmp/fail-now"):
    time.sleep(0.1)
def read(): return {}["first cause"]
def load(): read()
def train():
    try:
        load()
    except KeyError as error:
        raise RuntimeError("last word") from error
train()
"""
# It ignores SIGTERM, so Ray takes some seconds to stop it.
STUBBORN = "trap '' TERM; echo begun | tr a-z A-Z; exec sleep 1001"


@pytest.fixture
def logs(api, namespace, tmp_path, show_on_failure):
    """`logs(*arguments)` starts the command, as a user who has only the shipped role."""
    kubeconfig, numbers = runner_kubeconfig(api, namespace, tmp_path / "kubeconfig"), count()
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "rayreconcile", "logs", f"--kubeconfig={kubeconfig}", *arguments]
            show_on_failure((files := tmp_path / f"logs-{next(numbers)}").with_suffix(".err"))
            run = Run(command, tmp_path, files, PATIENCE)
            stack.callback(run.process.wait)
            stack.callback(run.process.kill)
            return run

        yield start


def finished(run):
    assert run.wait() == 0, run.err
    return run.out.decode()


def test_a_traceback_outlasts_its_cluster_on_which_another_job_was_suspended(api, dev, namespace, logs):
    host = LiveJob(api, namespace, name="host", patience=PATIENCE).create(
        submissionMode="HTTPMode", cluster=HEAD_ALONE, entrypoint=f"python -c {shlex.quote(FAILS_WHEN_TOLD)}"
    )
    following_host = logs("-f", "host")
    cluster = host.expect("Running")["rayClusterName"]
    [head] = host.pods("ray.io/node-type=head")

    def guests_running():
        return dev.run(head, "sh", "-c", "cat /proc/[0-9]*/cmdline; true").count("sleep\x001001")

    guest = LiveJob(api, namespace, name="guest", patience=PATIENCE).create(
        clusterSelector={"ray.io/cluster": cluster},
        rayClusterSpec=None,
        shutdownAfterJobFinishes=None,
        jobId="mine",
        entrypoint=STUBBORN,
    )
    following_guest = logs("-f", "guest")
    following_guest.shows(b"BEGUN\n")
    eventually(lambda: guests_running() == 1)
    guest.patch(suspend=True)
    guest.expect("Suspended", failed=0)
    assert (guests_running(), guest.pods("batch.kubernetes.io/job-name")) == (0, [])
    while_suspended, of_running = logs("guest"), logs("host", "--tail=2")
    assert "BEGUN\n" in finished(while_suspended)
    assert finished(of_running) == "step 298\nstep 299\n"

    guest.patch(suspend=False, entrypoint="echo resumed | tr a-z A-Z")
    assert guest.expect("Complete", jobStatus="SUCCEEDED", failed=0)["jobId"].startswith("mine-")
    assert [each for each in finished(following_guest).splitlines() if each.isupper()] == ["BEGUN", "RESUMED"]
    assert [each["metadata"]["uid"] for each in host.pods("ray.io/node-type")] == [head["metadata"]["uid"]]

    dev.run(head, "touch", "/tmp/fail-now")
    assert host.expect("Failed", reason="AppFailed")["message"].count("Traceback") < 2
    eventually(lambda: not (host.clusters() or host.pods("ray.io/node-type")), timeout=PATIENCE)
    of_host, of_guest, whole = logs("host"), logs("guest"), finished(following_host)
    kept = finished(of_host)
    assert (whole.count("step 0\n"), kept.count("\n"), whole.endswith(kept)) == (1, 200, True)
    assert kept.count("Traceback (most recent call last):") == 2
    assert "KeyError: 'first cause'" in kept
    assert kept.endswith("RuntimeError: last word\n")
    assert "RESUMED\n" in finished(of_guest)
    assert "The submitter's log" in of_guest.err


def test_the_submitters_copy_outlasts_a_lost_head_and_the_retry(api, dev, namespace, logs):
    job = LiveJob(api, namespace, patience=PATIENCE).create(
        cluster=HEAD_ALONE | {"authOptions": {"mode": "token"}},
        backoffLimit=1,
        entrypoint='echo "token $RAY_AUTH_TOKEN"; echo begun | tr a-z A-Z; exec sleep 1001',
    )
    job.expect("Running", jobStatus="RUNNING")
    [submitter], [head] = job.pods("batch.kubernetes.io/job-name"), job.pods("ray.io/node-type=head")
    eventually(lambda: "BEGUN" in dev.logs(submitter), timeout=PATIENCE)
    api.delete("Pod", head["metadata"]["name"], namespace)
    job.expect("Initializing", failed=1)
    job.patch(suspend=True)
    assert api.get("Pod", submitter["metadata"]["name"], namespace) is None
    assert {"token [redacted]", "BEGUN"} <= set(finished(logs("tally")).splitlines())
