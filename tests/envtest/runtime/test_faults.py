"""Faults between the operator and the API server. Each ends with exactly the right pods."""

import json

import pytest

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import group
from tests.support.live_cluster import limit_pods, pod_writes


@pytest.fixture
def proxied(operator, proxy, dashboards):
    return operator(f"--kubeconfig={proxy.kubeconfig}", env=dashboards.env)


def delete_a_worker(pond):
    name = pond.pods("worker")[0]["metadata"]["name"]
    pond.api.delete("Pod", name, pond.namespace, gracePeriodSeconds=0)


def expect_forty_workers_made_once(pond, before, writes):
    pond.expect_workers(40)
    created, deleted = pod_writes(writes)
    # A create that is cut off may be stored and yet not logged as done, so the pods are counted too.
    assert (len(pond.uids()), created <= 41, deleted) == (41, True, 0)
    assert before < pond.uids()


def test_sigkill_in_the_middle_of_a_scale_up(operator, pond, writes):
    # Slowly, so that a busy machine still sees the middle.
    process = operator("--qps=4", "--burst=10")
    pond.create(group(replicas=40, maxReplicas=40), enableInTreeAutoscaling=True)
    eventually(lambda: len(pond.pods("worker")) >= 5)
    process.kill()
    before = pond.uids()
    assert len(before) < 41
    operator()
    expect_forty_workers_made_once(pond, before, writes)


@pytest.mark.parametrize("lost", [1, 4, 9])
def test_creates_whose_replies_are_lost(proxied, proxy, pond, writes, lost):
    proxy.mute("pods")
    rule = proxy.fail("POST", "pods", "lose reply", times=lost)
    pond.create(group(replicas=4), enableInTreeAutoscaling=True)
    eventually(lambda: rule.times == 0 and len(pond.pods()) == 5)
    proxy.cut("pods")
    pond.expect_workers(4)
    assert pod_writes(writes) == (5, 0)


def test_a_pass_reads_its_own_writes_from_a_frozen_cache(proxied, proxy, pond, writes):
    pond.start()
    proxy.mute("pods")
    for replicas in (4, 1, 3):
        pond.set_group(replicas=replicas)
        pond.expect(desiredWorkerReplicas=replicas)
        eventually(lambda: len(pond.pods("worker")) == replicas)  # noqa: B023
    assert pod_writes(writes) == (7, 3)


def test_bursts_of_429_and_500(proxied, proxy, pond, writes):
    rules = [
        proxy.fail("POST", "services", 429, **{"Retry-After": "1"}),
        proxy.fail("POST", "pods", 500, times=6),
        proxy.fail("POST", "pods", 429, times=5),
        proxy.fail("PATCH", "status", 503, times=5),
    ]
    pond.start()
    assert [rule.times for rule in rules] == [0] * 4
    assert pod_writes(writes) == (3, 0)


@pytest.mark.parametrize("fault", [410, "expired"], ids=["as a status", "as an event"])
def test_an_expired_version_relists_and_finds_the_missed_delete(proxied, proxy, pond, writes, fault):
    pond.start()
    proxy.mute("pods")
    delete_a_worker(pond)
    consistently(lambda: len(pond.pods("worker")) == 1)
    proxy.fail("WATCH", "pods", fault)
    proxy.cut("pods")
    eventually(lambda: len(pond.pods("worker")) == 2)
    assert len(proxy.requests("GET", "pods")) == 2
    assert pod_writes(writes) == (4, 0)


@pytest.mark.lengthy
def test_a_watch_that_goes_silent_is_resumed_without_a_list(proxied, proxy, pond, job_pair, writes):
    pond.start()
    proxy.mute("pods")
    delete_a_worker(pond)
    job_pair.create()
    eventually(lambda: len(pond.pods("worker")) == 2, timeout=120, interval=0.5)
    job_pair.finish_once()
    selectors = [each.query["labelSelector"] for each in proxy.requests("GET", "pods")]
    assert len(selectors) == len(set(selectors)) == 2  # Ray's pods and the submitters'.
    assert pod_writes(writes) == (4, 0)


