"""What the runtime assumes of the API server, checked on the real one."""

import json
import socket
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime

import anyio
import pytest
import yaml

from rayreconcile.actions import Create, Delete, Failure, Patch, RecordEvent, WriteStatus
from rayreconcile.control_plane.servers import ControlPlane
from rayreconcile.runtime.cache import informer
from rayreconcile.runtime.cache.informers import Cache
from rayreconcile.runtime.controller import Watch
from rayreconcile.runtime.execute.events import BURST, EventRecorder
from rayreconcile.runtime.execute.writer import Writer
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import Credentials, locate
from rayreconcile.runtime.rules.sequencing import Applied
from rayreconcile.runtime.rules.writes import write
from rayreconcile.runtime.subscriptions import Subscriptions
from rayreconcile.testing.waiting import eventually
from rayreconcile_api.kubernetes import Job, Secret
from rayreconcile_api.v1 import RayCluster
from tests.support.clusters import pond_manifest, template
from tests.support.operator import OperatorProcess


@asynccontextmanager
async def connected(kubeconfig, namespace):
    async with (
        aclosing(Client(Credentials(locate(str(kubeconfig))))) as client,
        anyio.create_task_group() as tasks,
    ):
        yield Cache(client, tasks, Subscriptions(), namespaces=[namespace])
        tasks.cancel_scope.cancel()


@pytest.fixture
def perform(api, namespace):
    async def perform(action):
        async with connected(api.kubeconfig, namespace) as cache:
            return await write(Writer(cache), action)

    return lambda action: anyio.run(perform, action)


def guarded_writes(cluster):
    version = cluster.metadata.resource_version
    merge, operations = {"spec": {"suspend": True}}, [{"op": "add", "path": "/spec/suspend", "value": True}]
    by_version = [Patch(cluster.ref, each, resource_version=version) for each in (merge, operations)]
    by_uid = [Patch(cluster.ref, each) for each in (merge, operations)]
    return [*by_version, WriteStatus(cluster.ref, {"state": "ready"}, resource_version=version)], by_uid


def test_no_write_reaches_a_newer_version_or_a_successor(api, namespace, pond, perform):
    cluster = RayCluster.model_validate(pond.create())
    by_version, by_uid = guarded_writes(cluster)
    pond.patch({"spec": {"rayVersion": "2.53.0"}})
    assert [perform(each) for each in by_version] == ["stale"] * 3
    assert perform(Delete(cluster.ref, resource_version=cluster.metadata.resource_version)) == "stale"
    api.delete("RayCluster", "pond", namespace)
    assert [perform(each) for each in by_uid] == ["stale"] * 2
    successor = pond.create()
    assert [perform(each) for each in by_version + by_uid] == ["stale"] * 5
    assert perform(Delete(cluster.ref)) == Applied()
    assert pond.get() == successor


def test_a_status_write_replaces_the_status_and_nothing_else(pond, perform):
    cluster = RayCluster.model_validate(pond.create())
    first = WriteStatus(cluster.ref, {"reason": "a"}, resource_version=cluster.metadata.resource_version)
    perform(replace(first, status={"state": "ready"}, resource_version=perform(first).resource_version))
    assert (pond.get()["status"], pond.get()["metadata"]["generation"]) == ({"state": "ready"}, 1)


def test_a_repeated_create_succeeds_only_for_the_same_owner(namespace, pond, perform):
    owner = RayCluster.model_validate(pond.create()).as_owner()

    def create(uid):
        metadata = {"name": "s", "namespace": namespace, "ownerReferences": [owner | {"uid": uid}]}
        return perform(Create(Secret.resource, {"metadata": metadata}))

    assert create(owner["uid"]) == create(owner["uid"])
    assert isinstance(refusal := create("another"), Failure)
    assert refusal.code == 409


def test_an_invalid_patch_is_a_permanent_failure_and_not_a_conflict(pond, perform):
    target = RayCluster.model_validate(pond.create()).ref
    assert perform(Patch(target, [{"op": "add", "path": "/spec/suspend", "value": "very"}])).permanent


