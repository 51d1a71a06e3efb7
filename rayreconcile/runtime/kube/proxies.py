"""Chooses an HTTP proxy by the rules of Go, which KubeRay's users have written their settings for."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit


def proxy_for(url: str, environ: Mapping[str, str]) -> str | None:
    """What `HTTP_PROXY` or `HTTPS_PROXY` names for the URL, unless `NO_PROXY` exempts it."""
    variable = "HTTPS_PROXY" if url.lower().startswith("https:") else "HTTP_PROXY"
    proxy = environ.get(variable) or environ.get(variable.lower())
    if not proxy or _is_exempt(url, environ.get("NO_PROXY") or environ.get("no_proxy", "")):
        return None
    return checked_proxy(proxy if "://" in proxy else f"http://{proxy}", variable)


@lru_cache(maxsize=2048)  # Each poll of a dashboard asks.
def _is_exempt(url: str, exempt: str) -> bool:
    target = urlsplit(url)
    host, port = target.hostname or "", target.port or (443 if target.scheme == "https" else 80)
    entries = ["127.0.0.0/8", "::1", *filter(None, map(str.strip, exempt.lower().split(",")))]
    return host == "localhost" or any(_matches(entry, host, port) for entry in entries)


def checked_proxy(url: str, setting: str) -> str:
    """aiohttp would speak HTTP to a SOCKS proxy too. The URL is not quoted, since it may hold a password."""
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError(f"{setting} must begin with http:// or https://, and SOCKS is not supported")
    return url


def _matches(entry: str, host: str, port: int) -> bool:
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    name = entry.removesuffix(f":{port}").strip("[]")
    if name.startswith((".", "*.")):
        return host.endswith(name.removeprefix("*"))
    return entry == "*" or host == name or host.endswith(f".{name}")
