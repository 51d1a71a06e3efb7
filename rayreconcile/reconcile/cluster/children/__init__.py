"""Which other objects exist? Services, RBAC, the token, storage, certificates, policies and the gang."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile.cluster.children.auth import ensure_secret
from rayreconcile.reconcile.cluster.children.certificates import ensure_certificates
from rayreconcile.reconcile.cluster.children.gang import cluster_gang, place_pods
from rayreconcile.reconcile.cluster.children.ingress import expose_dashboard
from rayreconcile.reconcile.cluster.children.network_policy import ensure_policies
from rayreconcile.reconcile.cluster.children.rbac import ensure_permissions, lacks_named_account
from rayreconcile.reconcile.cluster.children.services import ensure_services
from rayreconcile.reconcile.cluster.children.storage import ensure_claim
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.lifecycle.suspension import Phase
from rayreconcile.reconcile.cluster.pod import autoscaler
from rayreconcile.reconcile.ownership import left_by_predecessor
from rayreconcile.reconcile.phases import Prerequisite, combined
from rayreconcile.reconcile.scheduling import Gang

# Secrets and ServiceAccounts are not watched, so only looking again shows a change in them.
LOOK_AGAIN = timedelta(seconds=2)


@dataclass(frozen=True)
class Hold:
    """Why no pod may be created yet."""

    reason: str
    actions: tuple[Action, ...] = ()


def ensure_support(found: Survey) -> list[Action]:
    cluster, observed, settings, head = found.cluster, found.observed, found.settings, found.pods.head
    return [
        *expose_dashboard(cluster, observed, settings),
        *ensure_permissions(cluster, observed, head_running=head is not None),
        *ensure_secret(cluster, observed.auth_secret, settings),
        *ensure_services(cluster, observed, head, settings),
        *ensure_claim(cluster, observed.gcs_claim),
    ]


def hold_on_pods(found: Survey) -> Hold | None:
    cluster, observed = found.cluster, found.observed
    look_again = WakeAt(observed.now + LOOK_AGAIN)
    if found.pods.head is None and lacks_named_account(cluster, observed):
        reason = f"Waiting for the head's ServiceAccount {autoscaler.account_name(cluster)} to be created"
        return Hold(reason, (RecordEvent("Warning", "AutoscalerServiceAccountNotFound", reason), look_again))
    # A pod would otherwise start with a token or an account that is about to vanish.
    for child in filter(None, (observed.auth_secret, observed.service_account, observed.gcs_claim)):
        if left_by_predecessor(cluster, child):
            reason = f"Waiting for the {child.resource.kind} of a deleted cluster of this name to go"
            return Hold(reason, (look_again,))
    return None


def prepare_pods(found: Survey, creates: Sequence[Action]) -> tuple[Prerequisite, list[Action]]:
    """What the pods of a running cluster need first, and their creates as the scheduler wants them."""
    if (scheduler := found.settings.scheduler) is None:
        return protect(found), list(creates)
    gang = cluster_gang(found.cluster, found.settings, found.targets)
    reservation = scheduler.reserve(gang, found.observed.gang_objects)
    return combined(protect(found), reservation), place_pods(creates, gang, scheduler)


def protect(found: Survey) -> Prerequisite:
    return combined(ensure_certificates(found), ensure_policies(found))


def release_gang(found: Survey) -> Sequence[Action]:
    """Only once the last pod is gone: a smaller gang would let the scheduler start those still pending."""
    scheduler = found.settings.scheduler
    if scheduler is None or found.phase is not Phase.SUSPENDED:
        return ()
    return scheduler.reserve(Gang(owner=found.cluster), found.observed.gang_objects).actions
