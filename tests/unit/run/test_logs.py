"""`rayreconcile logs` against stand-ins for the API server and Ray on loopback."""

import asyncio
import json
from contextlib import aclosing

import pytest
from aiohttp import web

from rayreconcile.cli import main
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.job.kept_log import kept_log_labels
from rayreconcile.run import logs as logs_module
from rayreconcile.run.logs import Logs
from rayreconcile.run.stored_output import continuation
from rayreconcile.run.terminal import RunError, Terminal
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials
from tests.support.dashboard import Server
from tests.support.jobs import SHARED, tally
from tests.support.remote import OneCluster, ProxiedHead, status


class Namespace(OneCluster):
    """It also holds the RayJob `tally`, whose attempt is on `pond`, and what is left of its output."""

    def __init__(self):
        super().__init__(ProxiedHead({}))
        self.config_maps, self.submitters = [], {}
        self.enter("Running")

    def enter(self, stage, status=None, **fields):
        on_pond = {"rayClusterName": "pond"} if stage not in ("", "Suspended") else {}
        self.job = tally(stage, status=on_pond | (status or {}), **fields)

    def prints(self, text, job_id="tally-1"):
        if job_id not in self.head.jobs:
            self.head.start(job_id)
        self.head.print(job_id, text.encode())

    def lose_cluster(self):
        self.cluster = self.pod = None

    def keep(self, cluster, text, second=0, uid="uid-tally"):
        metadata = {
            "name": f"{cluster}-log",
            "creationTimestamp": f"2030-01-01T00:00:0{second}Z",
            "labels": kept_log_labels(self.job),
            "annotations": {keys.OUTCOME: "Failed"},
            "ownerReferences": [self.job.as_owner() | {"uid": uid}],
        }
        self.config_maps.append({"metadata": metadata, "data": {"log": text}})

    def add_submitter(self, text, job_id="tally-1"):
        variables = [{"name": "RAY_JOB_SUBMISSION_ID", "value": job_id}]
        containers = [{"name": "mesh"}, {"name": "submit", "env": variables}]
        name = f"tally-{len(self.submitters)}"
        self.submitters[name] = {"metadata": {"name": name}, "spec": {"containers": containers}}, text

    async def handle(self, request):
        if self.forbidden and self.forbidden in request.path:
            return await super().handle(request)
        match request.path.split("/")[-2:]:
            case ["rayjobs", "tally"] if self.job:
                return web.Response(text=json.dumps(self.job.to_wire()))
            case [_, "configmaps"]:
                return web.json_response({"items": self.config_maps})
            case [_, "pods"] if keys.JOB_NAME in request.query["labelSelector"]:
                return web.json_response({"items": [pod for pod, _ in self.submitters.values()]})
            case [name, "log"] if request.query["container"] == "submit":
                text = self.submitters[name][1]
                return web.Response(text=text) if text else status(400, "BadRequest", "it has not started")
        return await super().handle(request)


class Screen(Terminal):
    def __init__(self):
        super().__init__()
        self.out, self.err = "", ""

    def say(self, message):
        self.err += f"{message}\n"

    def output(self, piece):
        self.out += piece.decode()

    async def shows(self, text):
        async with asyncio.timeout(60):
            while text not in self.out + self.err:  # noqa: ASYNC110 - Another task writes it.
                await asyncio.sleep(0.005)


@pytest.fixture
def world():
    world = Namespace()
    with Server() as server:
        world.port = server.listen(world.handle)
        yield world


@pytest.fixture
def screen():
    return Screen()


@pytest.fixture
def logs(world, screen, monkeypatch):
    monkeypatch.setattr(logs_module, "POLL_SECONDS", 0.01)

    async def show(*, follow=False, tail=None):
        async with asyncio.timeout(60), aclosing(Client(Credentials(world))) as client:
            await Logs(client, tally().ref, screen, follow=follow, tail=tail).show()
        return screen.out

    return show


