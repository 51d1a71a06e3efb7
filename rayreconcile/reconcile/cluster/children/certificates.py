"""Keeps a cluster's certificates in step with its pods, and holds pods back until there are some."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from rayreconcile.actions import Action, Create, Patch, RecordEvent, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.children.authority import LIFETIME, RENEWED_BEFORE, Link, chain_of_trust
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.pod import tls
from rayreconcile.reconcile.ownership import (
    child_manifest,
    child_metadata,
    is_foreign,
    name_taken,
    patch_metadata,
    plain_owner,
)
from rayreconcile.reconcile.phases import Lane, Prerequisite, combined
from rayreconcile_api.base import timestamp
from rayreconcile_api.meta import find_condition
from rayreconcile_api.security import Certificate, TlsSecret

FAILED = "MTLSFailedToReconcile"
EXPIRING = "MTLSCertificateExpiringSoon"
SECRET_KEYS = ("tls.crt", "tls.key", "ca.crt")

LOOK_AGAIN = timedelta(seconds=5)
"""For what is not watched: Secrets, and other people's objects."""
ISSUING_PATIENCE = timedelta(seconds=10)
EXPIRY_NOTICE = timedelta(hours=24)


def ensure_certificates(found: Survey) -> Prerequisite:
    if not tls.enabled(found.cluster):
        return Prerequisite(list(_leftovers(found)))
    links = chain_of_trust(found.cluster, found.settings, found.pods.live)
    chain = combined(*(_ensure_link(found, link) for link in links))
    failed = [each.message for each in found.observed.failures if each.action.lane == Lane.TLS]
    actions = [*chain.actions, *(RecordEvent("Warning", FAILED, each) for each in failed), *_aged_pods(found)]
    if chain.waiting_for:
        actions.append(RecordEvent("Normal", "MTLSCertsNotReady", chain.waiting_for))
    else:
        actions.append(RecordEvent("Normal", "MTLSPKIReady", "The cluster's certificates have been issued"))
    # The status shows a refused create only if nothing else claims the reason.
    waiting_for = f"Cannot request certificates: {failed[0]}" if failed else chain.waiting_for
    return Prerequisite(actions, chain.waiting_for and waiting_for)


def _ensure_link(found: Survey, link: Link) -> Prerequisite:
    cluster, observed = found.cluster, found.observed
    stored = observed.tls_object(link.model, link.name)
    if stored is None:
        metadata = child_metadata(cluster, link.name, _labels(found, link))
        create = Create(
            link.model.resource, child_manifest(link.model, metadata, spec=link.spec), lane=Lane.TLS
        )
        return Prerequisite([create], _awaiting(link) if link.is_leaf else "")
    look_again = Prerequisite([WakeAt(observed.now + LOOK_AGAIN)])
    if is_foreign(cluster, stored):
        return combined(name_taken(cluster, stored, FAILED), look_again)
    if not isinstance(stored, Certificate):
        return Prerequisite()

    secret = observed.tls_object(TlsSecret, link.secret_name)
    if secret and _of_earlier_certificate(secret, stored):
        secret = None  # Another authority signed it, and the garbage collector is about to take it.
    upkeep = [*_claim(secret, stored), *_expiry(stored, observed.now)]
    if not link.is_leaf:
        return Prerequisite(upkeep)
    update = _update(found, link, stored)
    # Beside a running head a reissue holds nothing up: each pod waits by itself for its address.
    usable = _unexpired(stored, observed.now) and (found.pods.head or (not update and _is_current(stored)))
    if not usable:
        return Prerequisite([*upkeep, *update], _awaiting(link))
    if not (secret and all(map(secret.data.get, SECRET_KEYS))):
        reason = f"Waiting for the Secret {link.secret_name} to hold {', '.join(SECRET_KEYS)}"
        return combined(Prerequisite([*upkeep, *update], reason), look_again)
    return Prerequisite([*upkeep, *update])


def _awaiting(link: Link) -> str:
    return f"Waiting for cert-manager to issue the Certificate {link.name}"


