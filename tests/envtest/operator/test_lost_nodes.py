"""The operator, under its shipped role, while the real scheduler and node controllers take its pods away."""

from contextlib import suppress

import pytest

from rayreconcile.control_plane.transport import ApiError
from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import group, template
from tests.support.live_cluster import LivePond
from tests.support.live_job import LiveJob

# No two of these fit on one node.
LARGE = template({"terminationGracePeriodSeconds": 4}, resources={"requests": {"cpu": "5"}})
HEAD, WORKER = {"template": LARGE}, group(replicas=1, template=LARGE)


@pytest.fixture
def start_job(api, namespace, node_pool, operator, dashboards):
    """Returns a running job that may be retried, its cluster, and its head's dashboard."""

    def start(env=None, **spec):
        operator(env=dashboards.env | (env or {}))
        job = LiveJob(api, namespace, dashboards)
        ray = job.start(backoffLimit=2, cluster={"headGroupSpec": HEAD, "workerGroupSpecs": [WORKER]}, **spec)
        return job, LivePond(api, namespace, job.status()["rayClusterName"]), ray

    return start


def place(cluster, node_type):
    """The names of the one such pod and of its node."""
    (pod,) = cluster.pods(node_type)
    return pod["metadata"]["name"], pod["spec"]["nodeName"]


def expect_words(read, *words):
    def holds():
        text = read()
        assert [word for word in words if word not in text] == [], text
        return True

    eventually(holds)


def message(resource, kind):
    found = resource.get().get("status", {}).get("conditions", [])
    return next((each["message"] for each in found if each["type"] == kind), "")


def warnings(api, namespace):
    return "\n".join(each["message"] for each in api.list("Event", namespace) if each["type"] == "Warning")


def expect_second_attempt(job, first, *cause):
    """Returns the new cluster, once it runs the job."""
    eventually(lambda: job.status().get("rayClusterName") not in (None, first.name))
    job.run()
    assert job.status()["failed"] == 1
    expect_words(lambda: message(job, "Retried"), *cause)
    return LivePond(job.api, job.namespace, job.status()["rayClusterName"])


def test_a_drain_under_a_jobs_head_costs_one_attempt(start_job, node_pool, node, namespace):
    job, cluster, _ = start_job()
    head, host = place(cluster, "head")
    node.hold_deletions(namespace)  # Ray takes seconds to stop.
    node_pool.drain(host, "--skip-wait-for-delete-timeout=1")
    job.expect("Retrying", failed=1)
    node.release_deletions(namespace)

    second = expect_second_attempt(job, cluster, head, "was evicted")
    assert host not in {pod["spec"]["nodeName"] for pod in second.pods()}
    job.head().finish("tally-1")
    node.finish(job.submitter_pod())
    job.expect("Complete", succeeded=1, failed=1)


def test_a_service_keeps_its_cluster_through_a_drain_of_each_node(node_pool, operator, dashboards, greeter):
    operator(env=dashboards.env)
    name = greeter.start(WORKER, cluster={"head": HEAD})
    cluster = greeter.cluster(name)
    cluster.expect(readyWorkerReplicas=1)

    head, (_, host) = cluster.uids("head"), place(cluster, "worker")
    node_pool.drain(host)
    eventually(lambda: [pod["status"]["phase"] for pod in cluster.pods("worker")] == ["Running"])
    assert place(cluster, "worker")[1] != host
    assert cluster.uids("head") == head

    greeter.api.kubectl("uncordon", host)
    old_ray = greeter.head(name)
    node_pool.drain(place(cluster, "head")[1])
    eventually(lambda: greeter.head(name) is not old_ray)
    eventually(lambda: greeter.head(name).received("PUT", "/api/serve/applications/"))
    assert greeter.settled() == name == greeter.selected()
    assert greeter.clusters() == [name]


def test_a_preempted_head_costs_one_attempt(start_job, api, node, namespace):
    job, cluster, _ = start_job(submissionMode="HTTPMode")
    head, host = place(cluster, "head")
    priority = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 1000}
    api.create(priority | {"metadata": {"name": namespace}})
    spec = LARGE["spec"] | {"priorityClassName": namespace, "nodeSelector": {"kubernetes.io/hostname": host}}
    node.hold_deletions(namespace)

    def create_urgent_pod():
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "urgent"}, "spec": spec}
        with suppress(ApiError):  # Admission reads PriorityClasses from a cache.
            return api.create(pod, namespace)

    eventually(create_urgent_pod)
    job.expect("Retrying", failed=1)
    node.release_deletions(namespace)

    expect_second_attempt(job, cluster, head, "was preempted")
    assert api.get("Pod", "urgent", namespace)["spec"]["nodeName"] == host


