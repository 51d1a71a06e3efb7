"""Random histories of edits and faults. `MODEL_HISTORIES=2000` searches for longer."""

import os

import pytest
from hypothesis import HealthCheck, given, settings

from tests.model.histories import histories
from tests.model.story import tell
from tests.model.subjects import SUBJECTS

HISTORIES = int(os.environ.get("MODEL_HISTORIES", "10"))


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_invariant_holds(subject):
    @settings(
        max_examples=HISTORIES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(histories(subject))
    def check(history):
        tell(subject, history)

    check()
