"""Brings one cluster to a Serve config, and says how far it is."""

import json
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache

from rayreconcile.actions import Action, ApplyServeConfig, RecordEvent, WakeAt
from rayreconcile.manifests import ManifestError, load_embedded_yaml
from rayreconcile.reconcile.cluster.status.conditions import HEAD_READY
from rayreconcile.reconcile.cluster.status.holdup import holdup
from rayreconcile.reconcile.observation import NotAsked, Unreachable
from rayreconcile.reconcile.service.queries import DEFAULT_APPLICATION, ApplicationReport, ServeReport
from rayreconcile.reconcile.service.serve.applied import AppliedConfig, config_id, digest
from rayreconcile.reconcile.service.state import ClusterView
from rayreconcile.reconcile.service.status import INVALID_CONFIG, REJECTED_CONFIG
from rayreconcile_api.base import Json
from rayreconcile_api.meta import find_condition

RESEND_PAUSE = timedelta(seconds=10)
FIRST_PAUSE = timedelta(seconds=1)
LONGEST_PAUSE = timedelta(minutes=1)
_REFUSALS = (400, 413, 422)
# A traceback ends with its point.
CAUSE_CHARACTERS = 1000

APPLIED, APPLYING, ASKING = "Applied", "Applying", "Asking"
INVALID, REJECTED = INVALID_CONFIG, REJECTED_CONFIG


@dataclass(frozen=True)
class Progress:
    reason: str
    waiting: str = ""
    """What keeps the cluster from being ready. Empty once all applications run under the config."""
    actions: tuple[Action, ...] = ()

    @property
    def stuck(self) -> bool:
        return self.reason not in (APPLIED, APPLYING, ASKING)


@lru_cache(maxsize=16)  # Every pass needs it, and YAML takes thirty times as long to read.
def _as_json(text: str) -> str:
    return json.dumps(load_embedded_yaml(text))


@lru_cache(maxsize=16)  # One pass looks at a text many times.
def config_fault(text: str) -> str:
    try:
        config = load_embedded_yaml(text)
    except ManifestError as error:
        return f"serveConfigV2 is not YAML: {error}"
    if config is None:
        return "serveConfigV2 is empty"
    return "" if isinstance(config, dict) else "serveConfigV2 must be a mapping that lists applications"


def failed_deployment(view: ClusterView) -> str:
    """Ray accepts a config before it has tried to import the code."""
    applications = sorted(view.report.applications.items()) if view.report else ()
    failed = (_describe(view.name, *each) for each in applications if each[1].status == "DEPLOY_FAILED")
    return next(failed, "")


def rejection(view: ClusterView, text: str) -> str:
    """What Ray has against this text. If it has found the text invalid, it is not sent to that head again."""
    failure = view.serve.failure
    if failure and failure.code in _REFUSALS and isinstance(sent := failure.action, ApplyServeConfig):
        return failure.message if text in (sent.text, sent.in_place_of) else ""
    return ""


def _next_try(view: ClusterView) -> datetime | None:
    """When a config that was refused for a cause that may pass is sent again."""
    failure = view.serve.failure
    if not (failure and failure.code in _REFUSALS and isinstance(sent := failure.action, ApplyServeConfig)):
        return None
    pause: timedelta = FIRST_PAUSE * 2 ** min(sent.refusals, 16)
    return None if failure.permanent else sent.time + min(pause, LONGEST_PAUSE)


def apply_config(
    view: ClusterView, known: AppliedConfig | None, text: str, capacity: int | None, now: datetime
) -> Progress:
    """Without a `text`, or with one that Ray rejects, the cluster keeps the config that it has."""
    next_try = _next_try(view)
    progress = _apply(view, known, text, capacity, now, again=next_try is not None and now >= next_try)
    if next_try and now < next_try:
        return replace(progress, actions=(*progress.actions, WakeAt(next_try)))
    return progress


def _apply(
    view: ClusterView,
    known: AppliedConfig | None,
    text: str,
    capacity: int | None,
    now: datetime,
    *,
    again: bool,
) -> Progress:
    if (report := view.report) is None or view.query is None:
        return _silence(view)
    refused = rejection(view, text) if text and not again else ""
    kept = known.text if known else ""
    chosen = kept if refused or not text else text
    if not chosen or config_fault(chosen):
        return Progress(REJECTED if refused else "NoServeConfig", f"{view.name} has no usable Serve config")
    command = ApplyServeConfig(view.query, _body(chosen, capacity), chosen, capacity, time=now)
    if known and (known.digest, known.capacity) == (digest(chosen), capacity):
        if _bears_out(report, known, command.body):
            waiting = _not_running(view.name, report)
            cause = waiting and holdup(view.cluster, view.members.live)
            return Progress(APPLIED, waiting + (cause and f". {cause}"))
        if isinstance(sent := view.serve.accepted, ApplyServeConfig) and now < sent.time + RESEND_PAUSE:
            return replace(_applying(view), actions=(WakeAt(sent.time + RESEND_PAUSE),))
    return _send(view, replace(command, in_place_of=text if refused else ""), again=again)


