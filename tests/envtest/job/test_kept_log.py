"""The ConfigMap with an attempt's last lines, on the real API server."""

import asyncio

import pytest
from aiohttp import web

from rayreconcile.limits import LARGEST_KEPT_LOG
from rayreconcile.manifests import read_documents
from rayreconcile.testing.waiting import eventually
from tests.support.admission import Webhook
from tests.support.chart import CONFIG, KUBERAY_ROLE
from tests.support.live_job import LiveJob

LOG = "/api/v0/logs/file"


@pytest.fixture
def fail(api, namespace, dashboards):
    """`fail(name, *replies)` fails a job. Ray gives those replies for its log, the last for good."""

    def run(name, *replies, **spec):
        job, due = LiveJob(api, namespace, dashboards, name), list(replies)
        head = job.start(submissionMode="HTTPMode", cluster={"workerGroupSpecs": []}, **spec)

        def answer(request):
            if request.path == LOG:
                code, body = due.pop(0) if len(due) > 1 else due[0]
                return web.Response(status=code, body=body)
            return None

        head.override = answer
        head.finish("tally-1", "FAILED")
        return job, head

    return run


def kept(api, namespace):
    found = api.list("ConfigMap", namespace, "app.kubernetes.io/component=job-log")
    return {
        each["metadata"]["labels"]["ray.io/originated-from-cr-name"]: each["data"]["log"] for each in found
    }


def test_any_output_is_kept_before_the_cluster_goes(
    api, namespace, operator, proxy, dashboards, fail, writes
):
    operator(f"--kubeconfig={proxy.kubeconfig}", env=dashboards.env)
    silent, _ = fail("silent", (502, b"no upstream"))
    awkward, _ = fail("awkward", (502, b"no upstream"), (200, b"\x00\xff\r\x1b[1m" + "日本\n".encode()))
    fail("huge", (200, b"\x01" * 9 * 2**20 + b"end\n"))
    eventually(lambda: silent.expect("Failed") and not api.list("RayCluster", namespace))
    assert kept(api, namespace) == {
        "awkward": "\x00\ufffd\r\x1b[1m日本\n",
        "huge": "\x01" * (LARGEST_KEPT_LOG - 4) + "end\n",
    }
    order = [(each.verb, each.resource) for each in writes() if each.name.startswith("awkward")]
    assert order.index(("create", "configmaps")) < order.index(("delete", "rayclusters"))
    assert proxy.requests("WATCH", "configmaps") + proxy.requests("GET", "configmaps") == []

    awkward.delete()
    eventually(lambda: kept(api, namespace).keys() == {"huge"})


def test_under_kuberays_role_nothing_is_asked_kept_or_said(
    control_plane, api, namespace, operator, dashboards, fail
):
    [role] = read_documents(CONFIG / "rbac/role.yaml")
    rules = [
        {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split()}
        for group, resources, verbs in KUBERAY_ROLE
    ]
    api.create(role | {"kind": "Role", "rules": rules}, namespace)
    api.create({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": namespace}}, namespace)
    binding = ("--role=kuberay-operator", f"--serviceaccount={namespace}:{namespace}")
    api.kubectl("create", "rolebinding", "operator", "-n", namespace, *binding)
    kubeconfig = control_plane.service_account_kubeconfig(namespace, namespace)
    process = operator(f"--kubeconfig={kubeconfig}", env=dashboards.env)

    job, head = fail("tally", (200, b"lost\n"))
    eventually(lambda: "DeletedRayCluster" in job.events())
    assert (kept(api, namespace), head.received("GET", LOG)) == ({}, [])
    assert "configmap" not in (process.output() + str(job.status()) + str(job.events())).lower()


class HangsOnLogs(Webhook):
    async def _review(self, request):
        if '"job-log"' in await request.text():
            await asyncio.Event().wait()
        return await super()._review(request)


def test_a_write_that_hangs_does_not_hold_the_cluster(api, namespace, operator, dashboards, fail):
    process = operator(env=dashboards.env)
    with HangsOnLogs(api, namespace):
        job, _ = fail("tally", (200, b"lost\n"))
        eventually(lambda: {"FailedToCreateJobLog", "DeletedRayCluster"} <= set(job.events()))
    assert "it was not stored within 2 s" in process.output()
