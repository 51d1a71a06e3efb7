"""Keeps a head in the serve Service for as long as its proxy answers."""

from datetime import datetime, timedelta

from rayreconcile.actions import Action, Patch, WakeAt
from rayreconcile.reconcile import names
from rayreconcile.reconcile.answers import Answered, NotAsked
from rayreconcile.reconcile.service.notes import annotate, noted_time
from rayreconcile.reconcile.service.state import Site
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayService

SILENT_SINCE = "rayreconcile/proxy-silent-since"
PATIENCE = timedelta(seconds=10)


def worth_probing(service: RayService, site: Site) -> bool:
    """A head has no proxy before Serve has started on it."""
    head = site.members.head
    if service.spec.exclude_head_pod_from_serve_svc or not (head and head.status.pod_ip):
        return False
    return head.labels.get(names.SERVE) == "true" or bool(site.report and site.report.applications)


def label_head(service: RayService, site: Site, now: datetime) -> list[Action]:
    if (head := site.members.head) is None:
        return []
    if service.spec.exclude_head_pod_from_serve_svc:
        return _label(head, serving=False)
    match site.proxy:
        case NotAsked():
            return []
        case Answered(healthy):
            return _label(head, serving=healthy)
    if head.labels.get(names.SERVE) != "true":
        return []
    # One lost probe says more of our own network than of the head.
    if (since := noted_time(head, SILENT_SINCE)) is None:
        return [annotate(head, {SILENT_SINCE: timestamp(now)}, lane=head.name)]
    return [WakeAt(since + PATIENCE)] if now < since + PATIENCE else _label(head, serving=False)


def _label(head: Pod, *, serving: bool) -> list[Action]:
    value, silent = str(serving).lower(), SILENT_SINCE in head.annotations
    if head.labels.get(names.SERVE) == value:
        return [annotate(head, {SILENT_SINCE: None}, lane=head.name)] if silent else []
    metadata = {"labels": {names.SERVE: value}} | ({"annotations": {SILENT_SINCE: None}} if silent else {})
    return [Patch(head.ref, {"metadata": metadata}, subject="HeadPodServeLabel", lane=head.name)]
