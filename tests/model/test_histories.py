"""Random histories of edits and faults. `MODEL_HISTORIES=2000` searches for longer."""

import os

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from tests.model.histories import histories, histories_of_passing_faults
from tests.model.story import tell
from tests.model.subjects import SUBJECTS

HISTORIES = int(os.environ.get("MODEL_HISTORIES", "10"))
# Shrinking a history that fails takes minutes, so only a search does it.
PHASES = [Phase.generate, *([Phase.shrink] if "MODEL_HISTORIES" in os.environ else [])]


@pytest.mark.parametrize(
    "draw", [histories, histories_of_passing_faults], ids=["any faults", "passing faults"]
)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_invariant_holds(subject, draw):
    @settings(
        max_examples=HISTORIES,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=PHASES,
    )
    @given(draw(subject))
    def check(history):
        tell(subject, history)

    check()
