"""What kstatus makes of a custom resource. `tests/envtest/operator/test_health.py` asks Helm's own copy."""

from rayreconcile_api.meta import Object


def reading(subject):
    """`Current`, `InProgress`, `Failed` or `Terminating`, of a model or a manifest."""
    manifest = subject.to_wire() if isinstance(subject, Object) else subject
    metadata, status = manifest["metadata"], manifest.get("status", {})
    holds = {each["type"]: each["status"] for each in status.get("conditions", ())}
    if "deletionTimestamp" in metadata:
        return "Terminating"
    if status.get("observedGeneration") not in (None, metadata["generation"]):
        return "InProgress"
    # kstatus goes by whichever of the two stands first.
    assert (holds.get("Reconciling"), holds.get("Stalled")) != ("True", "True")
    if holds.get("Stalled") == "True":
        return "Failed"
    return (
        "InProgress"
        if holds.get("Reconciling") == "True" or holds.get("Ready", "True") != "True"
        else "Current"
    )


def health(subject):
    """The reading, the status of `Ready` if there is one, and the reason."""
    stated = {each.type: each for each in subject.status.conditions}
    ready = stated.get("Ready")
    return reading(subject), ready and ready.status, stated["Reconciling"].reason
