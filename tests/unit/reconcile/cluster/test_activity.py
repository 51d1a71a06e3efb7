"""What Ray's replies say of a cluster's use, and which questions they take."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from rayreconcile.endpoints import Endpoint, Reply
from rayreconcile.reconcile.cluster.activity import Activity, Use, activity
from rayreconcile.reconcile.observation import Answered, NotAsked, Unreachable, answer_from
from tests.support.expiry import actor_list

CONTROLLER = ("serve", "SERVE_CONTROLLER_ACTOR")
CUT_SHORT = actor_list(total=25_000, num_after_truncation=10_000)
NOTHING = {"jobs": [], "actors": actor_list(), "applications": {"applications": {}}}


def job(status, kind="SUBMISSION", end=None):
    return {"type": kind, "status": status, "end_time": end}


def ask(**replies):
    """The verdict, and the questions asked. One about the actors in a state is named after that state."""
    asked = []

    def answer(query):
        url = urlsplit(query.call.path)
        state = parse_qs(url.query).get("filter_values", ["DEAD"])[0]
        asked.append(url.path.strip("/").rpartition("/")[2] if state == "DEAD" else state)
        reply = (NOTHING | replies).get(asked[-1], actor_list())
        if isinstance(reply, NotAsked):
            return reply
        return answer_from(
            query, reply if isinstance(reply, Reply) else Reply(200, json.dumps(reply).encode())
        )

    return activity(Endpoint("head", ""), 60, answer), asked


USES = {
    "nothing": ({}, None),
    "a running job": ({"jobs": [job("FAILED", end=5), job("RUNNING")]}, Use.JOB),
    "a job that waits to start": ({"jobs": [job("PENDING")]}, Use.JOB),
    "a job in a state of a later Ray": ({"jobs": [job("PAUSED")]}, Use.JOB),
    "a client": ({"jobs": [job("RUNNING", "DRIVER", 0)]}, Use.CLIENT),
    "a job and a client": ({"jobs": [job("RUNNING", "DRIVER"), job("RUNNING")]}, Use.JOB),
    "jobs that have ended": ({"jobs": [job("SUCCEEDED"), job("FAILED"), job("STOPPED")]}, None),
    "an actor": ({"actors": actor_list(CONTROLLER, ("mine", ""))}, Use.ACTOR),
    "a user's actor in Serve's namespace": ({"actors": actor_list(("serve", "cache"))}, Use.ACTOR),
    "a user's actor named like Serve's": ({"actors": actor_list(("mine", "SERVE_IT"))}, Use.ACTOR),
    "what Ray Data leaves behind": ({"actors": actor_list(("_dataset_stats_actor", "stats"))}, None),
    "more actors than are listed": ({"actors": actor_list(CONTROLLER, num_filtered=1001)}, Use.ACTOR),
    "Serve without an application": ({"actors": actor_list(CONTROLLER)}, None),
    "an application without a replica": (
        {"actors": actor_list(CONTROLLER), "applications": {"applications": {"app": {}}}},
        Use.SERVE,
    ),
    "a long history of dead actors": ({"actors": CUT_SHORT, "ALIVE": CUT_SHORT}, None),
    "a live actor behind that history": ({"actors": CUT_SHORT, "ALIVE": actor_list(("a", "b"))}, Use.ACTOR),
    "a restarting one": ({"actors": CUT_SHORT, "RESTARTING": actor_list(("a", "b"))}, Use.ACTOR),
}


@pytest.mark.parametrize(("replies", "use"), USES.values(), ids=USES)
def test_use(replies, use):
    assert ask(**replies)[0] == Answered(Activity(use))


def test_an_idle_cluster_tells_when_its_last_job_ended():
    jobs = [job("SUCCEEDED", end=7), job("SUCCEEDED", "DRIVER", 9), job("FAILED", end=8)]
    assert ask(jobs=jobs)[0] == Answered(Activity(None, 9))


@pytest.mark.parametrize(
    ("replies", "questions"),
    [
        ({"jobs": [job("RUNNING")]}, ["jobs"]),
        ({}, ["jobs", "actors"]),
        ({"actors": actor_list(CONTROLLER)}, ["jobs", "actors", "applications"]),
    ],
)
def test_no_more_is_asked_than_needed(replies, questions):
    assert ask(**replies)[1] == questions


NO_ANSWERS = {
    "an error": Reply(500, b"[]"),
    "a refusal": Reply(401, b"Unauthorized"),
    "a path that Ray lacks": Reply(404, b"404: Not Found"),
    "a proxy's page": Reply(200, b"<html>Sign in</html>"),
    "a proxy's JSON": Reply(200, b"{}"),
    "nothing": Reply(200),
}


@pytest.mark.parametrize("question", NOTHING)
@pytest.mark.parametrize("reply", NO_ANSWERS.values(), ids=NO_ANSWERS)
def test_one_missing_answer_rules_idleness_out(question, reply):
    assert isinstance(ask(**{"actors": actor_list(CONTROLLER), question: reply})[0], Unreachable)


@pytest.mark.parametrize("question", NOTHING)
def test_so_does_one_that_is_still_on_its_way(question):
    assert ask(**{"actors": actor_list(CONTROLLER), question: NotAsked()})[0] == NotAsked()