def announce(view: ClusterView, known: AppliedConfig | None, before: AppliedConfig | None) -> list[Action]:
    """The events for what became of the latest command. `before` is the config that is noted."""
    if (failure := view.serve.failure) and isinstance(sent := failure.action, ApplyServeConfig):
        only_capacity = known is not None and known.digest == digest(sent.text)
        subject = "TargetCapacity" if only_capacity and sent.capacity is not None else "ServeApplications"
        return [
            RecordEvent("Warning", f"FailedToUpdate{subject}", f"{view.name}: {failure.message}", "Update")
        ]
    if not (view.serve.accepted and known) or known == before:
        return []
    if before and before.digest == known.digest:
        message = f"Set the target capacity of {view.name} to {known.capacity or 0}%"
        reason = "UpdatedServeTargetCapacity"
    else:
        message, reason = f"Sent Serve config {known.digest} to {view.name}", "UpdatedServeApplications"
    return [RecordEvent("Normal", reason, message, "Update")]


def _send(view: ClusterView, command: ApplyServeConfig, *, again: bool) -> Progress:
    failure = view.serve.failure
    if not (failure and isinstance(sent := failure.action, ApplyServeConfig)):
        return replace(_applying(view), actions=(command,))
    command = replace(command, refusals=sent.refusals + 1)
    if sent.body != command.body:
        return replace(_applying(view), actions=(command,))
    message = f"{view.name} does not take its Serve config: {failure.message}"
    if failure.permanent or failure.code in _REFUSALS:
        return Progress(REJECTED, message, (command,) if again else ())
    return Progress("SendFailed", message, (command,))


def _applying(view: ClusterView) -> Progress:
    return Progress(APPLYING, f"{view.name} is getting its Serve config")


def _silence(view: ClusterView) -> Progress:
    head = view.members.head
    if view.cluster.spec.suspend:
        return Progress("RayClusterSuspended", f"{view.name} is suspended")
    if head is None or not head.ready:
        stated = find_condition(view.cluster.status.conditions, HEAD_READY)
        cause = holdup(view.cluster, ()) or (stated.message if stated else "")
        return Progress(
            "HeadNotReady", f"the head of {view.name} is not ready{f': {cause}' if cause else ''}"
        )
    if view.query is None:
        return Progress("DashboardUnreachable", f"the head of {view.name} has no port named dashboard")
    if isinstance(view.serve, NotAsked):
        return Progress(ASKING, f"the dashboard of {view.name} has yet to answer")
    cause = view.serve.message if isinstance(view.serve, Unreachable) else "it does not know Serve"
    return Progress("DashboardUnreachable", f"the dashboard of {view.name} fails: {cause}")


def _body(text: str, capacity: int | None) -> Json:
    override = {} if capacity is None else {"target_capacity": capacity}
    body: Json = {"config_id": config_id(digest(text), capacity)} | json.loads(_as_json(text)) | override
    return body


def _bears_out(report: ServeReport, known: AppliedConfig, body: Json) -> bool:
    """False once the head has restarted, or somebody has deployed something else on it."""
    listed = body.get("applications")
    applications = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    present = {name for name, each in report.applications.items() if each.status != "DELETING"}
    complete = all(str(each.get("name") or DEFAULT_APPLICATION) in present for each in applications)
    resized = known.capacity is not None and report.target_capacity not in (None, known.capacity)
    return complete and not resized and not report.denies(known.echo)


def _not_running(cluster_name: str, report: ServeReport) -> str:
    if not report.applications:
        return f"{cluster_name} has no applications"
    applications = sorted(report.applications.items())
    return next((_describe(cluster_name, *each) for each in applications if each[1].status != "RUNNING"), "")


def _describe(cluster_name: str, name: str, application: ApplicationReport) -> str:
    cause = f": {application.message[-CAUSE_CHARACTERS:]}" if application.message else ""
    return f"application {name} on {cluster_name} is {application.status}{cause}"
