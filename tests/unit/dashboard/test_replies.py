"""How a reply to a question about a job is read, and which proxy the question takes."""

import json
import tracemalloc

import pytest
from pydantic import ValidationError

from rayreconcile.endpoints import Endpoint, Reply
from rayreconcile.limits import (
    LARGEST_REPLY_WITH_CONFIG,
    MOST_REPLY_CONTAINERS,
    MOST_REPLY_VALUES,
    MOST_SERVE_PARTS,
)
from rayreconcile.reconcile.cluster.activity import JobsQuery
from rayreconcile.reconcile.cluster.serve_replicas import ServeReplicasQuery
from rayreconcile.reconcile.job.queries import MESSAGE_CHARACTERS, JobQuery, JobReport, SessionQuery
from rayreconcile.reconcile.observation import Answered, Unknown, Unreachable, answer_from
from rayreconcile.reconcile.service.queries import ServeQuery
from rayreconcile.runtime.kube.proxies import proxy_for
from tests.support.clusters import at

ENDPOINT = Endpoint("head:8265", "")
QUERY = JobQuery(ENDPOINT, "tally")


def ok(**fields):
    return Reply(200, json.dumps(fields).encode())


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply(404, b"Job tally does not exist"), Unknown()),
        (Reply(404), Unreachable("HTTP 404: ")),
        (Reply(404, b"route does not exist"), Unreachable("HTTP 404: route does not exist")),
        (Reply(404, b"Job portal: not found"), Unreachable("HTTP 404: Job portal: not found")),
        (Reply(500, b"Job tally does not exist"), Unreachable("HTTP 500: Job tally does not exist")),
        (ok(status="PENDING", message=None, start_time=0, more=1), Answered(JobReport("PENDING"))),
        (
            ok(status="FAILED", message="no", start_time=1893456000999, end_time=1893456005000),
            Answered(JobReport("FAILED", "no", at(0), at(5))),
        ),
        (ok(status="FAILED", message="x" * 10**6), Answered(JobReport("FAILED", "x" * MESSAGE_CHARACTERS))),
    ],
)
def test_an_answer(reply, expected):
    assert answer_from(QUERY, reply) == expected


NO_ANSWERS = {
    "a missing Service": Reply(404, b'{"kind":"Status","status":"Failure","message":"services not found"}'),
    "the same, indented": Reply(404, b'{\n  "kind": "Status",\n  "code": 404\n}'),
    "an error that looks like a job": Reply(503, b'{"status":"FAILED"}'),
    "the API server's own status": ok(status="Failure"),
    "a refusal": Reply(403, b"Forbidden"),
    "a redirect": Reply(302),
    "nothing": Reply(200),
    "a page": Reply(200, b"<html>"),
    "a list": Reply(200, b"[]"),
    "a cut": Reply(200, b'{"status":"SUCCEEDED"'),
    "bytes": Reply(500, b"\xff" * 10**6),
    "endless nesting": Reply(200, b'{"status":"RUNNING","x":' + b"[" * 10**5),
    "an impossible time": ok(status="RUNNING", start_time=1e300),
    "a million values": ok(status="RUNNING", more=[0] * (MOST_REPLY_VALUES + 1)),
    "too many arrays": ok(status="RUNNING", more=[[]] * MOST_REPLY_CONTAINERS),
    "a secret in the wrong place": ok(status="hunter2"),
}


@pytest.mark.parametrize("reply", NO_ANSWERS.values(), ids=NO_ANSWERS.keys())
def test_anything_else_is_no_answer(reply):
    answer = answer_from(QUERY, reply)
    assert isinstance(answer, Unreachable)
    assert 0 < len(answer.message) < 1100
    assert "hunter2" not in answer.message


@pytest.mark.parametrize(
    ("reply", "name"), [(ok(session_name="one"), "one"), (ok(), ""), (Reply(404, b"404: Not Found"), "")]
)
def test_an_old_ray_has_no_session(reply, name):
    assert answer_from(SessionQuery(ENDPOINT), reply) == Answered(name)