@pytest.mark.parametrize(("tail", "expected"), [(None, "a\nb\rc\nd"), (2, "b\rc\nd"), (0, "")])
@pytest.mark.parametrize("source", ["Ray", "submitter"])
async def test_the_whole_or_its_tail(world, logs, source, tail, expected):
    world.keep("pond", "d")
    if source == "Ray":
        world.prints("a\nb\rc\nd")
    else:
        world.add_submitter("a\nb\rc\nd")
    assert await logs(tail=tail) == expected


async def test_a_tail_alone_does_not_download_the_whole(world, logs):
    asked = []
    world.prints("a\nb\nc\n")
    world.head.override = lambda request: asked.extend(request.query.getall("lines", ()))
    assert (await logs(tail=2), asked) == ("b\nc\n", ["2"])


LEFT = {
    "only the kept lines": ([], "b\nc\n", "b\nc\n"),
    "a submitter has more": (["a\nb\nc\nJob failed\n"], "b\nc\n", "a\nb\nc\nJob failed\n"),
    "unless it died early": (["a\nb\n"], "b\nc\n", "b\nc\n"),
    "its longest try counts": (["a\nb\nc\n", "a\n", ""], None, "a\nb\nc\n"),
}


@pytest.mark.parametrize(("submitters", "kept", "expected"), LEFT.values(), ids=LEFT.keys())
async def test_once_the_cluster_is_gone(world, logs, submitters, kept, expected):
    world.enter("Failed")
    world.lose_cluster()
    world.add_submitter("another job's, however long it is\nc\n", job_id="other")
    for text in submitters:
        world.add_submitter(text)
    if kept:
        world.keep("pond", kept)
    assert await logs() == expected


@pytest.mark.parametrize(
    ("stage", "tail", "expected"),
    [
        ("Running", None, "first\nsecond\nthird\n"),
        ("Running", 5, "third\n"),
        ("Initializing", None, "first\nsecond\n"),
        ("Initializing", 5, "second\n"),
    ],
)
async def test_earlier_attempts_come_first(world, logs, stage, tail, expected):
    world.enter(stage)
    world.keep("a", "second\n", second=2)
    world.keep("b", "first", second=1)
    world.keep("c", "of a deleted job of this name\n", uid="another")
    world.prints("third\n")
    assert await logs(tail=tail) == expected


async def test_a_suspended_job_shows_what_it_printed_on_the_selected_cluster(world, logs):
    world.enter("Suspended", metadata={"annotations": {keys.STOPPED_JOB: "uid-tally/tally-1"}}, **SHARED)
    world.prints("so far\n")
    assert await logs() == "so far\n"


NOTHING = {
    "not begun": (
        "Initializing",
        {"status": {"message": "no node"}},
        "no output yet.*is Initializing: no node",
    ),
    "invalid": ("ValidationFailed", {}, "the entrypoint never ran"),
    "not kept": ("Complete", {}, "RayCluster .*pond does not exist, and no lines were kept.*keep-log-lines"),
    "on another cluster": ("Running", {"managedBy": "kueue.x-k8s.io/multikueue"}, "runs this job elsewhere"),
}


@pytest.mark.parametrize(("stage", "fields", "words"), NOTHING.values(), ids=NOTHING.keys())
async def test_no_output_is_explained(world, logs, stage, fields, words):
    world.enter(stage, **fields)
    world.lose_cluster()
    with pytest.raises(RunError, match=words):
        await logs()


async def test_a_job_whose_set_up_failed_shows_rays_message(world, logs):
    world.enter("Failed", {"message": "no such package"})
    world.head.start("tally-1", "FAILED")
    with pytest.raises(RunError, match=r"never ran.*no such package"):
        await logs()


async def test_a_missing_right_is_named_and_the_rest_is_shown(world, logs, screen):
    world.prints("from Ray\n")
    world.forbidden = "configmaps"
    assert await logs() == "from Ray\n"
    assert "configmaps is forbidden" in screen.err

    world.forbidden = "proxy"
    world.add_submitter("copied\n")
    with pytest.raises(RunError, match="cannot follow the job: proxy is forbidden"):
        await logs(follow=True)
    assert screen.out == "from Ray\ncopied\n"


