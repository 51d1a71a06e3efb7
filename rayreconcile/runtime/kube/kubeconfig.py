"""Reads kubeconfigs through kubernetes-asyncio, and follows kubectl where the two differ."""

import logging
import os
from pathlib import Path
from typing import Any

from rayreconcile.runtime.kube.access import Access, checked_authorization, tls_context


class Kubeconfig:
    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths
        # Kept from the first load: our caches describe that cluster, whatever the file says later.
        self._context: str | None = None
        self._server: str | None = None
        # The last loader that found credentials. It remembers an exec plugin's answer until that expires.
        self._loader: Any = None

    async def load(self, *, rejected: bool) -> Access:
        from kubernetes_asyncio.client import Configuration
        from kubernetes_asyncio.config import ConfigException

        # It would log all that an exec plugin printed. We report the failure ourselves.
        logging.getLogger("kubernetes_asyncio.config").setLevel(logging.CRITICAL)
        found: Any = Configuration()
        try:
            loader, user_keys = self._read() if rejected or self._loader is None else (self._loader, set())
            await loader.load_and_set(found)
        except ConfigException as error:  # It names an entry by quoting all of it, secrets included.
            raise ValueError(str(error).partition("/{")[0]) from None
        if self._server not in (None, found.host):
            raise ValueError(f"it now names another server, {found.host}; restart to use that")
        header = found.api_key.get("BearerToken")
        identified = header or found.cert_file
        # A file caught in mid-rewrite must not make us anonymous: that is answered with 403, and no reload.
        if "tokenFile" in user_keys and not header:
            raise ValueError("the token file is empty")
        if not identified and (self._loader or user_keys & {"exec", "auth-provider"}):
            raise ValueError("its user yields no token or certificate")
        access = Access(
            found.host,
            tls_context(found.ssl_ca_cert, found.cert_file, found.key_file, verify=found.verify_ssl),
            checked_authorization(header) if header else "",
            found.tls_server_name,
            found.proxy,
            loader.current_context["context"].get("namespace") or "",
        )
        self._context, self._server = loader.current_context["name"], access.server
        self._loader = loader if identified else None
        return access

    def _read(self) -> tuple[Any, set[str]]:
        """A loader for our context, and the keys that its user has."""
        import yaml
        from kubernetes_asyncio.config.kube_config import KubeConfigLoader, KubeConfigMerger

        present = [str(path) for path in self._paths if path.exists()]
        if not present:
            raise FileNotFoundError("no such file")
        try:
            merger: Any = KubeConfigMerger(os.pathsep.join(present))
            users = {}
            for each in merger.config.value["users"]:
                user = _as_kubectl_reads(each.value.get("user") or {}, Path(each.path).parent)
                users[each.value["name"]] = each.value["user"] = user
        except yaml.MarkedYAMLError as error:  # Its own text quotes the file, tokens included.
            line = error.problem_mark.line + 1 if error.problem_mark else "?"
            raise ValueError(f"invalid YAML at line {line}") from None
        except (TypeError, AttributeError, KeyError):
            raise ValueError("it is empty, or not laid out as a kubeconfig") from None
        # kubectl takes the first file's context, and the library would take the last one's.
        contexts = (merger.config_files[path].get("current-context") for path in present)
        context = self._context or next(filter(None, contexts), None)
        loader: Any = KubeConfigLoader(merger.config, context, config_base_path=None)
        return loader, set(users.get(loader.current_context["context"].get("user"), ()))

    def __str__(self) -> str:
        return f"the kubeconfig {os.pathsep.join(map(str, self._paths))}"


def _as_kubectl_reads(user: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A blank key is an absent one, and a token file with content outranks an inline token."""
    given = {key: value for key, value in user.items() if value}
    if "token" in given and "tokenFile" in given:
        file = folder / given["tokenFile"]
        del given["token" if os.access(file, os.R_OK) and file.stat().st_size else "tokenFile"]
    return given
