"""The refusals are worded as in tests/envtest/cluster/test_admission.py, where a real server gives them."""

import pytest

from rayreconcile.reconcile.limit_range import as_note, broken_bounds, fitted, from_note, updated

USUAL = {"requests": {"cpu": "500m", "memory": "200Mi"}, "limits": {"cpu": "1", "memory": "1Gi"}}
FLOOR = "minimum memory usage per Container is 512Mi, but request is 200Mi"
POD_FLOOR = "minimum memory usage per Pod is 1Gi, but request is 209715200"

REFUSALS = {
    "a floor": (FLOOR, "memory.min=512Mi", None),
    "a ceiling": ("maximum cpu usage per Container is 250m.  No limit is specified", "cpu.max=250m", None),
    "a pod's floor": (POD_FLOOR, "", "memory.min=1Gi"),
    "a pod's ratio": ("cpu max limit to request ratio per Pod is 1500m, but", "cpu.ratio=1500m", None),
    "the higher floor": (f"[{POD_FLOOR}, {FLOOR}]", "memory.min=512Mi", "memory.min=1Gi"),
    "the lower ceiling": (
        "[maximum memory usage per Container is 1e9, but, maximum memory usage per Container is 2G, but]",
        "memory.max=1e9",
        None,
    ),
    "a quota": ("exceeded quota: few, requested: cpu=1", "", None),
    "a device": ("minimum nvidia.com/gpu usage per Container is 1, but", "", None),
    "no size": ("maximum cpu usage per Container is 0, maximum memory usage per Container is 1x", "", None),
}


@pytest.mark.parametrize(("refusal", "of_sidecar", "of_whole_pod"), REFUSALS.values(), ids=REFUSALS)
def test_bounds_are_read_from_a_refusal(refusal, of_sidecar, of_whole_pod):
    assert as_note(broken_bounds(refusal, whole_pod=False)) == of_sidecar
    assert as_note(broken_bounds(refusal, whole_pod=True)) == (of_whole_pod or of_sidecar)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("", "500m 1, 200Mi 1Gi"),
        ("nonsense,cpu.max=-1,memory.min=x", "500m 1, 200Mi 1Gi"),
        ("memory.min=512Mi", "500m 1, 512Mi 1Gi"),
        ("cpu.min=2,memory.min=2Gi", "2 2, 2Gi 2Gi"),
        ("cpu.max=250m,memory.max=800Mi", "250m 250m, 200Mi 800Mi"),
        ("cpu.ratio=1500m,memory.ratio=3", "500m 500m, 342Mi 1Gi"),
        ("cpu.ratio=4,memory.ratio=6", "500m 1, 200Mi 1Gi"),
        ("memory.max=1G,memory.ratio=1", "500m 1, 1G 1G"),
        ("memory.min=300M,memory.max=600M,memory.ratio=2", "500m 1, 300M 600M"),
        ("cpu.ratio=1m", "500m 500m, 200Mi 1Gi"),
        ("ephemeral-storage.ratio=2,ephemeral-storage.min=2Gi", "500m 1, 200Mi 1Gi, 2Gi 2Gi"),
    ],
)
def test_a_size_moves_no_further_than_it_must(note, expected):
    size = fitted(USUAL, from_note(note))
    assert (
        ", ".join(f"{size['requests'][name]} {limit}" for name, limit in size["limits"].items()) == expected
    )


@pytest.mark.parametrize(
    ("known", "broken", "expected"),
    [
        ("cpu.min=1", "cpu.min=2", "cpu.min=2"),
        ("cpu.min=1", "cpu.max=1", "cpu.max=1,cpu.min=1"),
        ("cpu.min=2", "cpu.max=1", "cpu.max=1"),
        ("cpu.max=1", "cpu.min=2", "cpu.min=2"),
        ("cpu.max=1", "cpu.ratio=2", "cpu.max=1,cpu.ratio=2"),
    ],
)
def test_a_newer_bound_wins(known, broken, expected):
    assert as_note(updated(from_note(known), from_note(broken))) == expected
