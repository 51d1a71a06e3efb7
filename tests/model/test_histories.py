"""Random histories of edits and faults. `MODEL_HISTORIES=2000` searches for longer."""

import os

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from tests.model.histories import histories, histories_of_passing_faults, histories_of_rolls
from tests.model.story import tell
from tests.model.subjects import ROLLING, SUBJECTS

HISTORIES = int(os.environ.get("MODEL_HISTORIES", "10"))
# Shrinking a history that fails takes minutes, so only a search does it.
PHASES = [Phase.generate, *([Phase.shrink] if "MODEL_HISTORIES" in os.environ else [])]
DRAWS = {
    subject: {"any faults": histories}
    | (
        {"rolls": histories_of_rolls}
        if subject in ROLLING
        else {"passing faults": histories_of_passing_faults}
    )
    for subject in SUBJECTS
}


@pytest.mark.parametrize(
    ("subject", "draw"),
    [
        pytest.param(subject, draw, id=f"{subject}-{name}")
        for subject in DRAWS
        for name, draw in DRAWS[subject].items()
    ],
)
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
