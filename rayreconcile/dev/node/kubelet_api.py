"""The part of a kubelet's API that `kubectl logs` and `kubectl exec` need."""

import ssl
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import trustme
from aiohttp import web

from rayreconcile.dev.node.container import Container
from rayreconcile.dev.node.execute import stream_command
from rayreconcile.dev.node.logs import stream_log
from rayreconcile.dev.node.network import NODE_ADDRESS
from rayreconcile.dev.node.pod import Pod

PORT = 10250
API_SERVER_FLAGS = (
    "--kubelet-certificate-authority=ca.crt",
    "--kubelet-client-certificate=server.pem",
    "--kubelet-client-key=server.pem",
    # The API server then passes kubectl's WebSocket on, instead of turning it into SPDY.
    "--feature-gates=TranslateStreamCloseWebsocketRequests=false",
)

Handler = Callable[[web.Request, Container], Awaitable[web.StreamResponse]]


async def serve(pods: Mapping[tuple[str, str], Pod], authority: trustme.CA) -> None:
    async def handle(handler: Handler, request: web.Request) -> web.StreamResponse:
        path = request.match_info
        pod = pods.get((path["namespace"], path["pod"]))
        if pod is None or path["container"] not in pod.containers:
            raise web.HTTPNotFound(text=f"the node has no container {path['container']} in pod {path['pod']}")
        return await handler(request, pod.containers[path["container"]])

    app = web.Application()
    app.router.add_get("/containerLogs/{namespace}/{pod}/{container}", partial(handle, stream_log))
    app.router.add_get("/exec/{namespace}/{pod}/{container}", partial(handle, stream_command))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.verify_mode = ssl.CERT_REQUIRED
    authority.configure_trust(tls)
    authority.issue_cert(NODE_ADDRESS).configure_cert(tls)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, NODE_ADDRESS, PORT, ssl_context=tls).start()
