import pytest

from rayreconcile.operator.node_events import forwarded
from rayreconcile.operator.options import NodeEventFilter
from rayreconcile.runtime.requests import merged
from rayreconcile_api.kubernetes import Event

EVERY = NodeEventFilter()


def event(**fields):
    usual = {"type": "Warning", "reason": "XID", "message": "GPU lost", "source": {"component": "detector"}}
    about = {
        "metadata": {"name": "e", "uid": "1"},
        "involvedObject": {"kind": "Node", "name": "n1", "uid": "u"},
    }
    return Event.model_validate(merged(usual | about, fields))


CHANGES = {
    "a new event": (None, event(), True),
    "an edit": (event(), event(message="other"), False),
    "a first count": (event(), event(count=1), False),
    "a higher count": (event(count=1), event(count=2), True),
    "a series begins": (event(), event(series={"count": 2}), True),
    "the series outranks the count": (event(series={"count": 2}), event(series={"count": 2}, count=9), False),
    "a successor of the same name": (event(count=5), event(metadata={"uid": "2"}), True),
    "it expires": (event(), None, False),
}


@pytest.mark.parametrize(("old", "new", "told"), CHANGES.values(), ids=CHANGES)
def test_each_occurrence_is_told_once(old, new, told):
    assert bool(forwarded(old, new, EVERY)) is told


FILTERS = {
    "all three": ({"sources": ("a", "detector"), "reasons": ("XID",), "types": ("Warning",)}, True),
    "the reporting controller": ({"sources": ("controller",)}, True),
    "another source": ({"sources": ("kubelet",), "reasons": ("XID",)}, False),
    "another reason": ({"reasons": ("Rebooted",), "types": ("Warning",)}, False),
    "another type": ({"sources": ("detector",), "types": ("Normal",)}, False),
}


@pytest.mark.parametrize(("wanted", "told"), FILTERS.values(), ids=FILTERS)
def test_every_filter_must_match(wanted, told):
    assert bool(forwarded(None, event(reportingComponent="controller"), NodeEventFilter(**wanted))) is told


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "XID/detector"),
        ({"source": None, "reportingComponent": "controller"}, "XID/controller"),
        ({"source": None, "reason": None}, "NodeEvent"),
        ({"reason": "x" + "é" * 70}, "x" + "é" * 63),
    ],
)
def test_the_reason_names_the_source_within_128_bytes(fields, reason):
    assert forwarded(None, event(**fields), EVERY).reason == reason


@pytest.mark.parametrize(("stated", "told"), [("Warning", "Warning"), ("Normal", "Normal"), (None, "Normal")])
def test_what_the_cluster_is_told(stated, told):
    found = forwarded(None, event(type=stated), EVERY)
    assert (found.type, found.action, str(found.related)) == (told, "Forward", "Node n1")
    assert found.message == "Node n1 has the event XID from detector: GPU lost"
