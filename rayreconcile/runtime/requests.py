"""Renders an action as a plain Kubernetes API request."""

import base64
import secrets
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from rayreconcile.actions import Create, Delete, Patch, WriteStatus
from rayreconcile_api.base import Json
from rayreconcile_api.meta import Ref

Write = Create | Patch | Delete | WriteStatus

MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
_TOKEN_BYTES = 32


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: Json | list[Json] | None = None
    content_type: str = "application/json"


def path_of(target: Ref) -> str:
    return f"{target.resource.path(target.namespace)}/{quote(target.name, safe='')}"


def request_for(action: Write) -> Request:
    match action:
        case Create(resource):
            return Request("POST", resource.path(action.target.namespace), _with_tokens(action))
        case Patch(target, list() as operations):
            guard = _guard(target, action.resource_version)
            return Request("PATCH", path_of(target), [*guard, *operations], JSON_PATCH)
        case Patch(target, changes):
            assert isinstance(changes, dict)
            known = {"uid": target.uid, "resourceVersion": action.resource_version}
            metadata = changes.get("metadata", {}) | {key: value for key, value in known.items() if value}
            return Request("PATCH", path_of(target), changes | {"metadata": metadata}, MERGE_PATCH)
        case Delete(target):
            preconditions = {"uid": target.uid} if target.uid else {}
            # Stated, because Jobs would otherwise orphan their pods.
            options = {"propagationPolicy": "Background", "preconditions": preconditions}
            return Request("DELETE", path_of(target), options)
        case WriteStatus(target, status):
            write = {"op": "add", "path": "/status", "value": status}
            guard = _guard(target, action.resource_version)
            return Request("PATCH", f"{path_of(target)}/status", [*guard, write], JSON_PATCH)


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
