"""Draws histories: steps of a `Story`, and pauses that end before, within or after the reaction."""

from itertools import product

from hypothesis import strategies as st

from tests.model.network import MISHAPS
from tests.model.subjects import SUBJECTS

PAUSES = (0, 0.012, 0.03, 0.06, 0.15, 0.4, 2, 2, 12, 35)
_IMAGES = ("ray:one", "ray:two")
_LOSSES = ("fails", "is evicted", "vanishes")


def _steps(name, *choices):
    return [(name, *arguments) for arguments in product(*choices)]


def repertoire(subject):
    """Lists of alike steps. Each list is drawn equally often."""
    kinds, roles, own = ["Pod", "RayCluster", "Service"], ["worker", "head"], []
    manifest = SUBJECTS[subject]
    mode = manifest["spec"].get("submissionMode")
    if manifest["kind"] == "RayJob":
        kinds += ["RayJob", "Job"]
        roles += ["submitter"] if mode == "K8sJobMode" else []
        own = [_steps("end_jobs", ["SUCCEEDED", "FAILED", "FAILED"]), _steps("cut_off_ray", [False, True])]
        own += [[("submit",)]] * 2 if mode == "InteractiveMode" else []
    if manifest["kind"] == "RayService":
        kinds += ["RayService", "EndpointSlice"]
        own = [_steps("change_application", ["one", "two"]), _steps("cut_off_ray", [False, True])]
        own += [_steps("evict", [False, False, True]), *[_steps("change_image", _IMAGES)] * 2]
    if "upgradeStrategy" in manifest["spec"]:
        kinds += ["HTTPRoute"]
        own += [_steps("stall_gateway", [False, True])]
    if subject == "autoscaled cluster":
        own = [_steps("autoscale", [-1, 1, 2])] * 2
    return [
        _steps("scale", range(6)),
        _steps("suspend", [False, True]),
        _steps("suspend", [False, False, True]),
        _steps("rename_group", ["small", "other"]) + _steps("change_image", _IMAGES),
        [("create",), ("create",), ("delete",)],
        *[_steps("lose_pod", roles, _LOSSES)] * 2,
        _steps("plant_stranger", ["worker", "head"], ["beside it", "in its place"]),
        _steps("hold_pods", ["never", "starting", "stopping"]),
        _steps("freeze", ["Pod", *kinds]),
        [("thaw",), ("crash",), *_steps("expire", kinds[:2])],
        *[_steps("befall", MISHAPS, range(5), [1, 4, 6])] * 2,
        *own,
    ]


def histories(subject):
    step = st.sampled_from(repertoire(subject)).flatmap(st.sampled_from)
    pause = st.sampled_from(_steps("wait", PAUSES))
    pairs = st.lists(st.tuples(pause, step), min_size=12, max_size=30)
    return pairs.map(lambda drawn: [each for pair in drawn for each in pair])
