"""Looks up the names of Services without threads, without the search list, and without a cache.

The system's resolver runs in four threads. Under a pod's `ndots:5` it first tries a Service's name below
each search domain, some of which only a server outside the cluster can deny. So a few heads that are
down could keep all threads waiting. c-ares, which aiohttp supports, cannot be kept from caching, and a
head's name moves with its pod.
"""

import socket
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp.abc import AbstractResolver, ResolveResult

if TYPE_CHECKING:
    from dns.asyncresolver import Resolver

_NUMERIC = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV


def is_service_name(host: str) -> bool:
    """As in `NAME.NAMESPACE.svc.DOMAIN`."""
    return "svc" in host.rstrip(".").split(".")[2:-1]


class ServiceResolver(AbstractResolver):
    def __init__(self, etc: Path = Path("/etc"), dns_port: int = 53) -> None:
        self._etc = etc
        self._dns_port = dns_port

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        addresses = self._in_hosts_file(host) or await self._in_dns(host, family)
        return [
            ResolveResult(hostname=host, host=each, port=port, family=_family(each), proto=0, flags=_NUMERIC)
            for each in addresses
        ]

    async def close(self) -> None:
        """No socket outlasts its question."""

    def _in_hosts_file(self, host: str) -> list[str]:
        with suppress(FileNotFoundError):
            lines = (self._etc / "hosts").read_text(errors="replace").lower().splitlines()
            entries = (line.partition("#")[0].split() for line in lines)
            return [entry[0] for entry in entries if host in entry[1:]]
        return []

    async def _in_dns(self, host: str, family: socket.AddressFamily) -> list[str]:
        from dns.exception import DNSException

        try:
            return list((await self._dns.resolve_name(host, family, search=False)).addresses())
        except DNSException as error:
            # Its own text may hold durations, and a message that keeps changing keeps causing passes.
            raise OSError(None, f"DNS look-up failed: {type(error).__name__}") from error

    @cached_property
    def _dns(self) -> "Resolver":
        from dns.asyncresolver import (
            Resolver,
        )  # Only jobs and services need it, so it is not loaded at start.

        resolver = Resolver(configure=False)
        resolver.port = self._dns_port
        resolver.read_resolv_conf(str(self._etc / "resolv.conf"))
        return resolver


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET
