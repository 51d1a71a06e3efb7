"""RayJobs on control planes that are set up otherwise, which each test starts for itself."""

from contextlib import ExitStack

import pytest

from rayreconcile.control_plane.node import SimulatedNode
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.crds import definitions
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.chart import install_account
from tests.support.dashboard import Dashboards, Head, Server
from tests.support.live_job import LiveJob
from tests.support.operator import OperatorProcess
from tests.support.ray_objects import kuberay_definitions


@pytest.fixture
def stack():
    with ExitStack() as entered:
        yield entered


@pytest.fixture
def start_plane(stack):
    def start(crds):
        plane = stack.enter_context(ControlPlane())
        plane.install_crds(crds)
        stack.enter_context(SimulatedNode(plane.api))
        return plane

    return start


@pytest.fixture
def start_operator(stack, tmp_path, show_on_failure):
    def start(plane, *flags, env=None):
        show_on_failure(log := tmp_path / "operator.log")
        return stack.enter_context(OperatorProcess(install_account(plane), log, *flags, env=env)).start()

    return start


def test_the_operator_reaches_ray_through_the_api_server(stack, start_plane, start_operator, monkeypatch):
    # Simulated pods have no network, so the API server sends what is meant for them to the stand-in.
    head = Head({}, token="secret")
    proxy = f"http://127.0.0.1:{stack.enter_context(Server()).listen(head.handle)}"
    with monkeypatch.context() as environment:
        for name, value in {"HTTP_PROXY": proxy, "http_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}.items():
            environment.setenv(name, value)
        plane = start_plane(definitions())
    start_operator(plane, "--use-kubernetes-proxy")
    secret = {"metadata": {"name": "token"}, "stringData": {"auth_token": "secret"}}
    plane.api.create({"apiVersion": "v1", "kind": "Secret", **secret})

    tally, job_id = LiveJob(plane.api, "default", patience=120), "a b?c#d%41"
    auth = {"authOptions": {"mode": "token", "secretName": "token"}}
    tally.create(submissionMode="HTTPMode", jobId=job_id, cluster=auth).expect("Running", jobStatus="RUNNING")
    head.finish(job_id)
    tally.expect("Complete", jobStatus="SUCCEEDED")
    [submission] = head.received("POST", "/api/jobs/")
    assert "/services/" in submission.headers["X-Forwarded-Uri"]
    assert "Authorization" not in submission.headers


def test_kuberays_own_crds_cause_no_write_loop(stack, start_plane, start_operator):
    plane = start_plane([kuberay_definitions()[kind] for kind in ("RayCluster", "RayJob", "RayService")])
    dashboards = stack.enter_context(Dashboards(plane.api))
    start_operator(plane, env=dashboards.env)
    running, done, suspended, invalid = (
        LiveJob(plane.api, "default", dashboards, name, patience=120)
        for name in ("running", "done", "suspended", "invalid")
    )
    suspended.create(suspend=True).expect("Suspended")
    invalid.create(backoffLimit=-1).expect("ValidationFailed")
    running.start()
    done.start(submissionMode="HTTPMode").finish("tally-1")
    assert "conditions" not in done.expect("Complete", succeeded=1)
    eventually(lambda: not done.clusters())

    def settled():
        writes = plane.audit.writes("default")
        consistently(lambda: plane.audit.writes("default") == writes, seconds=2)
        return True

    eventually(settled)
    before = len(plane.audit.writes("default"))
    for each in (running, done, suspended, invalid):
        plane.api.patch("RayJob", each.name, "default", {"metadata": {"labels": {"touched": "yes"}}})
    consistently(lambda: plane.audit.writes("default")[before:] == [], seconds=3)