async def test_following_waits_for_the_job_and_goes_on_through_a_retry(world, logs, screen):
    world.enter("Initializing", {"message": "no node"})
    following = asyncio.create_task(logs(follow=True, tail=1))
    await screen.shows("no node")
    world.prints("one\ntwo\n")
    world.enter("Running")
    await screen.shows("two\n")
    world.prints("thr")
    await screen.shows("thr")

    world.keep("pond", "two\nthree\nfour\n")  # The cluster goes before its last lines are read.
    world.lose_cluster()
    world.enter("Retrying")
    await screen.shows("four\n")
    world.keep("next", "a whole attempt that was missed\n", second=1)
    world.enter("Failed", {"rayClusterName": "next"})
    assert await following == "one\ntwo\nthree\nfour\na whole attempt that was missed\n"


async def test_following_takes_up_an_id_that_a_suspension_left_unused(world, logs, screen):
    world.enter("Running", **SHARED)
    following = asyncio.create_task(logs(follow=True))
    await screen.shows("Ray does not know the job")
    world.enter("Suspended", **SHARED)
    await screen.shows("is Suspended")
    world.prints("resumed\n")
    world.head.exit("tally-1", 0)
    world.enter("Complete", **SHARED)
    assert await following == "resumed\n"


async def test_following_begins_with_the_tail_and_ends_with_the_job(world, logs, screen):
    world.prints("one\ntwo\n")
    world.head.cuts = [None, 6, 6]  # The stream, if it opens in time, and the last read.
    following = asyncio.create_task(logs(follow=True, tail=1))
    await screen.shows("two\n")
    world.prints("three\n")
    world.head.exit("tally-1", 0)
    world.enter("Complete")
    assert (await following, "missing" in screen.err) == ("two\nthree\n", False)


@pytest.mark.parametrize(
    ("kept", "words"), [("", "Nothing further can be read"), ("nine\n", "may be missing")]
)
async def test_following_says_where_it_lost_track(world, logs, screen, kept, words):
    world.prints("one\n")
    following = asyncio.create_task(logs(follow=True))
    await screen.shows("one\n")
    if kept:
        world.keep("pond", kept)
    world.lose_cluster()
    world.enter("Failed")
    assert (await following, words in screen.err) == (f"one\n{kept}", True)


async def test_following_ends_if_the_job_is_deleted(world, logs, screen):
    world.prints("one\n")
    following = asyncio.create_task(logs(follow=True))
    await screen.shows("one\n")
    world.job = None
    with pytest.raises(RunError, match="tally was deleted"):
        await following
    with pytest.raises(RunError, match="tally does not exist in the namespace default"):
        await logs()


@pytest.mark.parametrize(
    ("shown", "kept", "rest"),
    [
        (b"a\nb\n", b"b\nc\n", b"c\n"),
        (b"a\nb\n", b"a\nb\n", b""),
        (b"x\nx\n", b"x\nx\nx\n", b"x\n"),
        (b"b\n", b"a\nb\nc\n", b"c\n"),
        (b"a\n\xff\n", "\ufffd\nc\n".encode(), b"c\n"),
        (b"a\nb\n", b"d\ne\n", None),
    ],
)
def test_the_kept_lines_continue_what_was_shown(shown, kept, rest):
    assert continuation(shown, kept) == rest


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "required: JOB"),
        (["job/tally"], "not the name of a RayJob"),
        (["tally", "--tail=many"], "not a whole number"),
        (["tally", "-n", "a/b"], "not the name of a namespace"),
    ],
)
def test_a_bad_command_line(capsys, arguments, words):
    with pytest.raises(SystemExit, match="2"):
        main(["logs", *arguments])
    assert words in capsys.readouterr().err