def test_marks_inside_a_string_are_no_values():
    reply = ok(status="RUNNING", more='"[,' * (MOST_REPLY_VALUES + 1))
    assert answer_from(QUERY, reply) == Answered(JobReport("RUNNING"))


@pytest.mark.parametrize(
    ("deployments", "kind"), [(MOST_SERVE_PARTS - 1, Answered), (MOST_SERVE_PARTS, Unreachable)]
)
def test_a_report_of_serve_is_bounded(deployments, kind):
    reply = ok(applications={"shop": {"deployments": {n: {} for n in range(deployments)}}})
    assert isinstance(answer_from(ServeQuery(ENDPOINT), reply), kind)


@pytest.mark.parametrize(
    ("replicas", "kind"), [(MOST_SERVE_PARTS - 2, Answered), (MOST_SERVE_PARTS, Unreachable)]
)
def test_so_is_its_account_of_replicas(replicas, kind):
    reply = ok(applications={"shop": {"deployments": {"cart": {"replicas": [{}] * replicas}}}})
    assert isinstance(answer_from(ServeReplicasQuery(ENDPOINT), reply), kind)


@pytest.mark.parametrize(("padding", "config"), [(0, b'{"a": 1, "b": 2}'), (LARGEST_REPLY_WITH_CONFIG, None)])
def test_of_a_large_report_only_the_state_is_read(padding, config):
    shop = {"status": "RUNNING", "deployments": {"cart": {}}, "deployed_app_config": {"b": 2, "a": 1}}
    reply = ok(applications={"shop": shop}, applied_config_id="one", more=" " * padding)
    report = answer_from(ServeQuery(ENDPOINT), reply).value
    [found] = report.applications.values()
    assert (found.status, list(found.deployments), found.deployed_app_config) == ("RUNNING", ["cart"], config)
    assert (report.denies("one"), report.denies("two")) == (False, True)


def test_an_answer_keeps_no_more_memory_than_its_reply_had_bytes():
    bulk = {str(n): n for n in range(15_000)}
    reply = ok(applications={"shop": {"deployed_app_config": bulk}}, http_options=bulk, grpc_options=bulk)
    answer_from(ServeQuery(ENDPOINT), reply)  # pydantic keeps short strings, and builds the models.
    tracemalloc.start()
    answer = answer_from(ServeQuery(ENDPOINT), reply)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert isinstance(answer, Answered)
    assert kept < 1.5 * len(reply.body)


@pytest.mark.parametrize(
    ("query", "reply"),
    [
        (JobsQuery(ENDPOINT, every=1), Reply(200, b"[1, 2]")),
        (ServeQuery(ENDPOINT), ok(applications={"a": {"deployments": {"a": 1, "b": 2}}, "b": 2})),
        (
            ServeReplicasQuery(ENDPOINT),
            ok(applications={"a": {"deployments": {"a": {"replicas": [1, 2]}, "b": 2}}, "b": 2}),
        ),
    ],
)
def test_reading_stops_at_the_first_fault(query, reply):
    with pytest.raises(ValidationError, match=r"^1 validation error"):
        query.read(reply)


def test_an_id_stays_one_segment_of_the_path():
    assert JobQuery(ENDPOINT, "a/b?c#d %é").call.path == "/api/jobs/a%2Fb%3Fc%23d%20%25%C3%A9"


@pytest.mark.parametrize(
    ("address", "exceptions", "proxied"),
    [
        ("head.team.svc:8265", "", True),
        ("head.team.svc:8265", "other, .SVC", False),
        ("head.team.svc:8265", "team.svc", False),
        ("head.team.svc:8265", "eam.svc", True),
        ("head.team.svc:8265", "team.svc:80", True),
        ("head.team.svc:8265", "*", False),
        ("10.1.2.3:8000", "10.0.0.0/8", False),
        ("[fd00::1]:8000", "10.0.0.0/8", True),
        ("127.0.0.1:8265", "", False),
    ],
)
def test_the_proxy_variables(address, exceptions, proxied):
    environ = {"HTTP_PROXY": "proxy:3128", "NO_PROXY": exceptions}
    assert proxy_for(f"http://{address}", environ) == ("http://proxy:3128" if proxied else None)
    assert proxy_for(f"http://{address}", {}) is None
