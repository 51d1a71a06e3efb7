"""The RayCluster reconciler."""

from rayreconcile.actions import Action
from rayreconcile.actions import RecordEvent as RecordEvent
from rayreconcile.reconcile.cluster.children import (
    ensure_children,
    prepare_pods,
    redis_cleanup,
    release_gang,
)
from rayreconcile.reconcile.cluster.children.disruption_budgets import limit_evictions
from rayreconcile.reconcile.cluster.children.exclusive_storage import remember_storage
from rayreconcile.reconcile.cluster.kept_auth import keep_mode
from rayreconcile.reconcile.cluster.lifecycle.expiry import outlook
from rayreconcile.reconcile.cluster.lifecycle.head import is_spent as is_spent
from rayreconcile.reconcile.cluster.lifecycle.head import lost_autoscaler as lost_autoscaler
from rayreconcile.reconcile.cluster.lifecycle.quota import switch_workloads
from rayreconcile.reconcile.cluster.lifecycle.replicas import fill_in_replicas
from rayreconcile.reconcile.cluster.lifecycle.revisions import stamp_inherited
from rayreconcile.reconcile.cluster.lifecycle.rolling import note_join_terms
from rayreconcile.reconcile.cluster.lifecycle.scaling import scale
from rayreconcile.reconcile.cluster.lifecycle.sleep import acknowledge_idle_deletion, wake_for_jobs
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey, remember, survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import (
    Suspension,
    await_pods,
    stored_suspension,
    suspend_cluster,
)
from rayreconcile.reconcile.cluster.members import adopt
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.state import ClusterState
from rayreconcile.reconcile.cluster.status import report
from rayreconcile.reconcile.cluster.status.warnings import warnings
from rayreconcile.reconcile.cluster.validation.advice import queue_warnings as queue_warnings
from rayreconcile.reconcile.ownership import shed_bookkeeping, skip_if_managed_elsewhere
from rayreconcile.reconcile.phases import Lane as Lane
from rayreconcile.reconcile.phases import Phases
from rayreconcile.reconcile.phases import Prerequisite as Prerequisite
from rayreconcile.reconcile.phases import combined as combined
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayCluster


def reconcile_cluster(
    desired: RayCluster, observed: ClusterState, settings: Settings = DEFAULTS
) -> list[Action]:
    """The actions that bring a RayCluster closer to its spec. A settled cluster yields none that writes."""
    if skipped := skip_if_managed_elsewhere(desired.spec.managed_by):
        return skipped
    if desired.terminating:
        return acknowledge_idle_deletion(desired) or redis_cleanup.finalize(desired, observed, settings)
    if waking := wake_for_jobs(desired, observed.selecting_jobs):
        return waking

    found = survey(desired, observed, settings)
    if found.pods.orphans:
        return adopt(desired, found.pods.orphans)
    expiry = outlook(found).phases + Phases(retire=switch_workloads(desired, observed))
    return (_decide(found) + expiry + Phases(record=_shed_bookkeeping(desired, observed))).in_order()


def _shed_bookkeeping(cluster: RayCluster, observed: ClusterState) -> list[Action]:
    labelled = (cluster, observed.ingress, observed.route, *observed.gang_objects)
    return [action for each in labelled if each for action in shed_bookkeeping(each)]


def _decide(found: Survey) -> Phases:
    cluster, settings = found.cluster, found.settings
    vacating = [
        *suspend_cluster(cluster, found.observed.pods, settings),
        *await_pods(cluster, found.pods, found.observed.now),
    ]
    if found.problem:
        # Suspension goes on regardless: it needs nothing from the spec, and a queue may be waiting for it.
        status = [found.problem.event, *report(found)]
        mode = auth.mode_to_keep(cluster, found.pods, settings)
        return Phases(
            record=keep_mode(cluster, cluster.spec, mode, settings, lane=Lane.BOOKKEEPING),
            status=status,
            retire=vacating,
            prerequisites=[*release_gang(found), *limit_evictions(found)],
        )

    found, storage = remember_storage(found)
    found, notes = remember(found)
    recorded = Phases(record=storage) + Phases(
        record=[*redis_cleanup.protect(cluster, settings), *notes, *fill_in_replicas(cluster, found.targets)]
    )
    if found.suspension is Suspension.NONE and stored_suspension(cluster) is Suspension.NONE:
        return recorded + _run(found)
    upkeep = [*release_gang(found), *limit_evictions(found), *ensure_children(found).actions]
    return recorded + Phases(status=report(found), retire=vacating, prerequisites=upkeep)


def _run(found: Survey) -> Phases:
    pods = scale(found)
    needs, creates = prepare_pods(found, pods.create)
    mode, kept_mode = auth.auth_mode(found.cluster, found.settings), auth.kept_mode(found.cluster)
    stamps = stamp_inherited(found.pods, found.revisions, mode, kept_mode)
    return Phases(
        record=[
            *stamps,
            *(note_join_terms(found.cluster, found.pods, found.outdated) if found.rolls else ()),
        ],
        status=[*report(found, waiting_for=needs.waiting_for), *warnings(found)],
        retire=pods.retire,
        prerequisites=[*limit_evictions(found), *needs.actions],
        create=() if needs.waiting_for else creates,
    )
