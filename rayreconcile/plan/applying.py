"""Merges a manifest into a stored object as `kubectl apply` does."""

import json
from typing import Any

from rayreconcile.crds.admission import as_written
from rayreconcile.reconcile import annotations as keys
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import Json
from rayreconcile_api.v1.common import API_VERSION


def applied(stored: Json, manifest: Json) -> Json:
    """A field goes only if the last apply had it, and a list is replaced whole."""
    try:
        earlier = json.loads(stored["metadata"].get("annotations", {}).get(keys.LAST_APPLIED, "{}"))
    except ValueError:
        earlier = {}
    # kubectl always sends both of these, the annotations for its own note.
    wanted = as_written(manifest) | {"apiVersion": API_VERSION}
    implied = {"metadata": {"namespace": stored["metadata"]["namespace"], "annotations": {}}}
    result: Json = merged(merged(as_written(stored), removals(earlier, merged(implied, wanted))), wanted)
    return result


def removals(old: Any, new: Any) -> Json:
    """The merge patch that removes the fields which `old` has and `new` lacks."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return {}
    inner = {key: removals(old[key], new[key]) for key in old.keys() & new.keys()}
    return dict.fromkeys(old.keys() - new.keys()) | {key: patch for key, patch in inner.items() if patch}
