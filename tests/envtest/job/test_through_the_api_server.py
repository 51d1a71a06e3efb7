"""`--use-kubernetes-proxy`, with the API server really passing the calls on."""

import pytest

from tests.support.dashboard import Head, Server, through_proxy
from tests.support.live_job import LiveJob

pytestmark = pytest.mark.alone


@pytest.fixture
def head(control_plane, monkeypatch):
    """Simulated pods have no network, so the API server sends what is meant for them to this stand-in."""
    head = Head({}, token="secret")
    with Server() as server:
        with monkeypatch.context() as environment:
            for name, value in through_proxy(server.listen(head.handle)).items():
                environment.setenv(name, value)
            control_plane.restart_api_server()
        yield head
    control_plane.restart_api_server()


def test_the_operator_reaches_ray_through_the_api_server(head, api, namespace, operator):
    operator("--use-kubernetes-proxy")
    secret = {"metadata": {"name": "token"}, "stringData": {"auth_token": "secret"}}
    api.create({"apiVersion": "v1", "kind": "Secret", **secret}, namespace)

    tally, job_id = LiveJob(api, namespace, patience=120), "a b?c#d%41"
    auth = {"authOptions": {"mode": "token", "secretName": "token"}}
    tally.create(submissionMode="HTTPMode", jobId=job_id, cluster=auth).expect("Running", jobStatus="RUNNING")
    head.finish(job_id)
    tally.expect("Complete", jobStatus="SUCCEEDED")
    [submission] = head.received("POST", "/api/jobs/")
    assert "/services/" in submission.headers["X-Forwarded-Uri"]
    assert "Authorization" not in submission.headers
