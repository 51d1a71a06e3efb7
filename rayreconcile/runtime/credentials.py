"""Finds the API server and keeps the credentials for it fresh."""

import os
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import anyio
import structlog

from rayreconcile.runtime.errors import FatalError

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
RELOAD_SECONDS = 60
LOAD_TIMEOUT_SECONDS = 60

log = structlog.get_logger("credentials")


@dataclass(frozen=True, repr=False)
class Access:
    """All that a request needs to reach the server and be let in."""

    server: str
    tls: ssl.SSLContext
    authorization: str = ""
    server_name: str | None = None
    proxy: str | None = None
    namespace: str = ""
    """That of the kubeconfig's context."""


class Source(Protocol):
    async def load(self, *, rejected: bool) -> Access:
        """`rejected` says that the server refused the last credentials, so none may be reused."""


@dataclass(frozen=True)
class InCluster:
    """A pod's ServiceAccount. Read directly, because kubernetes-asyncio doubles start-up time and memory."""

    host: str
    port: str
    folder: Path = SERVICE_ACCOUNT

    async def load(self, *, rejected: bool) -> Access:
        host = f"[{self.host}]" if ":" in self.host else self.host
        token = (self.folder / "token").read_text().strip()
        return Access(f"https://{host}:{self.port}", _tls(str(self.folder / "ca.crt")), f"Bearer {token}")

    def __str__(self) -> str:
        return f"the ServiceAccount in {self.folder}"


class Kubeconfig:
    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        self._loader: Any = None

    async def load(self, *, rejected: bool) -> Access:
        from kubernetes_asyncio.client import Configuration
        from kubernetes_asyncio.config.kube_config import KubeConfigLoader, KubeConfigMerger

        # The loader remembers an exec plugin's answer until it expires.
        if self._loader is None or rejected:
            present = [str(path) for path in self._paths if path.exists()]
            if not present:
                raise FileNotFoundError("no such file")
            merger: Any = KubeConfigMerger(os.pathsep.join(present))
            # kubectl takes the first file's context, and the library would take the last one's.
            contexts = (merger.config_files[path].get("current-context") for path in present)
            context = next(filter(None, contexts), None)
            self._loader = KubeConfigLoader(merger.config, context, config_base_path=None)
        found: Any = Configuration()
        await self._loader.load_and_set(found)
        return Access(
            found.host,
            _tls(found.ssl_ca_cert, found.cert_file, found.key_file, verify=found.verify_ssl),
            found.api_key.get("BearerToken", "").strip(),
            found.tls_server_name,
            found.proxy,
            self._loader.current_context["context"].get("namespace") or "",
        )

    def __str__(self) -> str:
        return f"the kubeconfig {os.pathsep.join(map(str, self._paths))}"


def locate(kubeconfig: str = "", environ: Mapping[str, str] = os.environ) -> Source:
    """The given file, else `KUBECONFIG`, else the pod's ServiceAccount, else the user's kubeconfig."""
    if paths := kubeconfig or environ.get("KUBECONFIG"):
        return Kubeconfig([Path(path).expanduser() for path in paths.split(os.pathsep) if path])
    if host := environ.get("KUBERNETES_SERVICE_HOST"):
        return InCluster(host, environ.get("KUBERNETES_SERVICE_PORT", "443"))
    return Kubeconfig([Path.home() / ".kube" / "config"])


class Credentials:
    """Reloads its source every minute and after a 401, once for all callers."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._access: Access | None = None
        self._reload_at = 0.0
        self._lock = anyio.Lock()

    async def current(self, *, rejected: Access | None = None) -> Access:
        if self._access and self._access is not rejected and time.monotonic() < self._reload_at:
            return self._access
        async with self._lock:
            if self._access is None or self._access is rejected or time.monotonic() >= self._reload_at:
                self._access = await self._load(rejected=rejected is not None)
                self._reload_at = time.monotonic() + RELOAD_SECONDS
            return self._access

    async def _load(self, *, rejected: bool) -> Access:
        try:
            with anyio.fail_after(LOAD_TIMEOUT_SECONDS):
                return await self._source.load(rejected=rejected)
        except Exception as error:  # A malformed kubeconfig makes the library raise nearly anything.
            # Only the first line: a YAML error goes on to quote the file, tokens included.
            cause = f"cannot load {self._source}: {(str(error) or repr(error)).splitlines()[0]}"
            if self._access is None:
                raise FatalError(f"{cause}; name a working kubeconfig with --kubeconfig") from error
            log.warning("keeping the previous credentials", error=cause)
            return self._access


def _tls(
    authority: str | None, certificate: str | None = None, key: str | None = None, *, verify: bool = True
) -> ssl.SSLContext:
    contents = tuple(Path(path).read_bytes() for path in (authority, certificate, key) if path)
    return _tls_for_contents(authority, certificate, key, verify, contents)


@lru_cache(maxsize=4)
def _tls_for_contents(
    authority: str | None, certificate: str | None, key: str | None, verify: bool, _contents: object
) -> ssl.SSLContext:
    """Connections are pooled by context, so they last exactly as long as the files stay the same."""
    context = ssl.create_default_context(cafile=authority)
    # Many clusters' authorities lack extensions that Python 3.13 began to demand.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if certificate:
        context.load_cert_chain(certificate, key)
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context
