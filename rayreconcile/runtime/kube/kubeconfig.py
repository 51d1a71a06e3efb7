"""Reads kubeconfigs as kubectl does.

kubernetes-asyncio merges the files, selects the context, and gets the tokens of `tokenFile` and
`auth-provider`. It is not shown the certificates, which it would copy to a temporary folder.
"""

import base64
import logging
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from rayreconcile.runtime.kube.access import Access, checked_authorization, tls_context
from rayreconcile.runtime.kube.entries import Cluster, User
from rayreconcile.runtime.kube.exec_plugin import ExecPlugin
from rayreconcile.runtime.kube.proxies import checked_proxy, proxy_for
from rayreconcile_api.base import Json

_PACKAGE = "kubernetes_asyncio"


@cache
def _library() -> Any:
    """Its module for kubeconfigs, without the 50 MiB of generated models that its packages would import.

    The two packages are entered without being run, and then forgotten. So a program that imports the
    library for its own use gets all of it.
    """
    if _PACKAGE in sys.modules:
        return import_module(f"{_PACKAGE}.config.kube_config")
    try:
        for name in (_PACKAGE, f"{_PACKAGE}.client"):
            sys.modules[name] = module_from_spec(cast(ModuleSpec, find_spec(name)))
        configuration = import_module(f"{_PACKAGE}.client.configuration").Configuration
        # The module imports ApiClient only for functions that we do not call.
        vars(sys.modules[f"{_PACKAGE}.client"]).update(Configuration=configuration, ApiClient=object)
        return import_module(f"{_PACKAGE}.config.kube_config")
    finally:
        for name in [each for each in sys.modules if each.partition(".")[0] == _PACKAGE]:
            del sys.modules[name]


class Kubeconfig:
    def __init__(self, paths: list[Path], environ: Mapping[str, str] = os.environ) -> None:
        self._paths = paths
        self._environ = environ
        # Kept from the first load: our caches describe that cluster, whatever the file says later.
        self._name: str | None = None
        self._last: Access | None = None
        # The last reading that gave credentials. It remembers a plugin's answer until that expires.
        self._context: _Context | None = None

    async def load(self, *, rejected: bool) -> Access:
        logging.getLogger("kubernetes_asyncio.config").setLevel(logging.CRITICAL)  # We report its failures.
        try:
            context = self._read() if rejected or self._context is None else self._context
            access, identified = await context.access(self._environ)
        except _library().ConfigException as error:
            # It names an entry by quoting all of it, secrets included.
            raise ValueError(str(error).partition("/{")[0]) from None
        if self._last and self._last.server != access.server:
            raise ValueError(f"it now names another server, {access.server}; restart to use that")
        # A file caught in mid-rewrite must make us neither stronger nor anonymous. The latter is answered
        # with 403, and no reload.
        if self._last and self._last.impersonation not in ((), access.impersonation):
            raise ValueError("the identity under its key as has changed; restart to use that")
        if not identified and (self._context or context.user.exec or context.user.auth_provider):
            key = "exec" if context.user.exec else "auth-provider" if context.user.auth_provider else "user"
            raise ValueError(f"its {key} yields no token or certificate")
        self._name, self._last, self._context = context.name, access, context if identified else None
        return access

    def _read(self) -> "_Context":
        import yaml

        present = [str(path) for path in self._paths if path.exists()]
        if not present:
            raise FileNotFoundError("no such file")
        try:
            merger = _library().KubeConfigMerger(os.pathsep.join(present))
            users, clusters = (
                {each.value["name"]: each for each in merger.config.value[kind]}
                for kind in ("users", "clusters")
            )
            for each in users.values():
                each.value["user"] = {
                    key: value for key, value in (each.value.get("user") or {}).items() if value is not None
                }
        except yaml.MarkedYAMLError as error:  # Its own text quotes the file, tokens included.
            line = error.problem_mark.line + 1 if error.problem_mark else "?"
            raise ValueError(f"invalid YAML at line {line}") from None
        except UnicodeError:
            raise ValueError("it is not saved as UTF-8") from None
        except (TypeError, AttributeError, KeyError):
            raise ValueError("it is empty, or not laid out as a kubeconfig") from None
        # kubectl takes the first file's context, and the library would take the last one's.
        names = (merger.config_files[path].get("current-context") for path in present)
        loader = _library().KubeConfigLoader(merger.config, self._name or next(filter(None, names), None))
        chosen = loader.current_context
        return _Context(
            chosen, clusters[chosen["context"]["cluster"]], users.get(chosen["context"].get("user"))
        )

    def __str__(self) -> str:
        return f"the kubeconfig {os.pathsep.join(map(str, self._paths))}"