def test_a_head_that_is_evicted_from_a_lost_node_costs_one_attempt(start_job, node_pool, api, namespace):
    job, cluster, ray = start_job()
    head, host = place(cluster, "head")
    ray.hung = True
    node_pool.lose(host)

    expect_second_attempt(job, cluster, head, host, "was evicted")
    assert api.get("Pod", head, namespace)["metadata"]["deletionTimestamp"]
    expect_words(lambda: warnings(api, namespace), head, "may still be running")


@pytest.mark.lengthy
def test_silence_from_a_head_on_a_lost_node_is_retried_before_any_eviction(start_job, node_pool):
    job, cluster, ray = start_job({"RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS": "5"}, submissionMode="HTTPMode")
    head, host = place(cluster, "head")
    node_pool.lose(host, toleration_seconds=300)
    cluster.expect_condition("HeadPodReady", "False", reason="NodeUnreachable")
    ray.hung = True

    expect_second_attempt(job, cluster, head, host)


@pytest.mark.lengthy
def test_a_fault_tolerant_head_waits_for_the_taint_that_status_names(
    node_pool, operator, pond, api, namespace
):
    operator()
    pond.start(WORKER, head=HEAD, gcsFaultToleranceOptions={"redisAddress": "redis:6379"})
    (head, host), workers = place(pond, "head"), pond.uids("worker")
    node_pool.lose(host)

    expect_words(lambda: message(pond, "HeadPodReady"), head, host, "out-of-service")
    expect_words(lambda: warnings(api, namespace), head, host, "out-of-service")
    consistently(lambda: pond.pods("head") == [])

    node_pool.mark_out_of_service(host)
    pond.expect_condition("HeadPodReady", "True")
    assert place(pond, "head")[1] != host
    assert pond.uids("worker") == workers


def test_a_worker_on_a_lost_node_is_replaced_and_the_job_runs_on(start_job, node_pool, api, namespace):
    job, cluster, _ = start_job(submissionMode="HTTPMode")
    worker, host = place(cluster, "worker")
    node_pool.lose(host)

    eventually(lambda: [pod["metadata"]["name"] for pod in cluster.pods("worker")] not in ([], [worker]))
    cluster.expect_condition("WorkersReady", "True")
    assert place(cluster, "worker")[1] != host
    assert api.get("Pod", worker, namespace)["metadata"]["deletionTimestamp"]
    assert not job.expect("Running", rayClusterName=cluster.name, jobStatus="RUNNING").get("failed")


def test_a_stuck_worker_holds_up_a_retry_until_its_deletion_deadline(start_job, node_pool, api, namespace):
    job, cluster, ray = start_job(submissionMode="HTTPMode")
    worker, host = place(cluster, "worker")
    node_pool.lose(host, toleration_seconds=300)
    cluster.expect_condition("WorkersReady", "False", reason="NodeUnreachable")
    expect_words(lambda: message(cluster, "WorkersReady"), worker, host)

    ray.finish("tally-1", "FAILED", "a worker is gone")
    second = expect_second_attempt(job, cluster, "a worker is gone")
    deadline = api.get("Pod", worker, namespace)["metadata"]["deletionTimestamp"]
    assert second.get()["metadata"]["creationTimestamp"] >= deadline
    expect_words(lambda: warnings(api, namespace), worker, host, "may still be running")


def test_an_unschedulable_head_has_the_schedulers_cause_in_status(
    node_pool, operator, dashboards, api, namespace
):
    operator(env=dashboards.env)
    huge = {"template": template(resources={"requests": {"cpu": "20"}})}
    job = LiveJob(api, namespace, dashboards).create(
        submissionMode="HTTPMode", cluster={"headGroupSpec": huge}
    )
    cluster = LivePond(api, namespace, eventually(lambda: job.clusters())[0]["metadata"]["name"])

    cluster.expect_condition("HeadPodReady", "False", reason="Unschedulable")
    expect_words(lambda: message(cluster, "HeadPodReady"), "3 Insufficient cpu")
    expect_words(lambda: job.expect("Initializing").get("message", ""), "3 Insufficient cpu")

    large = node_pool.add({"cpu": "32"})
    job.run()
    assert place(cluster, "head")[1] == large
