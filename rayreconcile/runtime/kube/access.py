"""What a request needs to reach the API server, made from the files that hold it."""

import ssl
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path


@dataclass(frozen=True, repr=False)
class Access:
    server: str
    tls: ssl.SSLContext
    authorization: str = ""
    server_name: str | None = None
    proxy: str | None = None
    namespace: str = ""
    """That of the kubeconfig's context."""


def checked_authorization(header: str) -> str:
    """The header without what editors put around a token. The server takes a blank one for anonymous."""
    scheme, _, token = header.partition(" ")
    token = token.removeprefix("\ufeff").strip()
    if not token:
        raise ValueError("the token is empty")
    if not token.isprintable():
        raise ValueError("the token is not one line of text")
    return f"{scheme} {token}"


def tls_context(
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
