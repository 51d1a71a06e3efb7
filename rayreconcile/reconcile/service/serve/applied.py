"""Remembers which Serve config each cluster has, in a note on the service.

It is not on the cluster, because clients expect an edit of the config to leave that object as it is.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from rayreconcile.actions import Action, ApplyServeConfig
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import annotation_room, patch_metadata
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.service.notes import as_note, noted
from rayreconcile.reconcile.service.queries import ServeReport
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayService

# All annotations of an object share 256 KiB, and kubectl's copy of the manifest is among them.
LARGEST_PACKED = 48 * 1024
_ROOM_FOR_OTHER_NOTES = 1024
LARGEST_TEXT = 2 * 2**20


@dataclass(frozen=True)
class AppliedConfig:
    digest: str
    capacity: int | None
    """The `target_capacity` that replaced the text's own."""
    echo: str | None
    """What Ray reports as `applied_config_id` while it has this config."""
    text: str = field(default="", compare=False, repr=False)
    """Empty if it was too large to keep."""


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def config_id(text_digest: str, capacity: int | None) -> str:
    return text_digest if capacity is None else f"{text_digest}-{capacity}"


def recall(
    view: ClusterView, stated_capacity: int | None, written: AppliedConfig | None = None
) -> AppliedConfig | None:
    """Ray's own account fills in for a note that is missing, as after KubeRay, or that was overtaken."""
    if isinstance(sent := view.serve.accepted, ApplyServeConfig):
        return AppliedConfig(digest(sent.text), sent.capacity, sent.body.get("config_id"), sent.text)
    report = view.report
    if report and (written is None or report.denies(written.echo)):
        return _resized(written, report) or _reported(report, stated_capacity) or written
    return written


def remember(service: RayService, known: Mapping[str, AppliedConfig | None]) -> list[Action]:
    """By cluster: its new config, or None to keep its note. A cluster that is not named is forgotten."""
    stored = noted(service, keys.SERVE_CONFIG) or {}
    notes = {name: note for name, note in stored.items() if name in known}
    free = annotation_room(service, replacing=[keys.SERVE_CONFIG]) - len(keys.SERVE_CONFIG)
    for name, applied in known.items():
        if applied:
            notes[name] = asdict(applied) | {"text": ""}
            packed = base64.b64encode(zlib.compress(applied.text.encode())).decode()
            # The other half is for the user's next edit, which may make kubectl's copy larger.
            room = (free - len(as_note(notes))) // 2 - _ROOM_FOR_OTHER_NOTES
            notes[name]["text"] = packed if len(packed) <= min(room, LARGEST_PACKED) else ""
    if notes == stored or len(as_note(notes)) > free:
        return []
    changes = {"annotations": {keys.SERVE_CONFIG: as_note(notes) if notes else None}}
    return [patch_metadata(service, changes, lane=Lane.of_serve_config(service.name))]


def recorded(service: RayService, cluster: RayCluster) -> AppliedConfig | None:
    """Release 0.1 kept the note on the cluster."""
    notes = noted(service, keys.SERVE_CONFIG) or {}
    match notes.get(cluster.name) or noted(cluster, keys.SERVE_CONFIG):
        case {"digest": str(name), "capacity": int() | None as capacity, "echo": echo, "text": str(packed)}:
            with suppress(ValueError, zlib.error):
                text = zlib.decompressobj().decompress(base64.b64decode(packed), LARGEST_TEXT).decode()
                return AppliedConfig(name, capacity, echo, text)
    return None


def _resized(written: AppliedConfig | None, report: ServeReport) -> AppliedConfig | None:
    """Only the capacity has changed since the note. Its text is whole, and Ray's account is not."""
    capacity = None if report.target_capacity is None else round(report.target_capacity)
    if written and report.applied_config_id == config_id(written.digest, capacity):
        return replace(written, capacity=capacity, echo=report.applied_config_id)
    return None


def _reported(report: ServeReport, stated_capacity: int | None) -> AppliedConfig | None:
    configs = [each.deployed_app_config for each in report.applications.values() if each.status != "DELETING"]
    if not configs or not all(configs):
        return None
    config: Json = report.model_dump(include={"proxy_location", "target_capacity"}, exclude_none=True)
    for name, options in {"http_options": report.http_options, "grpc_options": report.grpc_options}.items():
        if options is not None:
            config[name] = json.loads(options or "{}")
    config["applications"] = [json.loads(each) for each in configs if each]
    capacity = None if stated_capacity is None else round(config.pop("target_capacity", stated_capacity))
    text = json.dumps(config, sort_keys=True)
    return (
        None
        if "<redacted>" in text
        else AppliedConfig(digest(text), capacity, report.applied_config_id, text)
    )
