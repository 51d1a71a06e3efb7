"""What the containers of one pod share, and the processes that run in it."""

import asyncio
import json
import os
import shutil
import sys
import threading
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from rayreconcile.control_plane.api import Api, Object
from rayreconcile.dev.node import environment, filesystem
from rayreconcile.dev.node.filesystem import Mount
from rayreconcile.dev.node.network import NODE_ADDRESS, PodNetwork, resolver_files
from rayreconcile.dev.node.volumes import Volumes

Stream = int | IO[bytes]

# Run by its path, without `site`, it starts in milliseconds and imports none of this package.
_ENTER = (sys.executable, "-E", "-S", str(Path(__file__).parents[1] / "enter.py"))


class Sandbox:
    def __init__(self, api: Api, pod: Object, number: int, node_directory: Path) -> None:
        self.directory: Path = node_directory / "pods" / pod["metadata"]["uid"]
        self._cleanup = ExitStack()
        self._lock = threading.Lock()
        self._hostname = pod["spec"].get("hostname") or pod["metadata"]["name"][:63].rstrip("-.")
        self._network = PodNetwork(number, self._hostname)
        self.address = self._network.address
        self._pod: Object = pod | {"status": {"podIP": self.address, "hostIP": NODE_ADDRESS}}
        (self.directory / "shm").mkdir(parents=True)
        self._cleanup.callback(shutil.rmtree, self.directory, ignore_errors=True)
        self._cleanup.callback(self._network.close)
        self._volumes = Volumes(
            api, self._pod, self.directory / "volumes", node_directory / "claims", self._cleanup
        )

    def close(self) -> None:
        with self._lock:
            self._cleanup.close()

    async def start(self, container: Object, log: Path) -> Process:
        """Killing the process that this returns kills everything in the container."""
        command = await asyncio.to_thread(self._prepare, container)
        with log.open("wb") as output:
            process = await _enter(
                "start", self._config(container), *command, streams=(DEVNULL, PIPE, output)
            )
        # The pipe closes once the root is in place. A command run sooner would land on the host's.
        assert process.stdout
        try:
            await process.stdout.read()
        except asyncio.CancelledError:
            with suppress(ProcessLookupError):
                process.kill()
            raise
        return process

    async def execute(
        self, container: Object, beside: Process, command: Sequence[str], streams: Sequence[Stream]
    ) -> Process:
        return await _enter("exec", self._config(container), str(beside.pid), *command, streams=streams)

    def _config(self, container: Object) -> Path:
        return self.directory / f"{container['name']}.json"

    def _prepare(self, container: Object) -> list[str]:
        with self._lock:
            variables = environment.declared_environment(self._pod, container, self._volumes.lookup)
            command = environment.command_line(container, variables)
            root = self.directory / f"{container['name']}.root"
            shutil.rmtree(root, ignore_errors=True)
            mounts = [*filesystem.lay_out(root, self._etc_files()), *self._volume_mounts(container)]
            config = {
                "namespaces": self._network.namespaces,
                "root": str(root),
                "mounts": sorted(mounts, key=lambda mount: len(Path(mount.target).parts)),
                "workingDir": container.get("workingDir") or environment.HOME,
                "environment": environment.image_environment(container)
                | {"HOSTNAME": self._hostname}
                | variables,
            }
            self._config(container).write_text(json.dumps(config))
            return command

    def _etc_files(self) -> dict[str, str]:
        # With no default route, Ray finds its own address by resolving its host name.
        hosts = [("127.0.0.1", "localhost"), (self.address, self._hostname)]
        aliases: list[Object] = self._pod["spec"].get("hostAliases", [])
        hosts += [(alias["ip"], " ".join(alias["hostnames"])) for alias in aliases]
        return resolver_files(self._pod["metadata"]["namespace"]) | {
            "hostname": f"{self._hostname}\n",
            "hosts": "".join(f"{address} {names}\n" for address, names in hosts),
        }

    def _volume_mounts(self, container: Object) -> list[Mount]:
        mounts = [Mount(str(self.directory / "shm"), "/dev/shm", False)]
        for mount in container.get("volumeMounts", []):
            volume, read_only = self._volumes.prepare(mount["name"])
            source = volume / mount.get("subPath", "")
            if not source.exists():
                source.mkdir(parents=True)
            # Normalised, because the mount is made before `..` stops at the container's root.
            target = os.path.normpath(f"/{mount['mountPath'].lstrip('/')}")
            mounts.append(Mount(str(source), target, read_only or mount.get("readOnly", False)))
        return mounts


async def _enter(*arguments: str | Path, streams: Sequence[Stream]) -> Process:
    stdin, stdout, stderr = streams
    return await asyncio.create_subprocess_exec(
        *_ENTER, *arguments, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
    )
