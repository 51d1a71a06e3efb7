from datetime import UTC, datetime, timedelta

import pytest

from rayreconcile.actions import Create, Delete, Failure, Log, Patch, RecordEvent, WakeAt, WriteStatus
from rayreconcile.runtime.rules.reporting import Notes, report_effects
from rayreconcile.runtime.rules.sequencing import Applied, Sequence
from rayreconcile_api.kubernetes import Pod, Service
from rayreconcile_api.meta import Ref

OWNER = Ref(Service.resource, "default", "owner", "uid")
STATUS = WriteStatus(OWNER, {}, resource_version="1")


def create(name, lane="", model=Pod):
    return Create(
        model.resource, {"metadata": {"name": name, "namespace": "default"}}, lane=lane, subject="Thing"
    )


def run(effects, failing=(), stale=()):
    sequence, batches = Sequence(effects), []
    for batch in sequence:
        batches.append(batch)
        for effect in batch:
            name = effect.target.name
            version = str(int(getattr(effect, "resource_version", "") or 0) + 1)
            outcome = Failure(effect, "refused", 403) if name in failing else Applied(version)
            sequence.record(effect, "stale" if name in stale else outcome)
    return sequence, batches


def test_runs_of_pods_start_slowly_and_stay_bounded():
    _, batches = run([create(str(number)) for number in range(100)])
    assert [len(batch) for batch in batches] == [1, 2, 4, 8, 16, 16, 16, 16, 16, 5]


def test_everything_else_goes_one_by_one():
    delete = Delete(Ref(Pod.resource, "default", "old"))
    effects = [create(name, model=Service) for name in "abc"] + [delete, create("d", "x"), create("e", "y")]
    assert run(effects)[1] == [[each] for each in effects]


LANES = [create("first"), create("x1", "x"), create("x2", "x"), create("y", "y"), create("last"), STATUS]


@pytest.mark.parametrize("how", ["failing", "stale"])
@pytest.mark.parametrize(
    ("name", "attempted"), [("first", ["first", "owner"]), ("x1", ["first", "x1", "y", "last", "owner"])]
)
def test_what_a_failure_stops(how, name, attempted):
    sequence, batches = run(LANES, **{how: [name]})
    assert [each.target.name for batch in batches for each in batch] == attempted
    assert (sequence.succeeded, len(sequence.failures)) == (False, how == "failing")


def test_guards_move_along_with_our_own_guarded_writes_only():
    guarded, unguarded = Patch(OWNER, {}, resource_version="1"), Patch(OWNER, {})
    assert [each.resource_version for [each] in run([guarded, guarded, STATUS])[1]] == ["1", "2", "3"]
    assert [each.resource_version for [each] in run([unguarded, STATUS])[1]] == ["", "1"]


def test_many_writes_make_one_event():
    sequence, _ = run([create(str(number)) for number in range(9)], failing=["7", "8"])
    assert [each for each in report_effects(sequence) if isinstance(each, RecordEvent)] == [
        RecordEvent("Normal", "CreatedThing", "Created Pod 0, 1, 2, 3, 4 and 2 more", "Create"),
        RecordEvent("Warning", "FailedToCreateThing", "Failed to create Pod 8: refused", "Create"),
    ]


def test_a_note_is_said_once_in_a_generation_and_once_while_it_holds():
    memory, a, b = Notes(), Log("a"), Log("b")
    passes = [([a, a], 1), ([b], 1), ([a], 1), ([a], 2), ([a, b], 2)]
    assert [memory.unsaid(notes, generation) for notes, generation in passes] == [[a], [b], [], [], [b]]


def test_a_patient_log_line_waits_until_it_has_held_without_a_break():
    def at(seconds):
        return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)

    memory, prompt, patient = Notes(), Log("a"), Log("b", after=timedelta(seconds=30))
    assert memory.defer([STATUS, prompt, patient], at(0)) == [STATUS, prompt, WakeAt(at(30))]
    assert memory.defer([], at(20)) == []
    assert [memory.defer([patient], at(each)) for each in (25, 54, 55)] == [[WakeAt(at(55))]] * 2 + [
        [patient]
    ]
