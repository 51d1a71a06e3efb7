"""Follows the objects of a kind, in one namespace or in all, from a background thread."""

import http.client
import json
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress

from rayreconcile.control_plane.api import Api, ApiError, Object

# What a request raises when the server is down or restarting.
UNREACHABLE = (OSError, http.client.HTTPException)


class Watch:
    """Keeps `objects`, by UID, current, and calls `on_change(obj, gone)` on its own thread."""

    def __init__(
        self, api: Api, kind: str, on_change: Callable[[Object, bool], object], namespace: str | None = None
    ) -> None:
        self.objects: dict[str, Object] = {}
        self._api = api
        self._path = api.path(kind, namespace=namespace)
        self._on_change = on_change
        self._stopped = threading.Event()
        self._socket: socket.socket | None = None
        self._thread = threading.Thread(target=self._run, name=f"watch {kind}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()

    def _run(self) -> None:
        while not self._stopped.is_set():
            # A line may be cut short, and after `stop` it may even be undecrypted.
            with suppress(ApiError, json.JSONDecodeError, UnicodeDecodeError, *UNREACHABLE):
                self._follow(self._list())
            self._stopped.wait(0.2)

    def _list(self) -> str:
        reply = self._api.request("GET", self._path)
        listed = {item["metadata"]["uid"]: item for item in reply["items"]}
        for uid in self.objects.keys() - listed.keys():
            self._record(self.objects[uid], gone=True)
        for item in listed.values():
            self._record(item, gone=False)
        return str(reply["metadata"]["resourceVersion"])

    def _follow(self, version: str) -> None:
        transport = self._api.transport
        with closing(transport.connect(timeout=None)) as connection:
            events = transport.send(connection, "GET", f"{self._path}?watch=1&resourceVersion={version}")
            self._socket = connection.sock
            while not self._stopped.is_set() and (line := events.readline()):
                event = json.loads(line)
                if event["type"] == "ERROR":
                    return
                self._record(event["object"], gone=event["type"] == "DELETED")

    def _record(self, obj: Object, *, gone: bool) -> None:
        if gone:
            self.objects.pop(obj["metadata"]["uid"], None)
        else:
            self.objects[obj["metadata"]["uid"]] = obj
        self._on_change(obj, gone)
