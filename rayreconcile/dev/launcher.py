"""Starts the machine, and reaches it from the host."""

import json
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, Self

from rayreconcile.control_plane.programs import program
from rayreconcile.control_plane.servers import PROGRAMS
from rayreconcile.dev.channel import Channel
from rayreconcile.dev.options import MachineOptions


class DevError(Exception):
    """Ends `rayreconcile dev` with a message."""


class Machine:
    """A context manager. Leaving it, or dying, ends every process and removes every file."""

    def __init__(self, *, simulated: bool, operator_flags: Sequence[str]) -> None:
        self._simulated = simulated
        self._operator_flags = list(operator_flags)

    def __enter__(self) -> Self:
        # The machine has no route to install them by.
        for name in (*PROGRAMS, "kubectl"):
            program(name)
        self._channel, theirs = Channel.pair()
        with _listen(0) as api, theirs.end:
            port = api.getsockname()[1]
            self.options = MachineOptions(
                tempfile.mkdtemp(prefix="rayreconcile-"), port, self._simulated, self._operator_flags
            )
            arguments = [json.dumps(asdict(self.options)), str(theirs.end.fileno())]
            # With -P, no file of the user's folder can stand in for a module.
            self._supervisor = subprocess.Popen(
                [sys.executable, "-P", "-m", "rayreconcile.dev.supervisor", *arguments],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.end.fileno()],
                start_new_session=True,
            )
            if not self._simulated:
                # The same port on both sides, so that one kubeconfig serves both.
                self._channel.send(api, host="127.0.0.1", port=port)
        return self

    def __exit__(self, *_: object) -> None:
        self._supervisor.communicate()
        self._channel.end.close()

    def messages(self, wait: float) -> Iterator[dict[str, Any]]:
        """What the machine has said, waiting a while for it. Raises DevError once it has failed."""
        ended = self._supervisor.poll() is not None
        while select.select([self._channel.end], [], [], wait)[0]:
            message, wait = self._channel.receive(), 0
            if "failure" in message:
                raise DevError(message["failure"])
            yield message
        if ended:
            raise DevError("the local cluster was killed")

    def publish(self, host: str, port: int) -> int:
        """Open a loopback port that leads to an address inside: the same number, if it is free."""
        try:
            listener = _listen(port)
        except OSError:
            listener = _listen(0)
        with listener:
            self._channel.send(listener, host=host, port=port)
            return int(listener.getsockname()[1])


def _listen(port: int) -> socket.socket:
    return socket.create_server(("127.0.0.1", port))
