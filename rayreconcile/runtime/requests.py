"""Renders an action as a plain Kubernetes API request."""

import base64
import secrets
import socket
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from rayreconcile.actions import Create, Delete, Patch, RecordEvent, WriteStatus
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.meta import Ref

Write = Create | Patch | Delete | WriteStatus

MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
EVENTS = Resource("events.k8s.io/v1", "Event", "events")
_TOKEN_BYTES = 32
_NOTE_BYTES = 1024


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: Json | list[Json] | None = None
    content_type: str = "application/json"


def path_of(target: Ref) -> str:
    return f"{target.resource.path(target.namespace)}/{quote(target.name, safe='')}"


def namespace_in(path: str) -> str:
    """Empty for a path that leads into none."""
    return path.partition("/namespaces/")[2].partition("/")[0]


def request_for(action: Write) -> Request:
    match action:
        case Create(resource):
            return Request("POST", resource.path(action.target.namespace), _with_tokens(action))
        case Patch(target, list() as operations):
            guard = _guard(target, action.resource_version)
            return Request("PATCH", path_of(target), [*guard, *operations], JSON_PATCH)
        case Patch(target, changes):
            assert isinstance(changes, dict)
            metadata = changes.get("metadata", {}) | _identity(target, action.resource_version)
            return Request("PATCH", path_of(target), changes | {"metadata": metadata}, MERGE_PATCH)
        case Delete(target):
            preconditions = _identity(target, action.resource_version)
            # Stated, because Jobs would otherwise orphan their pods.
            policy = "Foreground" if action.foreground else "Background"
            options = {"propagationPolicy": policy, "preconditions": preconditions}
            return Request("DELETE", path_of(target), options)
        case WriteStatus(target, status):
            write = {"op": "add", "path": "/status", "value": status}
            guard = _guard(target, action.resource_version)
            return Request("PATCH", f"{path_of(target)}/status", [*guard, write], JSON_PATCH)


def without_secrets(message: str, request: Request) -> str:
    """An admission policy may quote the Secret that it refuses."""
    if not isinstance(request.body, dict) or request.body.get("kind") != "Secret":
        return message
    values = [each.encode() for each in request.body.get("stringData", {}).values()]
    values += map(base64.b64decode, request.body.get("data", {}).values())
    for value in filter(None, values):
        for spelling in (base64.b64encode(value), value):
            message = message.replace(spelling.decode(errors="replace"), "[redacted]")
    return message


def event_request(
    reporter: str, regarding: Ref, event: RecordEvent, when: datetime, name: str = ""
) -> Request:
    manifest = {
        "apiVersion": EVENTS.api_version,
        "kind": EVENTS.kind,
        "metadata": {"name": name or event_name(regarding), "namespace": event_namespace(regarding)},
        "eventTime": micro_time(when),
        "reportingController": reporter,
        "reportingInstance": f"{reporter}-{socket.gethostname()}"[:128],
        "type": event.type,
        "reason": event.reason,
        "action": event.action,
        "note": event.message.encode()[:_NOTE_BYTES].decode(errors="ignore"),
        "regarding": _reference(regarding),
        **({"related": _reference(event.related)} if event.related else {}),
    }
    return Request("POST", EVENTS.path(event_namespace(regarding)), manifest)


def _reference(target: Ref) -> Json:
    kind = {"apiVersion": target.resource.api_version, "kind": target.resource.kind}
    return kind | {"namespace": target.namespace, "name": target.name, "uid": target.uid}


def event_namespace(regarding: Ref) -> str:
    """Kubernetes keeps the events of cluster-scoped objects in `default`."""
    return regarding.namespace or "default"


def event_name(regarding: Ref) -> str:
    return f"{regarding.name[:200]}.{time.time_ns():x}"


def micro_time(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def merged(document: Any, patch: Any) -> Any:
    """Applies a JSON merge patch (RFC 7386) without changing either argument."""
    if not isinstance(patch, dict):
        return patch
    result = dict(document) if isinstance(document, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def _identity(target: Ref, resource_version: str) -> Json:
    known = {"uid": target.uid, "resourceVersion": resource_version}
    return {key: value for key, value in known.items() if value}


def _guard(target: Ref, resource_version: str) -> list[Json]:
    if resource_version:
        # Setting the version makes a mismatch a 409, where a failed `test` is an unexplained 422.
        return [{"op": "replace", "path": "/metadata/resourceVersion", "value": resource_version}]
    return [{"op": "test", "path": "/metadata/uid", "value": target.uid}] if target.uid else []


def _with_tokens(action: Create) -> Json:
    if not action.random_keys:
        return action.manifest
    tokens = {key: base64.b64encode(secrets.token_bytes(_TOKEN_BYTES)).decode() for key in action.random_keys}
    return action.manifest | {"stringData": action.manifest.get("stringData", {}) | tokens}
