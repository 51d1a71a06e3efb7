"""Lets Kubernetes' own programs see one namespace and some Nodes, and leave the rest of a server alone."""

import base64
import json
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import trustme

from rayreconcile.control_plane.api import Api


class _Redirector(ThreadingHTTPServer):
    """Sends each request on to the API server, with lists and watches narrowed. Go's clients follow it."""

    request_queue_size = 256  # A controller manager opens all of its watches at once.

    def __init__(self, server: str, collections: dict[str, str], node_selector: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._server = server
        self._collections = collections
        self._node_selector = urlencode({"labelSelector": node_selector})

    def location(self, method: str, target: str) -> str:
        path, _, query = target.partition("?")
        if (method, path) == ("GET", "/api/v1/nodes"):
            query = f"{self._node_selector}&{query}"
        return f"{self._server}{self._collections.get(path, path)}?{query}"


class _Handler(BaseHTTPRequestHandler):
    server: _Redirector
    protocol_version = "HTTP/1.1"

    def handle(self) -> None:
        with suppress(OSError):  # The programs are killed with their connections open.
            super().handle()

    def redirect(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response_only(HTTPStatus.TEMPORARY_REDIRECT)
        self.send_header("Location", self.server.location(self.command, self.path))
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = redirect  # noqa: N815


@contextmanager
def narrow_view(api: Api, namespace: str, node_selector: str, kubeconfig: Path) -> Iterator[None]:
    """Write a kubeconfig with the rights of `api`, whose lists hold only that namespace and those Nodes."""
    config = json.loads(api.kubeconfig.read_text())
    cluster = config["clusters"][0]["cluster"]
    collections = {api.path(kind): api.path(kind, namespace=namespace) for kind in api.kinds()}
    # Clients send their token only to a server that they were told to reach over TLS.
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with _Redirector(cluster["server"], collections, node_selector) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        trusted = base64.b64decode(cluster["certificate-authority-data"]) + authority.cert_pem.bytes()
        cluster["certificate-authority-data"] = base64.b64encode(trusted).decode()
        cluster["server"] = f"https://127.0.0.1:{server.server_port}"
        kubeconfig.touch(0o600)
        kubeconfig.write_text(json.dumps(config))
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
