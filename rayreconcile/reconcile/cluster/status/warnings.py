"""Warnings about a running cluster, which its status has no field for."""

from collections.abc import Iterator

from rayreconcile.actions import Action, RecordEvent
from rayreconcile.reconcile.cluster.lifecycle.head import is_spent, lost_autoscaler
from rayreconcile.reconcile.cluster.lifecycle.replicas import fill_in_replicas
from rayreconcile.reconcile.cluster.lifecycle.scaling import stuck_head
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.spec import ALL_OF_IPV4, dashboard_host
from rayreconcile.reconcile.cluster.status.conditions import STUCK_HEAD
from rayreconcile.reconcile.cluster.status.rollout import roll_remarks
from rayreconcile.reconcile.cluster.validation.advice import advise_on_edit, queue_warnings


def warnings(found: Survey) -> Iterator[Action]:
    cluster, head = found.cluster, found.pods.head
    # A child's owner gets this warning, and filling in `replicas` changes what Kueue counts.
    if not (cluster.controller or fill_in_replicas(cluster, found.targets)):
        yield from queue_warnings(cluster, cluster.spec)
    if head:
        yield from advise_on_edit(cluster, found.settings)
    if head and lost_autoscaler(cluster, head) and not is_spent(cluster, head):
        message = "The autoscaler has ended and cannot restart. Delete the head pod when its work can be lost"
        yield RecordEvent("Warning", "AutoscalerEnded", message)
    yield from roll_remarks(found)
    if stuck := stuck_head(found):
        yield RecordEvent("Warning", STUCK_HEAD, stuck)
    if head and ":" in head.status.pod_ip and dashboard_host(cluster.spec) == ALL_OF_IPV4:
        message = (
            "The head has an IPv6 address, and its dashboard listens on IPv4 alone. Set dashboard-host to "
            '"::" in its rayStartParams and replace the pod. Serve needs the same in http_options.host'
        )
        yield RecordEvent("Warning", "DashboardNotOnIPv6", message)
    stated, running = auth.stated_mode(cluster.spec, found.settings), auth.auth_mode(cluster, found.settings)
    if stated and stated != running:
        message = f"The authentication mode stays {running} until the head pod is replaced"
        yield RecordEvent("Warning", "AuthenticationUnchanged", message)
