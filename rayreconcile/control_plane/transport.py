"""Blocking HTTPS to an API server, safe to share between threads."""

import base64
import http.client
import json
import select
import ssl
from collections import deque
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml


class ApiError(Exception):
    """The API server refused a request. `code` is the HTTP status."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class Transport:
    """Reads the kubeconfigs that `ControlPlane` writes: one cluster with inline CA data, and one token."""

    def __init__(self, kubeconfig: Path) -> None:
        config = yaml.safe_load(kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        self.url: str = cluster["server"]
        self._address = urlsplit(self.url).netloc
        self._tls = ssl.create_default_context(cadata=authority)
        self._headers = {
            "Authorization": f"Bearer {config['users'][0]['user']['token']}",
            "User-Agent": "rayreconcile-testing",
        }
        self._idle: deque[http.client.HTTPSConnection] = deque()

    def request(self, method: str, path: str, body: object, content_type: str) -> Any:
        connection = self._reuse() or self.connect()
        try:
            response = self.send(connection, method, path, body, content_type)
            content = _content(response)
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        return content

    def connect(self, timeout: float | None = 120) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(self._address, context=self._tls, timeout=timeout)

    def send(
        self,
        connection: http.client.HTTPSConnection,
        method: str,
        path: str,
        body: object = None,
        content_type: str = "application/json",
    ) -> http.client.HTTPResponse:
        payload = None if body is None else json.dumps(body).encode()
        connection.request(method, path, payload, self._headers | {"Content-Type": content_type})
        response = connection.getresponse()
        if response.status >= 400:
            content = _content(response)
            raise ApiError(
                response.status, content.get("message", "") if isinstance(content, dict) else content
            )
        return response

    def close(self) -> None:
        while connection := self._reuse():
            connection.close()

    def _reuse(self) -> http.client.HTTPSConnection | None:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            # An idle connection is readable only when the server has closed it.
            if connection.sock and not select.select([connection.sock], [], [], 0)[0]:
                return connection
            connection.close()


def _content(response: http.client.HTTPResponse) -> Any:
    data = response.read()
    if response.headers.get_content_type() == "application/json":
        return json.loads(data)
    return data.decode(errors="replace")
