"""The optional things that must be in place before a pod starts: certificates, policies and the gang."""

from collections.abc import Sequence

from rayreconcile.actions import Action
from rayreconcile.reconcile.cluster.certificates import ensure_certificates
from rayreconcile.reconcile.cluster.gang import cluster_gang, place_pods
from rayreconcile.reconcile.cluster.network_policy import ensure_policies
from rayreconcile.reconcile.cluster.survey import Survey
from rayreconcile.reconcile.cluster.suspension import Phase
from rayreconcile.reconcile.prerequisite import Prerequisite, combined
from rayreconcile.reconcile.scheduling import Gang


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
