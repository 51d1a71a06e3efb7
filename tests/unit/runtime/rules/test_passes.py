"""The rules of a pass, through the simulator's driver. The model tests run them through the real one."""

from datetime import UTC, datetime, timedelta
from string import ascii_letters

import pytest

import rayreconcile as rr
from rayreconcile.runtime.errors import ApiError
from rayreconcile.simulator.world import World
from rayreconcile.testing import ray_cluster

START = datetime(2030, 1, 1, tzinfo=UTC)


def world_with(reconcile):
    world = World(START)
    world.server.create(ray_cluster("pond").manifest())
    world.start_operator([rr.controller(rr.RayCluster, reconcile, owns=[rr.Service])])
    return world


@pytest.mark.parametrize(("code", "names"), [(None, 1), (504, 1), (403, 2)])
def test_a_name_is_kept_only_while_its_create_may_have_happened(code, names):
    asked = []

    def refuse(target, _request):
        asked.append(target.name)
        raise ApiError("no", code=code)

    world = world_with(lambda cluster, seen: [rr.create_child(cluster, rr.Service, f"s-{seen.seed}")])
    world.server.answer = refuse
    world.settle()
    assert (len(asked), len(set(asked))) == (2, names)


def test_a_failed_test_in_a_patch_is_stale_and_no_failure():
    failures = []

    def reconcile(cluster, seen):
        failures.extend(seen.failures)
        return [rr.Patch(cluster.ref, [{"op": "test", "path": "/metadata/name", "value": "lake"}])]

    world = world_with(reconcile)
    world.settle()
    assert failures == world.operator.effects == []
    assert world.operator.next_deadline == START + timedelta(microseconds=5001)


@pytest.mark.parametrize(("routine", "seconds"), [(True, 3), (False, 0)])
def test_mere_progress_is_held_back_for_a_bounded_time(routine, seconds):
    written = []

    def reconcile(cluster, seen):
        if cluster.status.reason:
            written.append(seen.now)
            return []
        version = cluster.metadata.resource_version
        return [rr.WriteStatus(cluster.ref, {"reason": "a"}, resource_version=version, routine=routine)]

    world = world_with(reconcile)
    world.operator.status_hold = lambda _: 3
    for second in range(5):
        world.run_until(START + timedelta(seconds=second))
    assert written[0] == START + timedelta(seconds=seconds)


def test_a_refusal_that_is_worded_anew_each_time_is_written_once_for_each_retry_at_most():
    words = (f"denied, ticket {first}{second}" for first in ascii_letters for second in ascii_letters)

    def reconcile(cluster, seen):
        status = {"reason": "".join(each.message for each in seen.failures)}
        write = rr.WriteStatus(cluster.ref, status, resource_version=cluster.metadata.resource_version)
        changed = status["reason"] != cluster.status.reason
        return [rr.create_child(cluster, rr.Service, "s"), *([write] if changed else [])]

    world = world_with(reconcile)
    answer = world.server.answer

    def refuse(target, request):
        if target.resource == rr.Service.resource:
            raise ApiError(next(words), code=403)
        return answer(target, request)

    world.server.answer = refuse
    world.run_until(START + timedelta(seconds=30))
    assert 1 <= len(world.operator.effects) <= 13  # 5 ms, doubled each time, adds up to 41 s.


def test_a_failure_is_never_put_in_the_words_of_another_objects():
    failures = []

    def reconcile(cluster, seen):
        failures[:] = [each.message for each in seen.failures]
        name = "worker-1" if seen.now == START else "worker-2"
        return [rr.Delete(rr.Ref(rr.Pod.resource, "default", name, "uid"))]

    def refuse(target, _request):
        raise ApiError(f"{target.name} is protected", code=403)

    world = world_with(reconcile)
    world.server.answer = refuse
    world.run_until(START + timedelta(seconds=1))
    assert failures == ["worker-2 is protected"]
