"""Ways to break each guard that the invariants rest on."""

from dataclasses import replace
from datetime import timedelta
from pkgutil import resolve_name
from unittest.mock import patch

from tests.model.invariants import MULTIKUEUE


def disabled(name, result=None):
    return patch(f"rayreconcile.{name}", lambda *_, **__: result)


def altered(name, change):
    """`change` gets the real function, and then its arguments."""
    real = resolve_name(f"rayreconcile.{name}")
    return patch(f"rayreconcile.{name}", lambda *arguments, **_: change(real, *arguments))


def _without_uid(real, action):
    request = real(action)
    return (
        replace(request, body=request.body | {"preconditions": {}}) if request.method == "DELETE" else request
    )


def _blind_to_pods(real, attempt):
    return real(replace(attempt, observed=replace(attempt.observed, pods=())))


def _keeping_the_missing(real, store, listed, version):
    real(store, [*store, *listed], version)


def _sparing_none(real, service, observed):
    return real(service, observed, roles=())


BREAKAGES = {
    "a pass reads its own writes": lambda: disabled("runtime.cache.store.Store.written"),
    "a create without a reply is looked up": lambda: disabled("runtime.rules.passes._uncertain_creates", []),
    "a delete names its UID": lambda: altered("runtime.rules.writes.request_for", _without_uid),
    "a write names its version": lambda: disabled("runtime.requests._guard", []),
    "a failure stops what follows": lambda: disabled("runtime.rules.sequencing.Sequence._stopped", False),
    "a change wakes its readers": lambda: disabled("runtime.subscriptions.Subscriptions.announce"),
    "a new list shows what has gone": lambda: altered(
        "runtime.cache.store.Store.replace", _keeping_the_missing
    ),
    "labels do not make a pod ours": lambda: patch("rayreconcile_api.meta.Object.owns", lambda *_: True),
    "a new head waits for the old": lambda: disabled(
        "reconcile.cluster.lifecycle.head.former_heads", ([], [])
    ),
    "a roll counts what is unavailable": lambda: disabled(
        "reconcile.cluster.lifecycle.rolling.is_available", True
    ),
    "replicas keep within their bounds": lambda: altered(
        "reconcile.cluster.lifecycle.replicas.replica_target", lambda _, group, *__: group.replicas
    ),
    "a cluster waits for terminating pods": lambda: altered(
        "reconcile.cluster.lifecycle.survey.next_suspension",
        lambda real, cluster, pods, now: real(cluster, replace(pods, leaving=[]), now),
    ),
    "a job waits for the pods of its cluster": lambda: altered(
        "reconcile.job.stages.suspension.dismantle", _blind_to_pods
    ),
    "a job waits until Ray has stopped it": lambda: disabled(
        "reconcile.job.stages.suspension._may_run", False
    ),
    "a service waits for the pods of its clusters": lambda: disabled("reconcile.service.spec.names_cluster"),
    "the head is recorded before a submission": lambda: disabled(
        "reconcile.job.stages.running.submitted_to_another_head", False
    ),
    "a submitter knows its session": lambda: altered(
        "reconcile.job.stages.starting.create_submitter", lambda real, attempt, _: real(attempt, "")
    ),
    "a sidecar's head is not replaced": lambda: disabled(
        "reconcile.cluster.lifecycle.head.may_replace_head", True
    ),
    "a sidecar's head is claimed before it is made": lambda: disabled(
        "reconcile.cluster.lifecycle.head_claim._head_submits", False
    ),
    "only a spare cluster is retired": lambda: altered("reconcile.service.retire", _sparing_none),
    "a cluster keeps the capacity for its requests": lambda: altered(
        "reconcile.service.upgrade.incremental.next_split",
        lambda real, *given: replace(real(*given), loser=0),
    ),
    "an upgrade waits for the gateway": lambda: disabled("reconcile.service.traffic.gateway.not_routing", ""),
    "a stuck pod is waited for only until its deadline": lambda: disabled(
        "reconcile.cluster.health.deletion_deadline"
    ),
    "a head that must be gone first is named": lambda: patch(
        "rayreconcile.reconcile.cluster.lifecycle.scaling.is_overdue", lambda *_: False
    ),
    "only the API server's own refusal is final": lambda: patch(
        "rayreconcile.runtime.errors.ApiError.authoritative", True
    ),
    "only Ray's own 404 counts": lambda: patch(
        "rayreconcile.endpoints.Reply.denies_job", property(lambda reply: reply.code == 404)
    ),
    "a lost node gets a minute": lambda: patch(
        "rayreconcile.reconcile.job.head.SILENCE_PATIENCE", timedelta(0)
    ),
    "health says nothing that the status does not": lambda: altered(
        "reconcile.cluster.status.cluster_health",
        lambda real, found, *rest: replace(real(found, *rest), message=str(len(found.pods.leaving))),
    ),
    "a cluster's health follows its pods": lambda: disabled(
        "reconcile.cluster.status.verdict.all_ready", False
    ),
    "managedBy is obeyed": lambda: patch("rayreconcile.reconcile.ownership.OUR_MANAGER", MULTIKUEUE),
    "a status is compared before it is written": lambda: altered(
        "reconcile.cluster.status.merge_conditions", lambda real, _, *rest: real((), *rest)
    ),
}
