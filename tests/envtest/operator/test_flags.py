"""The flags and variables that shape the process, each seen at work."""

import pytest
from aiohttp import web

from rayreconcile.testing.waiting import eventually
from tests.support.live_cluster import LivePond
from tests.support.live_job import LiveJob
from tests.support.monitoring import Ports
from tests.support.proxy import FaultyProxy

pytestmark = pytest.mark.fresh_interpreter


def test_rate_limit_resync_namespaces_and_log_file(api, operator, pond, tmp_path):
    ports, file = Ports(), tmp_path / "logs/operator.log"
    unwatched = LivePond(api, "default", "unwatched")
    unwatched.create()
    try:
        flags = ("--qps=20", "--burst=1", f"--log-file-path={file}", "--log-file-encoder=console")
        operator(*ports.flags, *flags, env={"RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV": "1"})
        pond.start()
        assert unwatched.get()["status"] == {"observedGeneration": 0}
    finally:
        api.delete("RayCluster", "unwatched", "default")
    assert ports.total("rest_client_rate_limiter_duration_seconds_sum") > 0
    assert "\tinfo\tsetup\tcontrollers started\t" in file.read_text()

    def passes():
        return ports.total("controller_runtime_reconcile_total", controller="raycluster")

    # More than the last events of its start could cause.
    earlier = passes()
    eventually(lambda: passes() > earlier + 5)


def test_sidecar_restarts_need_a_server_that_has_them(api, operator):
    process = operator("--feature-gates=SidecarSubmitterRestart=true", wait=False)
    assert process.wait() == 1
    version = api.request("GET", "/version")["gitVersion"]
    assert process.logs()[-1]["msg"].endswith(f"needs Kubernetes 1.35 or later, and this is {version}")


def test_ray_is_reached_through_the_api_server(
    api, shipped_account, namespace, operator, dashboards, tmp_path
):
    proxied = []

    class Interceptor(FaultyProxy):
        """Keeps these calls from the API server, which would dial the pod's made-up address."""

        async def _handle(self, request):
            if "/proxy/" not in request.path:
                return await super()._handle(request)
            proxied.append(request.path)
            return web.Response(status=503)

    with Interceptor(shipped_account(""), tmp_path) as server:
        operator("--use-kubernetes-proxy", f"--kubeconfig={server.kubeconfig}", env=dashboards.env)
        job = LiveJob(api, namespace).create(submissionMode="HTTPMode")
        path = eventually(lambda: proxied)[0]
    service = f"{job.status()['rayClusterName']}-head-svc"
    assert path.startswith(f"/api/v1/namespaces/{namespace}/services/{service}:")
    assert path.endswith("/proxy/api/jobs/tally-1")
