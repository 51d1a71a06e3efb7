"""The RayCluster reconciler."""

from collections.abc import Iterator

from rayreconcile.actions import Action, RecordEvent
from rayreconcile.reconcile.cluster.children import (
    Hold,
    ensure_support,
    hold_on_pods,
    prepare_pods,
    protect,
    redis_cleanup,
    release_gang,
)
from rayreconcile.reconcile.cluster.lifecycle.head import is_spent, lost_autoscaler
from rayreconcile.reconcile.cluster.lifecycle.replicas import fill_in_replicas
from rayreconcile.reconcile.cluster.lifecycle.revisions import stamp_inherited
from rayreconcile.reconcile.cluster.lifecycle.scaling import scale
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey, remember, survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Phase, stored_phase, suspend_cluster
from rayreconcile.reconcile.cluster.members import adopt
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cluster.status import report
from rayreconcile.reconcile.cluster.validation.advice import queue_warnings
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayCluster


def reconcile_cluster(
    desired: RayCluster, observed: ClusterState, settings: Settings = DEFAULTS
) -> list[Action]:
    """The actions that bring a RayCluster closer to its spec. A settled cluster yields none that writes."""
    if skipped := skip_if_managed_elsewhere(desired.spec.managed_by):
        return skipped
    if desired.terminating:
        return redis_cleanup.finalize(desired, observed, settings)

    found = survey(desired, observed, settings)
    if found.pods.orphans:
        return adopt(desired, found.pods.orphans)
    vacating = suspend_cluster(desired, observed.pods, settings)
    if found.problem:
        # Suspension goes on regardless: it needs nothing from the spec, and a queue may be waiting for it.
        return [found.problem.event, *report(found), *vacating, *release_gang(found)]

    found, notes = remember(found)
    own = [*redis_cleanup.protect(desired, settings), *notes, *fill_in_replicas(desired, found.targets)]
    if found.phase is Phase.RUNNING and stored_phase(desired) is Phase.RUNNING:
        return [*own, *_run(found)]
    upkeep = [*release_gang(found), *ensure_support(found), *protect(found).actions]
    return [*own, *report(found), *vacating, *upkeep]


def _run(found: Survey) -> list[Action]:
    deletes, creates = scale(found)
    needs, creates = prepare_pods(found, creates)
    hold = hold_on_pods(found) or (Hold(needs.waiting_for) if needs.waiting_for else None)
    return [
        *report(found, waiting_for=hold.reason if hold else ""),
        *_warnings(found),
        *stamp_inherited(found.pods, found.revisions, auth.auth_mode(found.cluster, found.settings)),
        *deletes,
        *ensure_support(found),
        *needs.actions,
        *(hold.actions if hold else creates),
    ]


def _warnings(found: Survey) -> Iterator[Action]:
    cluster, head = found.cluster, found.pods.head
    # A child's owner gets this warning, and filling in `replicas` changes what Kueue counts.
    if not (cluster.controller or fill_in_replicas(cluster, found.targets)):
        yield from queue_warnings(cluster, cluster.spec)
    if head and lost_autoscaler(cluster, head) and not is_spent(cluster, head):
        message = "The autoscaler has ended and cannot restart. Delete the head pod when its work can be lost"
        yield RecordEvent("Warning", "AutoscalerEnded", message)
    stated, running = auth.stated_mode(cluster.spec, found.settings), auth.auth_mode(cluster, found.settings)
    if stated and stated != running:
        message = f"The authentication mode stays {running} until the head pod is replaced"
        yield RecordEvent("Warning", "AuthenticationUnchanged", message)
