"""Jobs under faults between the operator and the API server. Each ends with exactly one submission."""

import signal

import pytest
from aiohttp import web

from rayreconcile.testing.waiting import eventually
from tests.support.clusters import group
from tests.support.live_cluster import limit_pods, pod_writes


@pytest.fixture
def proxied(operator, proxy, dashboards):
    return lambda *flags: operator(f"--kubeconfig={proxy.kubeconfig}", *flags, env=dashboards.env)


def test_lost_replies_and_bursts_of_429_and_500(proxied, proxy, job_pair):
    proxied()
    rules = [
        proxy.fail(method, resource, fault, times=times)
        for method, resource in (("PATCH", "status"), ("POST", "rayclusters"), ("POST", "jobs"))
        for fault, times in ((429, 1), (500, 2), ("lose reply", 3))
    ]
    job_pair.create()
    job_pair.finish_once()
    assert [rule.times for rule in rules[:6]] == [0] * 6
    assert rules[-1].times < 3


def test_sigkill_between_a_submission_and_its_reply(proxied, dashboards, namespace, job_pair):
    process = proxied()

    def prepare(head):
        def accept_and_kill(request):
            if (request.method, request.path) != ("POST", "/api/jobs/") or head.jobs:
                return None
            head.start(head.submissions[0]["submission_id"])
            process.process.kill()
            return web.Response(status=502)

        head.override = accept_and_kill

    dashboards.on_new_head[namespace] = prepare
    job_pair.create()
    assert process.wait() == -signal.SIGKILL
    process.start()
    job_pair.finish_once()


def test_stale_caches_and_then_expired_versions(proxied, proxy, job_pair):
    proxied()
    kinds = ("rayclusters", "jobs")
    eventually(lambda: all(proxy.watching(kind) for kind in kinds))
    for kind in kinds:
        proxy.mute(kind)
    job_pair.create()
    job_pair.submitted.expect("Running")
    for kind in kinds:
        proxy.fail("WATCH", kind, 410)
        proxy.cut(kind)
    eventually(lambda: all(len(proxy.requests("GET", kind)) > 1 for kind in kinds))
    job_pair.finish_once()


def test_an_exhausted_quota_delays_the_submission(api, namespace, proxied, job_pair):
    proxied()
    limit_pods(api, namespace, 0)
    job_pair.create()
    for job in (job_pair.direct, job_pair.submitted):
        eventually(lambda: "exceeded quota" in job.status().get("message", ""))  # noqa: B023
        assert job.status()["jobDeploymentStatus"] == "Initializing"
    api.delete("ResourceQuota", "few", namespace)
    job_pair.finish_once()


def test_a_terminating_namespace_takes_running_jobs_with_it(api, namespace, proxied, job_pair):
    proxied()
    job_pair.create()
    head, _ = job_pair.direct.run(), job_pair.submitted.run()
    api.delete("Namespace", namespace)
    eventually(lambda: not any(api.list(kind, namespace) for kind in ("RayJob", "RayCluster", "Job", "Pod")))
    assert len(head.submissions) == 1


@pytest.mark.lengthy
def test_a_leader_paused_in_the_middle_of_its_work_wakes_to_write_nothing(
    control_plane, operator, proxied, proxy, dashboards, namespace, pond, job_pair, writes
):
    elected = ("--enable-leader-election", f"--leader-election-namespace={namespace}")
    leader = proxied(*elected)
    # Its creates wait to be repeated, and are overdue when it wakes.
    rules = [
        proxy.fail("POST", kind, 429, times=99, **{"Retry-After": "8"}) for kind in ("pods", "rayclusters")
    ]
    pond.create(group(replicas=4))
    job_pair.create()
    eventually(lambda: rules[0].times <= 98 and rules[1].times <= 97)
    proxy.freeze_between_renewals(leader)
    for rule in rules:
        rule.times = 0

    operator(f"--kubeconfig={control_plane.operator_kubeconfig}", *elected, env=dashboards.env)
    pond.expect_workers(4)
    earlier = len(proxy.seen)
    leader.process.send_signal(signal.SIGCONT)
    assert leader.wait() == 1
    assert [each for each in proxy.seen[earlier:] if each.method not in ("GET", "WATCH")] == []
    job_pair.finish_once()
    assert pod_writes(lambda: [each for each in writes() if each.resource != "leases"]) == (5, 0)
