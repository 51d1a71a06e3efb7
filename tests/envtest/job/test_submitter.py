"""The submitter's command, expanded as a kubelet would and run by bash with Ray's own client."""

import json
import os
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from aiohttp import web

from rayreconcile.control_plane.processes import kill, spawn
from rayreconcile.dev.node.environment import command_line, declared_environment
from rayreconcile.reconcile.observation import Answered
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from tests.support.clusters import created, template
from tests.support.dashboard import Head, Server
from tests.support.jobs import AWKWARD, decide, tally

ADDRESSES = ("tally-abcde-head-svc.default.svc.cluster.local:8265", "127.0.0.1:8265")
OPEN = {"rayVersion": "2.61.0", "authOptions": {"mode": "disabled"}}


@pytest.fixture
def head():
    return Head({}, job_seconds=0)


@pytest.fixture
def submit(head, tmp_path):
    """`submit(**spec)` runs that job's submitter against `head`, and gives its exit code and output.

    With `address_in`, only that variable leads to `head`.
    """

    def run(settings=DEFAULTS, session=None, address_in="", **fields):
        pod = submitter_pod(tally("Initializing", cluster=OPEN, **fields), settings, session or head.session)
        main = pod["spec"]["containers"][-1]
        variables = declared_environment(pod, main, None)
        *shell, script = command_line(main, variables)
        [address] = [each for each in ADDRESSES if each in script]
        listening = f"127.0.0.1:{server.listen(head.handle)}"
        if address_in:
            variables[address_in] = f"http://{listening}"
            listening = f"127.0.0.1:{server.listen(bypassed.handle)}"
        script = script.replace(address, listening)
        variables |= {"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "HOME": str(tmp_path)}
        process = spawn([*shell, script], tmp_path / "log", env=variables, cwd=tmp_path)
        try:
            return process.wait(300), (tmp_path / "log").read_text()
        finally:
            kill(process)

    bypassed = Head({}, job_seconds=0)
    with Server() as server:
        yield run
    assert bypassed.submissions == []


def submitter_pod(job, settings, session):
    if job.spec.submission_mode == "SidecarMode":
        [cluster] = created(decide(job, settings, cluster=None), "RayCluster")
        return cluster["spec"]["headGroupSpec"]["template"]
    [submitter] = created(decide(job, settings, session=Answered(session)), "Job")
    return submitter["spec"]["template"]


@pytest.mark.parametrize("mode", ["K8sJobMode", "SidecarMode"])
def test_the_users_text_reaches_ray_unchanged_and_none_of_it_runs_here(submit, head, tmp_path, mode):
    entrypoint = f"""touch a && touch 'b c'; touch "$(touch d)" `touch e`\ntouch f # {AWKWARD}\n"""
    job_id = "id $(PYTHONUNBUFFERED); touch g 'h' #?"
    variables = {"PRICE": "$5 each", "AWKWARD": AWKWARD}
    code, output = submit(
        submissionMode=mode,
        entrypoint=entrypoint,
        status={"jobId": job_id},
        runtimeEnvYAML=json.dumps({"env_vars": variables}),
        entrypointResources='{"$(touch i)": 1}',
        spec={"metadata": {"`touch j`": AWKWARD}},
    )
    assert code == 0, output
    [sent] = head.submissions
    assert (sent["entrypoint"], sent["submission_id"]) == (entrypoint, job_id)
    assert (sent["runtime_env"], sent["metadata"]) == ({"env_vars": variables}, {"`touch j`": AWKWARD})
    assert sent["entrypoint_resources"] == {"$(touch i)": 1}
    assert f"Running entrypoint for job {job_id}\n" in output
    assert [each.name for each in tmp_path.iterdir()] == ["log"]


@pytest.mark.parametrize(("mode", "expected"), [("K8sJobMode", 0), ("SidecarMode", 1)])
def test_a_known_job_is_only_followed_even_after_an_error(submit, head, mode, expected):
    head.start("tally-1", "FAILED")
    errors = [web.Response(status=500)]
    head.override = lambda request: errors.pop() if errors and request.path.endswith("tally-1") else None
    code, output = submit(submissionMode=mode)
    assert (code, head.submissions, errors) == (expected, [], [])
    assert "Job tally-1: FAILED" in output


def test_a_submission_whose_reply_is_lost_counts(submit, head):
    def lose_the_reply(request):
        if request.method == "POST":
            head.start("tally-1", "SUCCEEDED")
            return web.Response(status=504)
        return None

    head.override = lose_the_reply
    assert (submit()[0], len(head.submissions)) == (0, 1)


def test_it_outlasts_a_proxys_refusal_and_a_ray_that_cannot_take_the_job_yet(submit, head):
    refusals = {
        "GET": web.Response(status=403, text="RBAC: access denied"),
        "POST": web.Response(status=500, text="No available agent to submit job, please try again later."),
    }
    head.override = lambda request: refusals.pop(request.method, None)
    assert (submit()[0], list(head.jobs), refusals) == (0, ["tally-1"], {})


def test_a_job_that_ray_finds_invalid_is_sent_once(submit, head):
    head.override = lambda request: web.Response(status=400) if request.method == "POST" else None
    assert (submit()[0], len(head.submissions)) == (1, 1)


def test_a_later_head_does_not_get_the_job(submit, head):
    code, output = submit(session="session_earlier")
    assert (code, head.submissions) == (1, [])
    assert "Ray has restarted" in output


def test_it_gives_up_on_a_ray_that_stays_away(submit, head):
    head.override = lambda _: web.Response(status=503)
    code, output = submit(Settings(job_status_check_timeout=timedelta(seconds=-29)))  # It waits 30 s longer.
    assert (code, head.submissions) == (1, [])
    assert "Gave up on Ray" in output


def test_the_flag_lets_the_submitters_shell_read_the_entrypoint(submit, head):
    code, output = submit(
        Settings(submitter_shell=True),
        submitterPodTemplate=template(env=[{"name": "DAY", "value": "monday"}]),
        entrypoint="report $DAY && echo here too",
        runtimeEnvYAML="env_vars: {WHEN: $DAY}",
    )
    assert code == 0, output
    [sent] = head.submissions
    assert (sent["entrypoint"], sent["runtime_env"]) == ("report monday", {"env_vars": {"WHEN": "monday"}})
    assert "\nhere too\n" in output


@pytest.mark.parametrize("variable", ["RAY_API_SERVER_ADDRESS", "RAY_ADDRESS"])
def test_an_address_among_the_submitters_variables_takes_the_place_of_the_service(submit, head, variable):
    code, output = submit(address_in=variable)
    assert (code, len(head.submissions)) == (0, 1), output
