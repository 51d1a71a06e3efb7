"""Settings whose text has a syntax or special values of its own."""

import math
import re

from rayreconcile.cli.startup.messages import Note, StartupError, warning
from rayreconcile.operator.options import Address

_ADDRESS = re.compile(r"(?:\[(?P<ipv6>[^\[\]]*)\]|(?P<host>[^\[\]:]*)):(?P<port>[0-9]{0,5})")
_NAMESPACE = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")


def address(text: str, setting: str) -> Address | None:
    if text == "0":
        return None
    match = _ADDRESS.fullmatch(text)
    if not match or (port := int(match["port"] or 0)) > 65535:
        raise StartupError(f"{setting}: {text!r} is not an address: write HOST:PORT, :PORT, or 0 for none")
    return match["ipv6"] or match["host"] or "", port


def namespaces(text: str, notes: list[Note]) -> tuple[str, ...]:
    names = dict.fromkeys(text.split(","))
    if "" in names:
        # Kubernetes' name for every namespace, also as one entry among others.
        notes.append(Note("Watching all namespaces"))
        return ()
    valid = tuple(name for name in names if _NAMESPACE.fullmatch(name))
    cure = "write lower-case names with commas between and no spaces"
    if not valid:
        raise StartupError(f"--watch-namespace (watchNamespace): {text!r} names no namespace: {cure}")
    notes.extend(warning(f"Not watching {name!r}: {cure}") for name in names if name not in valid)
    notes.append(Note("Watching only some namespaces", {"namespaces": valid}))
    return valid


def rate_limit(qps: float | None, burst: int | None) -> tuple[float, int] | tuple[None, None]:
    """A missing half takes KubeRay's default, a zero client-go's, and a negative rate lifts the limit."""
    if qps is None and burst is None:
        return None, None
    qps, burst = 100.0 if qps is None else qps, 200 if burst is None else burst
    if not 0 <= qps < math.inf:
        return None, None
    if burst < 0:
        raise StartupError(f"--burst (burst) is {burst}, which would allow no request: make it positive")
    return qps or 5.0, burst or 10
