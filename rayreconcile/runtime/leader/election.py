"""Lets one process at a time do the work, by holding a Lease."""

import asyncio
import json
import socket
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import anyio
import structlog
from anyio.from_thread import start_blocking_portal

from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.runtime.kube.access import Access
from rayreconcile.runtime.kube.client import Client
from rayreconcile.runtime.kube.credentials import SERVICE_ACCOUNT, Credentials
from rayreconcile.runtime.kube.leadership import Leadership
from rayreconcile.runtime.leader.lease import LEASES, LeaseObserver, claimed, holder, released
from rayreconcile.runtime.requests import Request, path_of
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Ref

log = structlog.get_logger("leaderelection")


@dataclass(frozen=True, kw_only=True)
class Timing:
    """In seconds."""

    lease: int = 15
    """How long rivals wait for a renewal."""
    renew_deadline: float = 10
    """How long we work without one. The gap to `lease` lets writes in flight land."""
    renewal: float = 2
    poll: float = 1
    """A standby polls, because the operator's role cannot watch Leases."""
    hung: float = 20
    """How long the event loop may stand still before the renewals stop."""


class _LentCredentials(Credentials):
    """Those of this event loop, for use on another. That one waits for this only after a refusal."""

    def __init__(self, owner: Credentials, access: Access) -> None:
        self._owner = owner
        self._loop = asyncio.get_running_loop()
        self._latest = access

    async def current(self, *, rejected: Access | None = None) -> Access:
        refreshing = asyncio.run_coroutine_threadsafe(self._refresh(rejected), self._loop)
        if rejected:
            await asyncio.wrap_future(refreshing)
        return self._latest

    async def _refresh(self, rejected: Access | None) -> None:
        self._latest = await self._owner.current(rejected=rejected)


class Election:
    def __init__(
        self, client: Client, leadership: Leadership, lease: Ref, timing: Timing | None = None
    ) -> None:
        """`client` is the election's alone, so that no renewal queues behind other requests."""
        self.identity = f"{socket.gethostname()}_{uuid.uuid4()}"
        self._client = client
        self._leadership = leadership
        self._target = lease
        self._timing = timing or Timing()
        self._observer = LeaseObserver()
        self._held: Json | None = None
        self._loop_ran_at = 0.0
        leadership.ends_at = 0

    @property
    def leading(self) -> bool:
        return self._leadership.remaining > 0

    async def lead(self, work: Callable[[], Awaitable[None]], stop: anyio.Event) -> None:
        """Runs `work` once the Lease is won. If that is lost, cancels `work` and raises `FatalError`."""
        if not await self._campaign(stop):
            return
        log.info("became the leader", lease=repr(self._target), identity=self.identity)
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._keep, name="lease")
                await work()
                tasks.cancel_scope.cancel()
        finally:
            await self._release()

    async def _campaign(self, stop: anyio.Event) -> bool:
        rival = None
        while not stop.is_set():
            wait = self._timing.poll
            try:
                lease = await self._read(self._client)
                # It can be ours already, if the reply to our claim was lost.
                wait = 0 if holder(lease) == self.identity else self._observer.wait(lease, time.monotonic())
                if not wait:
                    await self._claim(self._client, lease)
                    return True
                if holder(lease) != rival:
                    rival = holder(lease)
                    log.info("standing by", lease=repr(self._target), holder=rival)
            except ApiError as error:
                self._note_refusal(error, first_try=rival is None)
                wait = self._timing.poll
            with anyio.move_on_after(min(wait, self._timing.poll)):
                await stop.wait()
        return False

    def _note_refusal(self, error: ApiError, *, first_try: bool) -> None:
        if first_try and not error.transient and error.code != 409:
            cure = "check --leader-election-namespace, and our permission to get, create and update Leases"
            raise FatalError(f"cannot take the {self._target!r}: {error}; {cure}") from error
        if error.code != 409:  # A rival was faster.
            log.warning("cannot take the Lease", error=str(error))

    async def _keep(self) -> None:
        """Renews on a thread with its own event loop, so that no work on this one can delay a renewal."""
        credentials = _LentCredentials(self._client.credentials, await self._client.credentials.current())
        self._loop_ran_at = time.monotonic()
        with start_blocking_portal() as portal:
            renewing = asyncio.wrap_future(portal.start_task_soon(self._renew_until_lost, credentials))
            while not renewing.done():
                self._loop_ran_at = time.monotonic()
                await asyncio.wait([renewing], timeout=self._timing.renewal)
        raise renewing.result()

    async def _renew_until_lost(self, credentials: _LentCredentials) -> FatalError:
        async with aclosing(Client(credentials, telemetry=self._client.telemetry)) as client:
            with anyio.CancelScope() as term:
                while self.leading:
                    term.deadline = anyio.current_time() + self._leadership.remaining
                    await anyio.sleep(self._timing.renewal)
                    if time.monotonic() - self._loop_ran_at > self._timing.hung and self.leading:
                        return self._lose(f"the event loop stood still for {self._timing.hung:g} s")
                    try:
                        await self._renew(client)
                    except ApiError as error:
                        log.warning("cannot renew the Lease", error=str(error))
                    except FatalError as taken:
                        return taken
        return self._lose(f"it was not renewed within {self._timing.renew_deadline:g} s")

    async def _renew(self, client: Client) -> None:
        await self._leadership.require()
        try:
            await self._claim(client, self._held)
        except ApiError as error:
            if error.code not in (404, 409):
                raise
            lease = await self._read(client)
            if lease and holder(lease) != self.identity:
                raise self._lose(f"it is now held by {holder(lease) or 'nobody'}") from error
            await self._claim(client, lease)

    def _lose(self, cause: str) -> FatalError:
        self._leadership.ends_at = 0
        return FatalError(f"lost the {self._target!r}: {cause}")

    async def _release(self) -> None:
        if not self.leading:
            return
        self._leadership.ends_at = 0
        with anyio.move_on_after(self._timing.renewal, shield=True), suppress(ApiError):
            # Read anew, because a cancelled renewal may have been stored.
            if (lease := await self._read(self._client)) and holder(lease) == self.identity:
                await self._send(self._client, Request("PUT", path_of(self._target), released(lease)))
                log.info("released the Lease", lease=repr(self._target))

    async def _claim(self, client: Client, lease: Json | None) -> None:
        target, sent_at = self._target, time.monotonic()
        blank = {"apiVersion": LEASES.api_version, "kind": LEASES.kind, "metadata": {"name": target.name}}
        body = claimed(lease or blank, self.identity, seconds=self._timing.lease, now=datetime.now(UTC))
        method, path = ("PUT", path_of(target)) if lease else ("POST", LEASES.path(target.namespace))
        self._held = await self._send(client, Request(method, path, body))
        self._leadership.ends_at = sent_at + self._timing.renew_deadline

    async def _read(self, client: Client) -> Json | None:
        try:
            return await self._send(client, Request("GET", path_of(self._target)))
        except ApiError as error:
            if error.code == 404:
                return None
            raise

    async def _send(self, client: Client, request: Request) -> Json:
        # Half the deadline, so that one request that hangs leaves time for another.
        reply: Json = json.loads(await client.send(request, timeout=self._timing.renew_deadline / 2))
        return reply


def own_namespace() -> str:
    try:
        return (SERVICE_ACCOUNT / "namespace").read_text().strip()
    except OSError as error:
        cure = "pass --leader-election-namespace, or --enable-leader-election=false"
        raise FatalError(f"outside a pod, leader election needs a namespace: {cure}") from error
