"""Finds the API server and keeps the credentials for it fresh."""

import asyncio
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import anyio
import structlog

from rayreconcile.runtime.errors import FatalError
from rayreconcile.runtime.kube.access import Access, checked_authorization, tls_context
from rayreconcile.runtime.kube.kubeconfig import Kubeconfig

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
RELOAD_SECONDS = 60
LOAD_TIMEOUT_SECONDS = 60

log = structlog.get_logger("credentials")


class Source(Protocol):
    async def load(self, *, rejected: bool) -> Access:
        """`rejected` says that the server refused the last credentials, so none may be reused."""


@dataclass(frozen=True)
class InCluster:
    """A pod's ServiceAccount. Read directly, so that a pod starts without importing kubernetes-asyncio."""

    host: str
    port: str
    folder: Path = SERVICE_ACCOUNT

    async def load(self, *, rejected: bool) -> Access:
        host = f"[{self.host}]" if ":" in self.host else self.host
        authorization = checked_authorization(f"Bearer {(self.folder / 'token').read_text()}")
        if not (authority := (self.folder / "ca.crt").read_bytes()):
            raise ValueError("ca.crt is empty")
        return Access(f"https://{host}:{self.port}", tls_context(authority), authorization)

    def __str__(self) -> str:
        return f"the ServiceAccount in {self.folder}"


def locate(kubeconfig: str = "", environ: Mapping[str, str] = os.environ) -> Source:
    """The given file, else `KUBECONFIG`, else the pod's ServiceAccount, else the user's kubeconfig."""
    if paths := kubeconfig or environ.get("KUBECONFIG"):
        return Kubeconfig([Path(path).expanduser() for path in paths.split(os.pathsep) if path], environ)
    if host := environ.get("KUBERNETES_SERVICE_HOST"):
        return InCluster(host, environ.get("KUBERNETES_SERVICE_PORT", "443"))
    return Kubeconfig([Path.home() / ".kube" / "config"], environ)


class Credentials:
    """Reloads its source every minute and after a 401, once for all callers."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._access: Access | None = None
        self._reload_at = 0.0
        self._reloading: asyncio.Task[Access] | None = None
        self._after_refusal = False

    async def current(self, *, rejected: Access | None = None) -> Access:
        """Waits only if it has nothing usable, so that a slow exec plugin cannot cost us the Lease."""
        if self._access is None or self._access is rejected:
            if rejected and self._reloading and not self._after_refusal:
                await asyncio.wait([self._reloading])  # It may bring back the very token that was refused.
            return await asyncio.shield(self._start_reload(rejected=rejected is not None))
        if time.monotonic() >= self._reload_at:
            self._start_reload(rejected=False)
        return self._access

    def _start_reload(self, *, rejected: bool) -> asyncio.Task[Access]:
        if self._reloading is None or self._reloading.done():
            self._after_refusal = rejected
            self._reloading = asyncio.create_task(self._reload(rejected=rejected), name="credentials")
        return self._reloading

    async def _reload(self, *, rejected: bool) -> Access:
        try:
            with anyio.fail_after(LOAD_TIMEOUT_SECONDS):
                self._access = await self._source.load(rejected=rejected)
        except Exception as error:  # A malformed kubeconfig makes the library raise nearly anything.
            # Only the first line: the rest may quote the file or a plugin, tokens included.
            cause = f"cannot load {self._source}: {(str(error) or repr(error)).splitlines()[0]}"
            if self._access is None:
                raise FatalError(f"{cause}; name a working kubeconfig with --kubeconfig") from error
            log.warning("keeping the previous credentials", error=cause)
        self._reload_at = time.monotonic() + RELOAD_SECONDS
        return self._access
