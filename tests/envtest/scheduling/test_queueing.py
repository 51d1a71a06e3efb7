"""The flows of Kueue and MultiKueue without Kueue: each test makes its edits."""

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile.testing.waiting import consistently, eventually
from tests.support import kueue_edits as edits
from tests.support.kueue import KINDS, queued_manifest
from tests.support.kueue_edits import FLAVOR, MULTIKUEUE
from tests.support.live_cluster import quiet
from tests.support.live_job import LiveJob


class Queued:
    """An object, and what Kueue would do with it."""

    def __init__(self, api, namespace, manifest):
        self.api, self.namespace = api, namespace
        self.kind, self.name = manifest["kind"], manifest["metadata"]["name"]
        api.create(edits.suspended(manifest), namespace)

    def get(self):
        return self.api.get(self.kind, self.name, self.namespace)

    def edit(self, change, subresource=""):
        def accepted():
            try:
                return self.api.replace(change(self.get()), subresource=subresource)
            except ApiError as error:
                if error.code != 409:
                    raise
                return None

        eventually(accepted)

    def mirror(self, remote):
        self.edit(lambda obj: obj | {"status": edits.mirrored(remote.get())}, "status")

    def holds_quota(self):
        return edits.holds_quota(self.get())

    def selectors(self):
        return [pod["spec"].get("nodeSelector") for pod in self.api.list("Pod", self.namespace)]

    def expect_running(self):
        wanted = [FLAVOR] * (4 if self.kind == "RayJob" else 3)
        eventually(lambda: self.selectors() == wanted and self.holds_quota())

    def expect_stopped(self):
        eventually(lambda: not (self.holds_quota() or self.selectors()))


@pytest.fixture
def running(operator, dashboards):
    return operator(env=dashboards.env)


@pytest.fixture
def enqueue(api, namespace):
    return lambda kind, **spec: Queued(api, namespace, queued_manifest(kind, **spec))


@pytest.mark.parametrize("kind", KINDS)
def test_it_waits_for_admission_and_runs_again_after_an_eviction(
    running, enqueue, node, namespace, writes, kind
):
    obj = enqueue(kind)
    eventually(lambda: obj.get()["status"]["observedGeneration"])
    assert "pods" not in {each.resource for each in quiet(writes, seconds=1)}
    assert not obj.holds_quota()
    obj.edit(edits.admitted)
    obj.expect_running()

    node.hold_deletions(namespace)
    obj.edit(edits.evicted)
    eventually(lambda: all("deletionTimestamp" in pod["metadata"] for pod in obj.api.list("Pod", namespace)))
    if kind != "RayService":  # Its `Ready` is about requests, which a terminating pod no longer gets.
        consistently(obj.holds_quota)
    node.release_deletions(namespace)
    obj.expect_stopped()
    obj.edit(edits.admitted)
    obj.expect_running()


def test_a_job_evicted_before_its_pods_are_ready_starts_afresh(
    running, enqueue, api, node, namespace, dashboards
):
    node.hold(namespace)
    obj = enqueue("RayJob", workers={"maxReplicas": 1})
    job = LiveJob(api, namespace, dashboards)
    obj.edit(edits.admitted)
    first = job.expect("Initializing")["rayClusterName"]
    eventually(lambda: len(job.pods()) == 2 and "QueueCountMismatch" in job.events())
    assert "state" not in job.status().get("rayClusterStatus", {})
    obj.edit(edits.evicted)
    job.expect("Suspended")
    assert (job.pods(), job.clusters()) == ([], [])

    node.release(namespace)
    obj.edit(edits.admitted)
    head = job.run()
    assert job.status()["rayClusterName"] != first
    assert job.status()["rayClusterStatus"]["state"] == "ready"
    head.finish("tally-1")
    node.finish(job.submitter_pod())
    job.expect("Complete", jobStatus="SUCCEEDED", failed=0)


@pytest.mark.parametrize("kind", KINDS)
def test_under_multikueue_only_the_workers_copy_runs(
    operator, dashboards, control_plane, api, namespace, kind
):
    """Two namespaces stand for the two clusters."""
    home = f"{namespace}-manager"
    api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}})
    process = operator(f"--watch-namespace={namespace},{home}", env=dashboards.env)
    local = Queued(api, home, queued_manifest(kind, managedBy=MULTIKUEUE))
    eventually(lambda: process.logs(f"Skipping an object that {MULTIKUEUE} manages"))

    for _ in range(2):
        remote = Queued(api, namespace, edits.dispatched(local.get()))
        for each in (remote, local):
            each.edit(edits.admitted)
        remote.expect_running()
        local.mirror(remote)
        assert local.holds_quota()

        # Whichever side begins an eviction, both are suspended, and only the worker's status ends it.
        for each in (local, remote):
            each.edit(edits.evicted)
        remote.expect_stopped()
        assert local.holds_quota()
        local.mirror(remote)
        assert not local.holds_quota()
        api.delete(kind, remote.name, namespace)
        eventually(lambda: not (api.list(kind, namespace) or api.list("Service", namespace)))

    assert control_plane.audit.writes(home) == []
    assert "its quota is stuck" not in process.output()
    api.delete("Namespace", home)
