"""The rules of a Lease, without I/O: when it may be taken, and what to write."""

from datetime import datetime

from rayreconcile.runtime.requests import micro_time
from rayreconcile_api.base import Json, Resource

LEASES = Resource("coordination.k8s.io/v1", "Lease", "leases", patchable=False)


def holder(lease: Json | None) -> str:
    return str(_spec(lease).get("holderIdentity") or "")


class LeaseObserver:
    """Judges a Lease by how long it stays unchanged, because its holder's clock may be set differently."""

    def __init__(self) -> None:
        self._record: Json = {}
        self._free_at = 0.0

    def wait(self, lease: Json | None, now: float) -> float:
        """The seconds left until the Lease may be taken. Deleting it frees nothing: its holder works on."""
        if lease is not None and _spec(lease) != self._record:
            self._record = _spec(lease)
            self._free_at = now + (self._record.get("leaseDurationSeconds", 0) if holder(lease) else 0)
        return max(0.0, self._free_at - now)


def claimed(lease: Json, identity: str, *, seconds: int, now: datetime) -> Json:
    """The Lease renewed, or taken over. Its resourceVersion stays, to guard the write."""
    stamp = micro_time(now)
    spec = _spec(lease) | {"holderIdentity": identity, "leaseDurationSeconds": seconds, "renewTime": stamp}
    if holder(lease) != identity:
        spec |= {"acquireTime": stamp, "leaseTransitions": _spec(lease).get("leaseTransitions", -1) + 1}
    return lease | {"spec": spec}


def released(lease: Json) -> Json:
    return lease | {"spec": _spec(lease) | {"holderIdentity": "", "leaseDurationSeconds": 1}}


def _spec(lease: Json | None) -> Json:
    return (lease or {}).get("spec") or {}
