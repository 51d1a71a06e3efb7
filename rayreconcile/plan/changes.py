"""Puts a dry run into words: its effects, and where it leaves the resource."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rayreconcile.actions import ApplyServeConfig, Create, Delete, Effect, Patch, StopJob, SubmitJob
from rayreconcile.plan.advice import selected_cluster
from rayreconcile.plan.dry_run import DryRun, Record
from rayreconcile.plan.redaction import redacted
from rayreconcile.plan.report import counted
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.lifecycle.expiry import EXPIRING
from rayreconcile.reconcile.cluster.lifecycle.sleep import is_asleep, wake_for_jobs
from rayreconcile.reconcile.cluster.status.draining import PODS_PREDATE_DRAIN, undrainable
from rayreconcile.reconcile.cluster.status.rollout import ROLLING, not_rolled
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.service.status import SPEC_APPLIED
from rayreconcile_api.base import Json
from rayreconcile_api.meta import find_condition
from rayreconcile_api.v1 import RayCluster, RayJob, RayService
from rayreconcile_api.v1.common import RayObject

_METADATA_VERBS = {
    "ownerReferences": "adopts",
    "finalizers": "changes the finalizers of",
    "labels": "labels",
    "annotations": "annotates",
}


@dataclass(frozen=True)
class _Sentence:
    """With a noun, it counts: `deletes`, `worker`, ` of small`."""

    start: str
    noun: str = ""
    end: str = ""

    def said(self, times: int) -> str:
        return f"{self.start} {counted(times, self.noun)}{self.end}" if self.noun else self.start


def describe(record: Record, family: list[Json], current: RayObject | None) -> list[str]:
    """`family` is the resource and its descendants as they were. It is empty for a new resource."""
    before = {(each["kind"], each["metadata"]["name"]): each for each in family}
    new = {(each.resource.kind, each.target.name) for each in record.created} - before.keys()
    sentences: Counter[_Sentence] = Counter()
    said: set[object] = set()
    for effect in record.effects:
        target = (
            (effect.target.resource.kind, effect.target.name) if isinstance(effect, Patch | Delete) else None
        )
        if isinstance(effect, Patch) and (target in new or not family):
            continue  # Part of making it.
        sentence = _sentence(effect, before.get(target or ("", "")))
        if sentence and (sentence, target) not in said:
            sentences[sentence] += 1
            said.add((sentence, target))
    for worker in (each for lacking in record.workers.values() for each in lacking):
        group = worker.manifest["metadata"]["labels"][keys.GROUP]
        sentences[_Sentence("creates", "worker", f" of {group}")] += worker.count
    details = [sentence.said(times) for sentence, times in sentences.items()]
    return [*_headlines(record, family, current), *details]


def _headlines(record: Record, family: list[Json], current: RayObject | None) -> Iterator[str]:
    clusters = [each for each in family if each["kind"] == "RayCluster"]
    serving = [each for each in clusters if "deletionTimestamp" not in each["metadata"]]
    made = {each.subject for each in record.created}
    emptied = any(isinstance(each, Delete) and each.subject == "Pod" for each in record.effects)
    if serving and ("RayCluster" in made or (emptied and "HeadPod" in made)):
        yield "replaces the cluster"
    if family and isinstance(current, RayJob):
        old, stage = (
            family[0].get("status", {}).get("jobDeploymentStatus"),
            current.status.job_deployment_status,
        )
        if stage and stage != old:
            cause = (
                f": {redacted(current.status.message)}"
                if current.status.reason and current.status.message
                else ""
            )
            yield f"takes the job from {old or 'New'} to {stage}{cause}"


def _sentence(effect: Effect, stored: Json | None) -> _Sentence | None:
    match effect:
        case Create(subject="HeadPod"):
            return _Sentence("creates the head pod")
        case Create():
            return _Sentence(f"creates {effect.resource.kind} {effect.target.name}")
        case Delete():
            return _deletion(effect, stored)
        case Patch(changes={"metadata": {"annotations": notes}}) if notes.get(keys.DELETE_AFTER):
            return _Sentence(f"deletes RayCluster {effect.target.name} after {notes[keys.DELETE_AFTER]}")
        case Patch():
            return _edit(effect)
        case SubmitJob():
            return _Sentence("submits the job to Ray")
        case StopJob():
            return _Sentence("stops the job in Ray")
        case ApplyServeConfig(query):
            cluster = query.endpoint.address.partition(".")[0].removesuffix("-head-svc")
            return _Sentence(f"sends the Serve config to {cluster}")
    return None


def _deletion(delete: Delete, stored: Json | None) -> _Sentence:
    kind, reason = delete.target.resource.kind, f": {delete.reason}" if delete.reason else ""
    labels = stored["metadata"].get("labels", {}) if stored else {}
    if kind != "Pod":
        return _Sentence(f"deletes {kind} {delete.target.name}{reason}")
    if labels.get(keys.NODE_TYPE) == "worker":
        return _Sentence("deletes", "worker", f" of {labels.get(keys.GROUP)}{reason}")
    return _Sentence(f"deletes the head pod{reason}")


def _edit(patch: Patch) -> _Sentence:
    """Names fields and never values."""
    if isinstance(patch.changes, list):
        paths = [each["path"].split("/")[1:] for each in patch.changes if each["op"] != "test"]
    else:
        fields = {key: value if isinstance(value, dict) else [""] for key, value in patch.changes.items()}
        paths = [[key, inner] for key, inners in fields.items() for inner in inners]
    own = dict.fromkeys(_dotted(path) for path in paths if path[0] != "metadata")
    marks = {path[1] for path in paths if path[0] == "metadata"}
    verb = next((verb for mark, verb in _METADATA_VERBS.items() if mark in marks), "changes")
    verb = f"changes {', '.join(own)} of" if own else verb
    kind = patch.target.resource.kind
    return _Sentence(verb, "pod") if kind == "Pod" else _Sentence(f"{verb} {kind} {patch.target.name}")


def _dotted(path: list[str]) -> str:
    parts = (f"[{each}]" if each.isdecimal() else f".{each}" for each in path if each not in ("", "-"))
    return "".join(parts).removeprefix(".")


def shortfalls(dry_run: DryRun, resource: RayObject) -> Iterator[str]:
    current = dry_run.current(resource)
    manager = current.to_wire().get("spec", {}).get("managedBy") if current else None
    if skip_if_managed_elsewhere(manager):
        yield f"{manager} manages it, so this operator leaves it alone"
        return
    if isinstance(current, RayService):
        applied = find_condition(current.status.conditions, SPEC_APPLIED)
        if applied and applied.status == "False" and applied.reason not in ("AwaitingCluster", ROLLING):
            yield applied.message
    if isinstance(current, RayJob) and current.status.job_deployment_status == "Waiting":
        yield "It waits for you to submit a job, and to set spec.jobId"
    for cluster in dry_run.clusters():
        if found := dry_run.surveys.get(cluster.name):
            yield from not_rolled(found).values()
            causes = undrainable(cluster, found.pods, dry_run.settings)
            yield from (message for reason, message in causes if reason == PODS_PREDATE_DRAIN)
        if cluster.status.reason.startswith("Waiting"):
            yield cluster.status.reason


def on_expiry(dry_run: DryRun, resource: RayObject) -> Iterator[str]:
    """When a cluster will end, that it sleeps, or that a job wakes it."""
    current = dry_run.current(resource)
    if isinstance(current, RayCluster):
        expiring = find_condition(current.status.conditions, EXPIRING)
        if expiring and (expiring.status == "True" or is_asleep(current)):
            yield expiring.message
    if isinstance(current, RayJob) and (name := selected_cluster(current)):
        selected = dry_run.objects.manifest(RayCluster.resource, current.namespace, name)
        if selected and wake_for_jobs(dry_run.objects.decoded(RayCluster, selected), [current]):
            yield f"It wakes RayCluster {name}, which is asleep"
