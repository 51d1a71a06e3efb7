"""Writes what cert-manager would, with real certificates. cert-manager itself does not run in these tests."""

import base64
from datetime import UTC, datetime, timedelta

from rayreconcile_api.base import timestamp


def tls_secret(authority, name, identities):
    leaf = authority.issue_cert(*identities)
    files = {
        "tls.crt": leaf.cert_chain_pems[0],
        "tls.key": leaf.private_key_pem,
        "ca.crt": authority.cert_pem,
    }
    data = {key: base64.b64encode(pem.bytes()).decode() for key, pem in files.items()}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "data": data}


def issue_all(api, namespace, authority):
    """Issues each Certificate as it stands: first its Secret, then its status."""
    now = datetime.now(UTC)
    for certificate in api.list("Certificate", namespace):
        spec, metadata = certificate["spec"], certificate["metadata"]
        identities = [*spec.get("dnsNames", ["authority"]), *spec.get("ipAddresses", ())]
        api.apply(tls_secret(authority, spec["secretName"], identities), namespace, force=True)
        ready = {"type": "Ready", "status": "True", "observedGeneration": metadata["generation"]}
        status = {"conditions": [ready], "notAfter": timestamp(now + timedelta(days=90))}
        api.patch("Certificate", metadata["name"], namespace, {"status": status}, subresource="status")
