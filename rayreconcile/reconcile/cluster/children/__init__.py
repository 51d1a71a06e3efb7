"""Which other objects exist? Services, RBAC, the token, storage, certificates, policies and the gang."""

from collections.abc import Sequence
from datetime import timedelta

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile.cluster.children.auth import ensure_secret
from rayreconcile.reconcile.cluster.children.certificates import ensure_certificates
from rayreconcile.reconcile.cluster.children.exclusive_storage import await_storage
from rayreconcile.reconcile.cluster.children.gang import cluster_gang, place_pods
from rayreconcile.reconcile.cluster.children.ingress import expose_dashboard
from rayreconcile.reconcile.cluster.children.network_policy import ensure_policies
from rayreconcile.reconcile.cluster.children.rbac import ensure_permissions, lacks_named_account
from rayreconcile.reconcile.cluster.children.services import await_head_service, ensure_services
from rayreconcile.reconcile.cluster.children.storage import ensure_claim
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Suspension
from rayreconcile.reconcile.cluster.pod import autoscaler
from rayreconcile.reconcile.ownership import left_by_predecessor
from rayreconcile.reconcile.phases import Prerequisite, combined
from rayreconcile.reconcile.scheduling import Gang

# Secrets and ServiceAccounts are not watched, so only looking again shows a change in them.
LOOK_AGAIN = timedelta(seconds=2)


def ensure_children(found: Survey) -> Prerequisite:
    """Those that a cluster keeps also while it is suspended."""
    cluster, observed, settings, head = found.cluster, found.observed, found.settings, found.pods.head
    support = [
        *expose_dashboard(cluster, observed, settings),
        *ensure_permissions(cluster, observed, head_running=head is not None),
        *ensure_secret(cluster, observed.auth_secret, settings),
        *ensure_services(cluster, observed, head, settings),
        *ensure_claim(cluster, observed.gcs_claim),
    ]
    return combined(Prerequisite(support), ensure_certificates(found), ensure_policies(found))


def _await_access(found: Survey) -> Prerequisite:
    cluster, observed = found.cluster, found.observed
    look_again = WakeAt(observed.now + LOOK_AGAIN)
    if found.pods.head is None and lacks_named_account(cluster, observed):
        reason = f"Waiting for the head's ServiceAccount {autoscaler.account_name(cluster)} to be created"
        return Prerequisite(
            [RecordEvent("Warning", "AutoscalerServiceAccountNotFound", reason), look_again], reason
        )
    # A pod would otherwise start with a token or an account that is about to vanish.
    for child in filter(None, (observed.auth_secret, observed.service_account, observed.gcs_claim)):
        if left_by_predecessor(cluster, child):
            reason = f"Waiting for the {child.resource.kind} of a deleted cluster of this name to go"
            return Prerequisite([look_again], reason)
    return Prerequisite()


def prepare_pods(found: Survey, creates: Sequence[Action]) -> tuple[Prerequisite, Sequence[Action]]:
    """What the pods of a running cluster need first, and their creates as the scheduler wants them."""
    names = combined(await_storage(found), await_head_service(found.cluster, found.observed))
    needs = combined(_await_access(found), names, ensure_children(found))
    if (scheduler := found.settings.scheduler) is None:
        return needs, creates
    gang = cluster_gang(found.cluster, found.settings, found.targets)
    reservation = scheduler.reserve(gang, found.observed.gang_objects)
    return combined(needs, reservation), place_pods(creates, gang, scheduler)


def release_gang(found: Survey) -> Sequence[Action]:
    """Only once the last pod is gone: a smaller gang would let the scheduler start those still pending."""
    scheduler = found.settings.scheduler
    if scheduler is None or found.suspension is not Suspension.COMPLETE:
        return ()
    return scheduler.reserve(Gang(owner=found.cluster), found.observed.gang_objects).actions
