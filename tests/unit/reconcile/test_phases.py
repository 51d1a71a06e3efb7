import ast
from pathlib import Path

import pytest

from rayreconcile import Delete, Log, Ref, Service, WriteStatus, reconcile
from rayreconcile.reconcile.phases import Phases
from rayreconcile.runtime.rules.sequencing import Applied, Sequence

ORDER = ["record", "status", "retire", "prerequisites", "create"]
SOURCES = {path: ast.parse(path.read_text()) for path in Path(reconcile.__file__).parent.rglob("*.py")}


def effect(name):
    target = Ref(Service.resource, "default", name)
    return WriteStatus(target, {}, resource_version="1") if name == "status" else Delete(target, subject=name)


def test_the_phases_decide_the_order_however_they_were_put_together():
    phases = sum(
        (Phases(**{name: [effect(name)]}) for name in reversed(ORDER)), Phases(remarks=[Log("done")])
    )
    *effects, last = phases.in_order()
    assert [each.target.name for each in effects] == ORDER
    assert last == Log("done")


@pytest.mark.parametrize(
    ("failing", "applied"),
    [
        ("record", ["status"]),
        ("status", ["record", "retire", "prerequisites", "create"]),
        ("retire", ["record", "status"]),
        ("prerequisites", ["record", "status", "retire"]),
    ],
)
def test_what_a_failure_in_each_phase_stops(failing, applied):
    sequence = Sequence(Phases(**{name: [effect(name)] for name in ORDER}).in_order())
    for batch in sequence:
        for each in batch:
            sequence.record(each, "stale" if each.target.name == failing else Applied())
    assert [each.target.name for each in sequence.applied] == applied


def test_no_lane_is_free_text():
    spelt = [
        (path.name, node.value.lineno)
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.keyword) and node.arg == "lane"
        if isinstance(node.value, ast.Constant | ast.JoinedStr)
    ]
    assert spelt == []
