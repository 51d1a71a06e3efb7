"""Messages between `rayreconcile dev` and its machine, which share no network."""

import json
import socket
from typing import Any


class Channel:
    """Carries JSON objects, each perhaps with a listening socket."""

    def __init__(self, end: socket.socket) -> None:
        self.end = end

    @classmethod
    def pair(cls) -> tuple["Channel", "Channel"]:
        first, second = socket.socketpair(type=socket.SOCK_DGRAM)
        return cls(first), cls(second)

    def send(self, listener: socket.socket | None = None, **message: object) -> None:
        socket.send_fds(self.end, [json.dumps(message).encode()], [listener.fileno()] if listener else [])

    def receive(self) -> dict[str, Any]:
        data, descriptors, _, _ = socket.recv_fds(self.end, 1 << 18, 1)
        message: dict[str, Any] = json.loads(data)
        if descriptors:
            message["listener"] = socket.socket(fileno=descriptors[0])
            message["listener"].set_inheritable(False)
        return message
