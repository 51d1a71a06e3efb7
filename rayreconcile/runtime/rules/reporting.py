"""Says what a pass did, as events and log lines: one for each sort of write, however many objects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from rayreconcile.actions import Action, Create, Delete, Effect, Log, Patch, RecordEvent, WakeAt, WriteStatus
from rayreconcile.runtime.requests import Write
from rayreconcile.runtime.rules.sequencing import Sequence

NAMES_SHOWN = 5
NOTES_REMEMBERED = 64

Note = Log | RecordEvent


@dataclass(slots=True)
class Notes:
    """What has been said about one object."""

    generation: int = 0
    said: frozenset[Note] = frozenset()
    due: dict[Log, datetime] = field(default_factory=dict)

    def defer(self, actions: list[Action], now: datetime) -> list[Action]:
        """Puts a wake-up in the place of each log line whose time has not come."""
        patient = (each for each in actions if isinstance(each, Log) and each.after)
        self.due = {each: self.due.get(each, now + each.after) for each in patient}
        early: dict[Action, Action] = {log: WakeAt(time) for log, time in self.due.items() if now < time}
        return [early.get(each, each) if isinstance(each, Log) else each for each in actions]

    def unsaid(self, actions: Iterable[Action], generation: int) -> list[Note]:
        """Drops what was said in this generation, or has held true since an earlier one."""
        notes = dict.fromkeys(action for action in actions if isinstance(action, Note))
        fresh = [note for note in notes if note not in self.said]
        carried = generation == self.generation and len(self.said) < NOTES_REMEMBERED
        self.said = self.said.union(notes) if carried else frozenset(notes)
        self.generation = generation
        return fresh


def report_effects(sequence: Sequence) -> Iterator[Note]:
    alike: dict[tuple[object, ...], list[Effect]] = {}
    for effect in sequence.applied:
        alike.setdefault((type(effect), _noun(effect), effect.subject, _reason(effect)), []).append(effect)
    for effects in alike.values():
        first = effects[0]
        message = f"{_verb(first)}d {_noun(first)}{_names(effects)}{_reason(first)}"
        if isinstance(first, Write):  # The handler of any other effect knows better what became of it.
            yield Log(message, "debug" if isinstance(first, WriteStatus) else "info")
        if first.subject:
            yield RecordEvent("Normal", f"{_verb(first)}d{first.subject}", message, _verb(first))
    for failure in {(type(each.action), each.action.lane): each for each in sequence.failures}.values():
        effect, verb = failure.action, _verb(failure.action)
        message = f"Failed to {verb.lower()} {_noun(effect)}{_names([effect])}: {failure.message}"
        yield Log(message, "error")
        if effect.subject:
            yield RecordEvent("Warning", f"FailedTo{verb}{effect.subject}", message, verb)


def _verb(effect: Effect) -> str:
    return type(effect).__name__ if isinstance(effect, Create | Delete) else "Update"


def _noun(effect: Effect) -> str:
    if isinstance(effect, WriteStatus):
        return f"the status of {effect.target.resource.kind}"
    if isinstance(effect, Create | Patch | Delete):
        return effect.target.resource.kind
    return effect.subject or type(effect).__name__


def _names(effects: list[Effect]) -> str:
    names = [effect.target.name for effect in effects if isinstance(effect, Write)]
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return f" {', '.join(names[:NAMES_SHOWN])}{more}" if names else ""


def _reason(effect: Effect) -> str:
    return f": {effect.reason}" if isinstance(effect, Delete) and effect.reason else ""