@pytest.mark.parametrize("caught_empty", [False, True], ids=["at once", "caught empty"])
def test_a_rotated_token_is_picked_up_after_a_401(operator, proxy, pond, tmp_path, caught_empty):
    config, token_file = json.loads(proxy.kubeconfig.read_text()), tmp_path / "token"
    token = config["users"][0]["user"].pop("token")
    config["users"][0]["user"]["tokenFile"] = str(token_file)
    proxy.kubeconfig.write_text(json.dumps(config))
    token_file.write_text(f"{token}\n")
    operator(f"--kubeconfig={proxy.kubeconfig}")

    token_file.write_text("expired")
    proxy.fail("POST", "services", 401)
    pond.create()
    eventually(lambda: any(each.authorization == "Bearer expired" for each in proxy.seen))
    if caught_empty:
        token_file.write_text("")
        before = len(proxy.seen)
        eventually(lambda: len(proxy.seen) > before + 3)
    token_file.write_text(token)
    pond.expect(state="ready")
    assert {each.authorization for each in proxy.seen} == {f"Bearer {token}", "Bearer expired"}


def test_an_exhausted_quota_is_reported_and_starves_no_other_group(api, namespace, operator, pond, writes):
    operator()
    pond.start(group(replicas=0, maxReplicas=50), group("plain", replicas=0))
    quota = {"metadata": {"name": "fpga"}, "spec": {"hard": {"requests.example.com/fpga": 0}}}
    api.create({"apiVersion": "v1", "kind": "ResourceQuota", **quota}, namespace)
    status = {"hard": quota["spec"]["hard"], "used": quota["spec"]["hard"]}
    api.patch("ResourceQuota", "fpga", namespace, {"status": status}, subresource="status")
    hungry = group(replicas=50, maxReplicas=50)
    hungry["template"]["spec"]["containers"][0]["resources"] = {"limits": {"example.com/fpga": 1}}
    pond.patch({"spec": {"workerGroupSpecs": [hungry, group("plain")]}})
    assert "exceeded quota" in pond.expect_condition("ReplicaFailure", "True")["message"]
    pond.expect(readyWorkerReplicas=2)
    assert pond.events("FailedToCreateWorkerPod")
    assert sum(each.code == 403 for each in writes()) < 50
    api.delete("ResourceQuota", "fpga", namespace)
    pond.expect_workers(52)
    assert pod_writes(writes) == (53, 0)


def test_a_half_made_replica_is_completed_when_the_quota_allows(api, namespace, operator, pond, writes):
    operator()
    limit_pods(api, namespace, 3)
    pond.create(group(replicas=1, numOfHosts=4))
    pond.expect_condition("ReplicaFailure", "True")
    api.delete("ResourceQuota", "few", namespace)
    pond.expect_workers(4)
    assert pod_writes(writes) == (5, 0)


def test_many_edits_under_an_exhausted_quota_do_not_put_off_the_retry(api, namespace, operator, pond):
    operator()
    limit_pods(api, namespace, 1)
    pond.create(group(replicas=1, maxReplicas=20))
    for replicas in range(2, 21):
        pond.set_group(replicas=replicas)
        pond.expect(desiredWorkerReplicas=replicas)
    api.delete("ResourceQuota", "few", namespace)
    pond.expect_workers(20)


def test_a_terminating_namespace_is_not_held_up(api, namespace, operator, pond):
    operator()
    pond.start(gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
    api.delete("Namespace", namespace)
    eventually(lambda: pond.get() is None)
    assert pond.pods() == []


@pytest.mark.alone
def test_an_api_server_restart(control_plane, operator, dashboards, pond, job_pair, writes):
    everywhere = (f"--kubeconfig={control_plane.operator_kubeconfig}", "--watch-namespace=")
    operator(*everywhere, "--qps=10", "--burst=1", env=dashboards.env)
    pond.start()
    job_pair.create()
    job_pair.direct.run()
    job_pair.submitted.expect("Running")
    pond.set_group(replicas=40, maxReplicas=40)
    before = eventually(lambda: len(pond.uids()) > 5 and pond.uids())
    assert len(before) < 41
    control_plane.restart_api_server()
    expect_forty_workers_made_once(pond, before, writes)
    job_pair.finish_once()
