"""The objects that a cluster's pods rely on."""

from dataclasses import dataclass
from datetime import timedelta

from rayreconcile.actions import Action, RecordEvent, WakeAt
from rayreconcile.reconcile.cluster import auth, autoscaler
from rayreconcile.reconcile.cluster.gcs_claim import ensure_claim
from rayreconcile.reconcile.cluster.ingress import expose_dashboard
from rayreconcile.reconcile.cluster.services import ensure_services
from rayreconcile.reconcile.cluster.survey import Survey
from rayreconcile.reconcile.ownership import left_by_predecessor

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
        *autoscaler.ensure_permissions(cluster, observed, head_running=head is not None),
        *auth.ensure_secret(cluster, observed.auth_secret, settings),
        *ensure_services(cluster, observed, head, settings),
        *ensure_claim(cluster, observed.gcs_claim),
    ]


def hold_on_pods(found: Survey) -> Hold | None:
    cluster, observed = found.cluster, found.observed
    look_again = WakeAt(observed.now + LOOK_AGAIN)
    if found.pods.head is None and autoscaler.lacks_named_account(cluster, observed):
        reason = f"Waiting for the head's ServiceAccount {autoscaler.account_name(cluster)} to be created"
        return Hold(reason, (RecordEvent("Warning", "AutoscalerServiceAccountNotFound", reason), look_again))
    # A pod would otherwise start with a token or an account that is about to vanish.
    for child in filter(None, (observed.auth_secret, observed.service_account, observed.gcs_claim)):
        if left_by_predecessor(cluster, child):
            reason = f"Waiting for the {child.resource.kind} of a deleted cluster of this name to go"
            return Hold(reason, (look_again,))
    return None
