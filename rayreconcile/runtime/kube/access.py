"""What a request needs to reach the API server, and how it is made."""

import os
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from tempfile import NamedTemporaryFile
from typing import Any


@dataclass(frozen=True, repr=False)
class Access:
    server: str
    tls: ssl.SSLContext
    authorization: str = ""
    server_name: str | None = None
    proxy: str | None = None
    namespace: str = ""
    """That of the kubeconfig's context."""
    impersonation: tuple[tuple[str, str], ...] = ()
    compression: bool = True

    @property
    def headers(self) -> list[tuple[str, str]]:
        authorization = [("Authorization", self.authorization)] if self.authorization else []
        encoding = [] if self.compression else [("Accept-Encoding", "identity")]
        return [*authorization, *self.impersonation, *encoding]

    @property
    def connection(self) -> dict[str, Any]:
        """As arguments of an aiohttp request."""
        return {"ssl": self.tls, "server_hostname": self.server_name, "proxy": self.proxy}


def checked_authorization(header: str) -> str:
    """The header without what editors put around a token. The server takes a blank one for anonymous."""
    scheme, _, token = header.partition(" ")
    token = token.removeprefix("\ufeff").strip()
    if not token:
        raise ValueError("the token is empty")
    if not token.isprintable():
        raise ValueError("the token is not one line of text")
    return f"{scheme} {token}"


@lru_cache(maxsize=4)
def tls_context(
    authority: bytes, certificate: bytes = b"", key: bytes = b"", *, verify: bool = True
) -> ssl.SSLContext:
    """From PEM. Connections are pooled by context, so they last exactly as long as that stays the same."""
    context = ssl.create_default_context(cadata=authority.decode("ascii", errors="ignore") or None)
    # Many clusters' authorities lack extensions that Python 3.13 began to demand.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if certificate:
        with _as_file(certificate + b"\n" + key) as path:
            try:  # Without a password, OpenSSL would ask the terminal for that of an encrypted key.
                context.load_cert_chain(path, password="")
            except ssl.SSLError as error:
                raise ValueError(f"client-certificate and client-key are no usable pair: {error}") from None
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context


@contextmanager
def _as_file(content: bytes) -> Iterator[str]:
    """`ssl` takes a key only from a file, and a pod may have no folder to write one in."""
    in_memory = sys.platform == "linux" and hasattr(os, "memfd_create")
    with os.fdopen(os.memfd_create("key"), "wb") if in_memory else NamedTemporaryFile("wb") as file:
        file.write(content)
        file.flush()
        yield f"/proc/self/fd/{file.fileno()}" if in_memory else file.name
