import pytest

from rayreconcile.reconcile.conditions import condition, merge_conditions
from tests.support.clusters import NOW, at


def test_a_reason_that_the_server_would_refuse_is_replaced():
    assert condition("Ready", False, "no such pod").reason == "Unknown"


def test_a_condition_that_is_neither_true_nor_false():
    assert condition("Ready", None, "Lost").status == "Unknown"


@pytest.mark.parametrize(("holds", "since"), [(False, 0), (True, 60)])
def test_the_time_moves_only_when_the_status_flips(holds, since):
    before = merge_conditions((), [condition("Ready", False, "First")], NOW)
    [merged] = merge_conditions(before, [condition("Ready", holds, "Second")], at(60))
    assert (merged.reason, merged.last_transition_time) == ("Second", at(since))
