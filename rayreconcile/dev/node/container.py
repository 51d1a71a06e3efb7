"""The life of one container: starting, probing, restarting and stopping."""

import asyncio
import time
from asyncio.subprocess import DEVNULL, Process
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from rayreconcile.control_plane.api import ApiError, Object
from rayreconcile.dev.linux import shell_exit_code
from rayreconcile.dev.node.probes import Prober
from rayreconcile.dev.node.references import ConfigError
from rayreconcile.dev.node.sandbox import Sandbox, Stream
from rayreconcile.simulator.kubelet import ContainerState, restarts_after

_LONGEST_BACKOFF = 60
_KILLED = 137


class Container:
    def __init__(self, pod: Object, spec: Object, sandbox: Sandbox, report: Callable[[], None]) -> None:
        self.spec = spec
        self.state = ContainerState()
        self.started = asyncio.Event()
        self._pod = pod
        self._sandbox = sandbox
        self._report = report
        self._prober = Prober(spec, sandbox.address, self._run_quietly)
        self._stopping = asyncio.Event()
        self._process: Process | None = None

    def log(self, run: int) -> Path:
        return self._sandbox.directory / f"{self.spec['name']}.{run}.log"

    async def run(self) -> None:
        """Run the container until it has ended for good."""
        backoff = 1
        while process := await self._start():
            began = time.monotonic()
            async with asyncio.TaskGroup() as group:
                probing = group.create_task(self._probe())
                code = shell_exit_code(await process.wait())
                probing.cancel()
            self.state.exit(code)
            if self._stopping.is_set() or not restarts_after(self._pod, self.spec, code):
                break
            self.state.wait("CrashLoopBackOff")
            backoff = 1 if time.monotonic() - began > _LONGEST_BACKOFF else backoff
            await self._pause(backoff)
            backoff = min(2 * backoff, _LONGEST_BACKOFF)
        self._report()

    async def stop(self, grace: float) -> None:
        """End it for good: the preStop hook, SIGTERM, and SIGKILL once `grace` seconds have passed."""
        self._stopping.set()
        await self._terminate(grace)

    def abandon(self) -> None:
        """Record that a container which is not running never will."""
        if self.state.exit_code is None:
            self.state.exit(_KILLED, "ContainerStatusUnknown")

    async def execute(self, command: Sequence[str], streams: Sequence[Stream]) -> Process:
        if self._process is None or self._process.returncode is not None:
            raise ProcessLookupError(f"container {self.spec['name']} is not running")
        return await self._sandbox.execute(self.spec, self._process, command, streams)

    async def _start(self) -> Process | None:
        while not self._stopping.is_set():
            run = self.state.restarts + bool(self.state.last_state)
            try:
                self._process = await self._sandbox.start(self.spec, self.log(run))
            except (ConfigError, ApiError, OSError, ValueError) as error:
                self.state.wait("CreateContainerConfigError", str(error))
                await self._pause(1)
                continue
            if self._stopping.is_set():
                kill(self._process)
            self.state.start(ready=False)
            self.state.starting_up = "startupProbe" in self.spec
            self._report()
            return self._process
        return None

    async def _pause(self, seconds: float) -> None:
        self._report()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)

    async def _probe(self) -> None:
        if await self._starts_up():
            self.started.set()
            self.state.starting_up = False
            self._report()
            async with asyncio.TaskGroup() as group:
                group.create_task(self._probe_readiness())
                group.create_task(self._probe_liveness())
        else:
            await self._terminate(self._pod["spec"]["terminationGracePeriodSeconds"])

    async def _starts_up(self) -> bool:
        hook = self.spec.get("lifecycle", {}).get("postStart")
        if hook and not await self._prober.attempt(hook, None):
            return False
        probe = self.spec.get("startupProbe")
        return not probe or await anext(self._prober.verdicts(probe))

    async def _probe_readiness(self) -> None:
        if probe := self.spec.get("readinessProbe"):
            async for ready in self._prober.verdicts(probe):
                self.state.ready = ready
                self._report()
        self.state.ready = True
        self._report()

    async def _probe_liveness(self) -> None:
        if probe := self.spec.get("livenessProbe"):
            async for alive in self._prober.verdicts(probe):
                if not alive and not self._stopping.is_set():
                    await self._terminate(self._pod["spec"]["terminationGracePeriodSeconds"])

    async def _terminate(self, grace: float) -> None:
        process = self._process
        if process is None or process.returncode is not None:
            return
        with suppress(TimeoutError, ProcessLookupError):
            async with asyncio.timeout(grace):
                if hook := self.spec.get("lifecycle", {}).get("preStop"):
                    await self._prober.attempt(hook, None)
                process.terminate()
                await process.wait()
        kill(process)

    async def _run_quietly(self, command: Sequence[str]) -> int:
        process = await self.execute(command, (DEVNULL, DEVNULL, DEVNULL))
        try:
            return await process.wait()
        finally:
            kill(process)


def kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