def test_a_kind_that_cannot_be_patched_keeps_the_fields_that_we_do_not_read(api, namespace, perform):
    manifest = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"a": "b"}}
    stored = api.create(manifest, namespace)
    perform(Patch(Secret.model_validate(stored).ref, {"metadata": {"labels": {"k": "v"}}}))
    updated = api.get("Secret", "s", namespace)
    assert (updated["data"], updated["metadata"]["labels"]) == (stored["data"], {"k": "v"})


def test_deleting_a_job_takes_its_pods(api, namespace, perform):
    spec = {"template": template({"restartPolicy": "Never"})}
    job = api.create(
        {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "j"}, "spec": spec}, namespace
    )
    eventually(lambda: api.list("Pod", namespace))
    perform(Delete(Job.model_validate(job).ref))
    eventually(lambda: not api.list("Pod", namespace))


async def until(holds):
    with anyio.fail_after(60):
        while not holds():  # noqa: ASYNC110
            await anyio.sleep(0.02)


async def test_pages_huge_events_and_bookmarks(api, namespace, proxy, monkeypatch):
    monkeypatch.setattr(informer, "PAGE_SIZE", 2)
    monkeypatch.setattr(informer, "WATCH_SECONDS", (4, 4))
    for number in range(5):
        api.create(pond_manifest(metadata={"name": f"c{number}"}), namespace)
    async with connected(proxy.kubeconfig, namespace) as cache:
        [watching] = cache.start(Watch(RayCluster))
        await watching.ready()
        assert (len(list(watching.store)), len(proxy.requests("GET", "rayclusters"))) == (5, 3)

        api.create(pond_manifest(metadata={"name": "huge"}, rayVersion="9" * 10**6), namespace)
        await until(lambda: watching.store.get((namespace, "huge")))
        # A change in another namespace moves the version on, which only a bookmark can tell us.
        elsewhere = api.create(pond_manifest(metadata={"name": namespace}), "default")
        await until(lambda: watching.store.version >= int(elsewhere["metadata"]["resourceVersion"]))
        api.delete("RayCluster", namespace, "default")


async def test_events_count_their_repeats_and_are_rationed(api, namespace, pond):
    regarding = RayCluster.model_validate(pond.create()).ref
    async with connected(api.kubeconfig, namespace) as cache:
        recorder = EventRecorder(cache.client)
        for _ in range(2 * BURST):
            recorder.record("test-controller", regarding, RecordEvent("Warning", "Again", "é" * 2000))
        recorded_by = datetime.now(UTC)
        recorder.close()
        await recorder.run()
    [event] = pond.events("Again")
    first, last = map(datetime.fromisoformat, (event["eventTime"], event["series"]["lastObservedTime"]))
    assert first < last <= recorded_by
    assert (event["series"]["count"], event["involvedObject"]["uid"]) == (BURST, regarding.uid)


def last_words(process):
    assert process.wait() == 1
    [line] = [each for each in process.logs() if each["level"] == "error"]
    assert "Traceback" not in process.output()
    return line["msg"]


def test_an_unreachable_server_is_one_line(api, operator, tmp_path):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        config = yaml.safe_load(api.kubeconfig.read_text())
        config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{unlistening.getsockname()[1]}"
        (tmp_path / "config").write_text(json.dumps(config))
        words = last_words(operator(f"--kubeconfig={tmp_path}/config", wait=False))
    assert words.startswith("no answer from https://127.0.0.1")
    assert "check that the API server is running" in words


def test_a_refused_permission_is_one_line(api, control_plane, namespace, operator):
    api.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "nobody"}}, namespace)
    kubeconfig = control_plane.service_account_kubeconfig("nobody", namespace)
    words = last_words(operator(f"--kubeconfig={kubeconfig}", wait=False))
    assert 'cannot list resource "rayclusters"' in words
    assert "grant the permission" in words


@pytest.mark.alone
def test_a_missing_crd_is_one_line(tmp_path):
    with ControlPlane() as bare, OperatorProcess(bare.operator_kubeconfig, tmp_path / "log") as process:
        words = last_words(process.start(wait=False))
    assert "rayclusters.ray.io" in words
    assert "rayreconcile crds | kubectl apply --server-side" in words
