"""Keeps a head in the serve Service for as long as its proxy answers."""

from datetime import datetime, timedelta

from rayreconcile.actions import Action, Patch, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.observation import Answered, NotAsked
from rayreconcile.reconcile.phases import Lane
from rayreconcile.reconcile.service.notes import annotate, noted_time
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayService

PATIENCE = timedelta(seconds=10)


def worth_probing(service: RayService, view: ClusterView) -> bool:
    """A head has no proxy before Serve has started on it."""
    head = view.members.head
    if service.spec.exclude_head_pod_from_serve_svc or not (head and head.status.pod_ip):
        return False
    return head.labels.get(keys.SERVE) == "true" or bool(view.report and view.report.applications)


def label_head(service: RayService, view: ClusterView, now: datetime) -> list[Action]:
    if (head := view.members.head) is None:
        return []
    if service.spec.exclude_head_pod_from_serve_svc:
        return _label(head, serving=False)
    match view.proxy:
        case NotAsked():
            return []
        case Answered(healthy):
            return _label(head, serving=healthy)
    if head.labels.get(keys.SERVE) != "true":
        return []
    # One lost probe says more of our own network than of the head.
    if (since := noted_time(head, keys.PROXY_SILENT_SINCE)) is None:
        return [annotate(head, {keys.PROXY_SILENT_SINCE: timestamp(now)})]
    return [WakeAt(since + PATIENCE)] if now < since + PATIENCE else _label(head, serving=False)


def _label(head: Pod, *, serving: bool) -> list[Action]:
    value, silent = str(serving).lower(), keys.PROXY_SILENT_SINCE in head.annotations
    if head.labels.get(keys.SERVE) == value:
        return [annotate(head, {keys.PROXY_SILENT_SINCE: None})] if silent else []
    metadata = {"labels": {keys.SERVE: value}} | (
        {"annotations": {keys.PROXY_SILENT_SINCE: None}} if silent else {}
    )
    return [
        Patch(head.ref, {"metadata": metadata}, subject="HeadPodServeLabel", lane=Lane.of_object(head.name))
    ]
