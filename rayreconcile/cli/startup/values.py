"""Settings whose text has a syntax or special values of its own."""

import math
import re

from rayreconcile.cli.startup.messages import Note, StartupError, warning
from rayreconcile.operator.options import Address, NodeEventFilter
from rayreconcile.reconcile.problems import is_label
from rayreconcile.reconcile.settings import FeatureGates
from rayreconcile_api.configuration import NodeEventForwarderConfiguration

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


def node_labels(keys: tuple[str, ...]) -> tuple[str, ...]:
    if invalid := [key for key in keys if not is_label(key, "")]:
        raise StartupError(f"--allowed-node-labels (allowedNodeLabels): {invalid[0]!r} is not a label's key")
    return keys


def node_events(
    forwarder: NodeEventForwarderConfiguration, gates: FeatureGates, notes: list[Note]
) -> NodeEventFilter | None:
    if not forwarder.enabled:
        return None
    if not gates.ray_node_event_forwarder:
        notes.append(warning("Forwarding no node events, because the gate RayNodeEventForwarder is off"))
        return None
    if unknown := [each for each in forwarder.types if each not in ("Warning", "Normal")]:
        setting = "--node-event-forwarder-types (nodeEventForwarder.types)"
        raise StartupError(f"{setting}: unknown type {unknown[0]!r}: choose Warning or Normal")
    return NodeEventFilter(sources=forwarder.sources, reasons=forwarder.reasons, types=forwarder.types)
