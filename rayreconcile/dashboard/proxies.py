"""Chooses an HTTP proxy by the rules of Go, which KubeRay's users have written their settings for."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit


def proxy_for(address: str, environ: Mapping[str, str]) -> str | None:
    """The proxy for plain HTTP to `host:port`, if any."""
    proxy = environ.get("HTTP_PROXY") or environ.get("http_proxy")
    if not proxy:
        return None
    target = urlsplit(f"//{address}")
    host, port = target.hostname or "", target.port or 80
    exceptions = (environ.get("NO_PROXY") or environ.get("no_proxy", "")).lower().split(",")
    entries = ["127.0.0.0/8", "::1", *filter(None, map(str.strip, exceptions))]
    if host == "localhost" or any(_matches(entry, host, port) for entry in entries):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _matches(entry: str, host: str, port: int) -> bool:
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    name = entry.removesuffix(f":{port}").strip("[]")
    if name.startswith((".", "*.")):
        return host.endswith(name.removeprefix("*"))
    return entry == "*" or host == name or host.endswith(f".{name}")
