"""The writes that an API server received, from its audit log."""

import json
from dataclasses import dataclass
from pathlib import Path

_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {"level": "None", "users": ["admin", "controller-manager", "system:apiserver"]},
        {"level": "Metadata", "verbs": ["create", "update", "patch", "delete", "deletecollection"]},
    ],
}


@dataclass(frozen=True)
class Write:
    verb: str
    resource: str  # "pods", or "rayclusters/status"
    namespace: str
    name: str
    code: int
    user: str


class AuditLog:
    """Records the operator and ServiceAccounts, but neither the administrator nor Kubernetes itself."""

    def __init__(self, directory: Path) -> None:
        self._log = directory / "audit.log"
        self._policy = directory / "audit-policy.json"
        self._offset = 0
        self._writes: list[Write] = []

    def configure(self) -> list[str]:
        """Write the policy, and return the API server's flags."""
        self._policy.write_text(json.dumps(_POLICY))
        self._log.touch()
        return [
            f"--audit-policy-file={self._policy}",
            f"--audit-log-path={self._log}",
            "--audit-log-maxsize=100000",  # In megabytes: never rotate.
        ]

    def writes(self, namespace: str | None = None) -> list[Write]:
        """Every write but dry runs, oldest first, with events, refusals and those that changed nothing."""
        with self._log.open("rb") as log:
            log.seek(self._offset)
            while (line := log.readline()).endswith(b"\n"):
                self._offset += len(line)
                if b"dryRun=" not in line:
                    self._writes.append(_parse(line))
        return [write for write in self._writes if namespace in (None, write.namespace)]


def _parse(line: bytes) -> Write:
    event = json.loads(line)
    target = event.get("objectRef", {})
    return Write(
        verb=event["verb"],
        resource="/".join(target[key] for key in ("resource", "subresource") if key in target),
        namespace=target.get("namespace", ""),
        name=target.get("name", ""),
        code=event["responseStatus"]["code"],
        user=event["user"].get("username", ""),
    )
