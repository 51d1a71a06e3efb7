"""The answer of a step that keeps something which pods rely on."""

from collections.abc import Sequence
from dataclasses import dataclass

from rayreconcile.actions import Action, RecordEvent
from rayreconcile_api.meta import Object


@dataclass(frozen=True)
class Prerequisite:
    actions: Sequence[Action] = ()
    """They precede the creation of pods, so an effect that has no lane stops that by failing."""
    waiting_for: str = ""
    """Why no pod may be created in this pass, as a sentence for the status. Empty if pods may."""


def combined(*parts: Prerequisite) -> Prerequisite:
    reasons = (each.waiting_for for each in parts if each.waiting_for)
    return Prerequisite([action for each in parts for action in each.actions], next(reasons, ""))


def is_foreign(owner: Object, child: Object) -> bool:
    """An object without any owner is not foreign: the user made or restored it for us to use."""
    owners = {each.uid for each in child.metadata.owner_references}
    return bool(owners) and owner.uid not in owners


def name_taken(owner: Object, holder: Object, reason: str) -> Prerequisite:
    """Waits for another's object to give up a name that we need. `reason` is that of the warning."""
    what = f"{holder.resource.kind} {holder.name}"
    other = next((f"{each.kind} {each.name}" for each in holder.metadata.owner_references), "someone else")
    if other == f"{owner.resource.kind} {owner.name}":
        return Prerequisite(waiting_for=f"Waiting for the {what} of a deleted {owner.resource.kind} to go")
    message = f"The {what} belongs to {other}: delete it, or give this {owner.resource.kind} another name"
    return Prerequisite([RecordEvent("Warning", reason, message)], message)
