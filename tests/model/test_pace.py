"""What is put off to spare the operator still happens, and within its bound."""

import asyncio
from contextlib import ExitStack

import pytest

from rayreconcile.controllers import job as job_controller
from rayreconcile.endpoints import Query, Reply
from rayreconcile.reconcile.job.kept_log import READ_PATIENCE
from rayreconcile.runtime.execute.executor import SHORTEST_HOLD_SECONDS
from rayreconcile.runtime.queue import WorkQueue
from rayreconcile.runtime.requests import merged
from rayreconcile.runtime.sharing import Shares
from rayreconcile_api.kubernetes import ConfigMap, Pod
from rayreconcile_api.v1 import RayCluster, RayJob
from tests.model.subjects import SUBJECTS
from tests.model.world import new_world

JOB = SUBJECTS["HTTPMode job"]


@pytest.fixture
def passes(monkeypatch):
    """The jobs that were observed, one for each pass."""
    seen, observe = [], job_controller.observe_job

    async def counted(job, *arguments, **keywords):
        seen.append(job)
        return await observe(job, *arguments, **keywords)

    monkeypatch.setattr(job_controller, "observe_job", counted)
    return seen


def test_a_job_gathers_the_changes_of_its_starting_pods(passes):
    with new_world() as world:
        world.kubernetes.nodes.starts_pods = False
        world.server.create(JOB)
        world.run(10)
        passes.clear()
        pod = world.server.objects.manifests(Pod.resource)[0]
        for change in range(9):
            world.server.patch(pod, {"metadata": {"labels": {"change": str(change)}}})
            world.run(SHORTEST_HOLD_SECONDS / 10)
        assert not passes
        world.run(SHORTEST_HOLD_SECONDS / 5)
        assert len(passes) == 1


def test_a_job_is_submitted_as_soon_as_its_cluster_is_ready():
    with new_world() as world:
        world.kubernetes.nodes.starts_pods = False
        world.server.create(JOB)
        world.run(10)
        world.kubernetes.nodes.starts_pods = True
        world.server.announce(None)
        world.run(SHORTEST_HOLD_SECONDS / 2)
        assert [each.path for each in world.writes].count("/api/jobs/") == 1


@pytest.mark.parametrize(("behind", "pause"), [(False, 0.25), (True, Query.slowest_seconds)])
def test_an_operator_that_is_behind_polls_at_the_slowest_pace(behind, pause, monkeypatch):
    monkeypatch.setattr(WorkQueue, "is_busy", lambda *_: behind)
    with new_world() as world:
        asked, serve = [], world.serve_ray

        def noted(endpoint, call):
            asked.append((call.method, asyncio.get_running_loop().time()))
            return serve(endpoint, call)

        world.serve_ray = noted
        world.server.create(JOB)
        world.run(8)
    submitted = [method for method, _ in asked].index("POST")
    (_, first), (_, second), *_ = asked[submitted + 1 :]
    assert second - first == pytest.approx(pause, abs=0.05)


def test_an_error_that_passes_is_not_left_standing_while_a_job_waits_for_its_pass(monkeypatch):
    """A failed job's cluster waits only a few seconds for its log."""
    with new_world() as world:
        world.server.create(merged(JOB, {"spec": {"backoffLimit": 0}}))
        world.run(10)
        serve, stalled = world.serve_ray, ExitStack()

        def refuse_once(endpoint, call):
            if "/logs/" not in call.path:
                return serve(endpoint, call)
            world.serve_ray = serve
            stalled.enter_context(monkeypatch.context()).setattr(Shares, "take", lambda *_: None)
            return Reply(503, b"upstream connect error")

        world.serve_ray = refuse_once
        [head] = world.ray.heads.values()
        [job_id] = head.jobs
        head.outputs[job_id] = "Traceback\n"
        head.end(job_id, "FAILED")
        world.run(Query.slowest_seconds + READ_PATIENCE.total_seconds() + 1)
        assert world.serve_ray == serve, "the error was given"
        stalled.close()
        [job] = world.server.objects.manifests(RayJob.resource)
        world.server.patch(job, {"metadata": {"labels": {"wakes": "the queue"}}})
        world.run(5)
        assert not world.server.objects.manifests(RayCluster.resource)
        [kept] = world.server.objects.manifests(ConfigMap.resource)
        assert "Traceback\n" in kept["data"].values()