def _labels(found: Survey, link: Link) -> dict[str, str]:
    return spec.common_labels(found.cluster) | {keys.COMPONENT: link.component}


def _is_current(certificate: Certificate) -> bool:
    ready = find_condition(certificate.status.conditions, "Ready")
    if ready is None or ready.status != "True":
        return False
    return (ready.observed_generation or 0) >= certificate.metadata.generation


def _unexpired(certificate: Certificate, now: datetime) -> bool:
    return certificate.status.not_after is None or now < certificate.status.not_after


def _update(found: Survey, link: Link, stored: Certificate) -> list[Action]:
    labels, subjects = _labels(found, link), {key: link.spec[key] for key in ("dnsNames", "ipAddresses")}
    listed = {"dnsNames": sorted(stored.spec.dns_names), "ipAddresses": sorted(stored.spec.ip_addresses)}
    same_subjects = listed == {key: sorted(values) for key, values in subjects.items()}
    if same_subjects and labels.items() <= stored.labels.items():
        return []
    # An edit restarts the issuance under way, so during a scale-up none would ever finish.
    issuing = find_condition(stored.status.conditions, "Issuing")
    began = issuing.last_transition_time if issuing and issuing.status == "True" else None
    if began and found.observed.now < began + ISSUING_PATIENCE:
        return [WakeAt(began + ISSUING_PATIENCE)]
    message = f"Updating the names and addresses of the Certificate {link.name}"
    return [
        Patch(stored.ref, {"metadata": {"labels": labels}, "spec": subjects}, lane=Lane.TLS),
        RecordEvent("Normal", "MTLSCertificatesUpdated", message, "Update"),
    ]


def _of_earlier_certificate(secret: TlsSecret, certificate: Certificate) -> bool:
    owners = {each.uid for each in secret.metadata.owner_references if each.kind == "Certificate"}
    return bool(owners) and certificate.uid not in owners


def _claim(secret: TlsSecret | None, certificate: Certificate) -> list[Action]:
    """By default cert-manager leaves a Secret, and so a private key, behind when its Certificate goes."""
    if secret is None or any(each.uid == certificate.uid for each in secret.metadata.owner_references):
        return []
    owners = [*(each.to_wire() for each in secret.metadata.owner_references), plain_owner(certificate)]
    return [patch_metadata(secret, {"ownerReferences": owners}, lane=Lane.TLS)]


def _expiry(certificate: Certificate, now: datetime) -> list[Action]:
    if (end := certificate.status.not_after) is None:
        return []
    message = f"cert-manager has not renewed the Certificate {certificate.name}, which ends {timestamp(end)}"
    return [_warn_from(end - EXPIRY_NOTICE, message, now)]


def _aged_pods(found: Survey) -> list[Action]:
    """A pod runs on the certificate that was issued for its address. Renewal does not reach it."""
    births = [(born, pod.name) for pod in found.pods.live if (born := pod.metadata.creation_timestamp)]
    if not births:
        return []
    born, name = min(births)
    message = (
        f"The certificate that pod {name} started with ends about {timestamp(born + LIFETIME)}. "
        "Ray reads certificates only at start, so delete the pod before then"
    )
    return [_warn_from(born + LIFETIME - RENEWED_BEFORE, message, found.observed.now)]


def _warn_from(time: datetime, message: str, now: datetime) -> Action:
    return WakeAt(time) if now < time else RecordEvent("Warning", EXPIRING, message)


def _leftovers(found: Survey) -> Iterator[Action]:
    """The operator's role cannot delete them."""
    if found.observed.tls_objects:
        cluster = found.cluster
        selection = f"-n {cluster.namespace} -l {keys.CLUSTER}={cluster.name}"
        message = (
            "TLS is off, but its certificates remain until the cluster is deleted. Once no pod uses them, "
            f"you can run: kubectl delete certificates.cert-manager.io,issuers.cert-manager.io {selection}"
        )
        yield RecordEvent("Normal", "MTLSCertificatesUnused", message, "Cleanup")
