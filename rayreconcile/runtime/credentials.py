"""Finds the API server and keeps the credentials for it fresh."""

import os
import ssl
import time
from collections.abc import Container, Mapping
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
        authorization = _checked(f"Bearer {(self.folder / 'token').read_text()}")
        return Access(f"https://{host}:{self.port}", _tls(str(self.folder / "ca.crt")), authorization)

    def __str__(self) -> str:
        return f"the ServiceAccount in {self.folder}"


class Kubeconfig:
    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        # The last loader that found credentials. It remembers an exec plugin's answer until that expires.
        self._loader: Any = None

    async def load(self, *, rejected: bool) -> Access:
        from kubernetes_asyncio.client import Configuration

        loader, user = self._read() if rejected or self._loader is None else (self._loader, {})
        found: Any = Configuration()
        await loader.load_and_set(found)
        header = found.api_key.get("BearerToken")
        # A file caught in mid-rewrite must not make us anonymous: that is answered with 403, and no reload.
        if not (header or found.cert_file) and (self._loader or "tokenFile" in user or "exec" in user):
            raise ValueError("its user yields no token or certificate")
        access = Access(
            found.host,
            _tls(found.ssl_ca_cert, found.cert_file, found.key_file, verify=found.verify_ssl),
            _checked(header) if header else "",
            found.tls_server_name,
            found.proxy,
            loader.current_context["context"].get("namespace") or "",
        )
        if header or found.cert_file:
            self._loader = loader
        return access

    def _read(self) -> tuple[Any, Container[str]]:
        """A loader for the current context, and the keys of that context's user."""
        import yaml
        from kubernetes_asyncio.config.kube_config import KubeConfigLoader, KubeConfigMerger

        present = [str(path) for path in self._paths if path.exists()]
        if not present:
            raise FileNotFoundError("no such file")
        try:
            merger: Any = KubeConfigMerger(os.pathsep.join(present))
        except yaml.MarkedYAMLError as error:  # Its own text quotes the file, tokens included.
            line = error.problem_mark.line + 1 if error.problem_mark else "?"
            raise ValueError(f"invalid YAML at line {line}") from None
        except (TypeError, AttributeError):
            raise ValueError("it is empty, or not laid out as a kubeconfig") from None
        # kubectl takes the first file's context, and the library would take the last one's.
        contexts = (merger.config_files[path].get("current-context") for path in present)
        loader: Any = KubeConfigLoader(
            merger.config, next(filter(None, contexts), None), config_base_path=None
        )
        entry = merger.config["users"].get_with_name(loader.current_context["context"].get("user"), safe=True)
        return loader, entry["user"] if entry else {}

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
            # Only the first line: the rest may quote the file or a plugin, tokens included.
            cause = f"cannot load {self._source}: {(str(error) or repr(error)).splitlines()[0]}"
            if self._access is None:
                raise FatalError(f"{cause}; name a working kubeconfig with --kubeconfig") from error
            log.warning("keeping the previous credentials", error=cause)
            return self._access


def _checked(authorization: str) -> str:
    """The header without what editors put around a token. The server takes a blank one for anonymous."""
    scheme, _, token = authorization.partition(" ")
    token = token.removeprefix("\ufeff").strip()
    if not token:
        raise ValueError("the token is empty")
    if not token.isprintable():
        raise ValueError("the token is not one line of text")
    return f"{scheme} {token}"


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