class _Context:
    """A path is relative to the file that holds its entry, and the two entries may come from two files."""

    def __init__(self, context: Json, cluster: Any, user: Any) -> None:
        self.name: str = context["name"]
        self.user = User.read(user and user.value["user"])
        self._cluster = Cluster.read(cluster.value["cluster"])
        self._namespace = context["context"].get("namespace") or ""
        self._cluster_folder = Path(cluster.path).absolute().parent
        self._user_folder = Path((user or cluster).path).absolute().parent
        self._plugin = self.user.plugin and ExecPlugin(self.user.plugin, self._user_folder)
        self._token_keys = _token_keys(self.user, self._user_folder)

    async def access(self, environ: Mapping[str, str]) -> tuple[Access, bool]:
        """Also tells whether it has any credentials."""
        cluster = self._cluster
        authority = cluster.authority(self._cluster_folder)
        certificate, key = self.user.key_pair(self._user_folder)
        server = _url(
            cluster.server, secure=bool(authority or certificate or cluster.insecure_skip_tls_verify)
        )
        proxy = (
            checked_proxy(cluster.proxy_url, "proxy-url") if cluster.proxy_url else proxy_for(server, environ)
        )
        if self._plugin:
            given = await self._plugin.credential(cluster.for_plugin(authority))
            header = given.token and f"Bearer {given.token}"
            certificate, key = given.certificate.encode(), given.key.encode()
        else:
            header = await self._authorization()
        access = Access(
            server,
            tls_context(authority, certificate, key, verify=not cluster.insecure_skip_tls_verify),
            checked_authorization(header) if header else "",
            cluster.tls_server_name or None,
            proxy,
            self._namespace,
            self.user.impersonation,
            compression=not cluster.disable_compression,
        )
        return access, bool(header or certificate)

    async def _authorization(self) -> str:
        config = {
            "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
            "clusters": [{"name": "only", "cluster": {"server": "http://unused"}}],
            "users": [{"name": "only", "user": self._token_keys}],
        }
        found = _library().Configuration()
        await _library().load_kube_config_from_dict(config, "only", found)
        header: str = found.api_key.get("BearerToken", "")
        if "tokenFile" in self._token_keys and not header:
            raise ValueError("the token file is empty")
        return header


def _token_keys(user: User, folder: Path) -> Json:
    """The one source of a token that kubectl would use, in keys that the library knows."""
    if user.auth_provider:
        config = dict(user.auth_provider.get("config") or {})
        if file := config.get("idp-certificate-authority"):
            config["idp-certificate-authority-data"] = base64.b64encode((folder / file).read_bytes())
        return {"auth-provider": user.auth_provider | {"config": config}}
    with suppress(OSError):  # A token file with content outranks an inline token.
        if user.token_file and (not user.token or (folder / user.token_file).read_bytes()):
            return {"tokenFile": str(folder / user.token_file)}
    if user.token:
        return {"token": user.token}
    return {"username": user.username, "password": user.password} if user.username else {}


def _url(server: str, *, secure: bool) -> str:
    url = server if "://" in server else f"{'https' if secure else 'http'}://{server}"
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
        raise ValueError("cluster.server is neither an HTTP URL nor a host and port")
    return url.rstrip("/")
