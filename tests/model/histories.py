"""Draws histories: steps of a `Story`, and pauses that end before, within or after the reaction."""

from itertools import chain, product

from hypothesis import strategies as st

from tests.model.network import MISHAPS
from tests.model.subjects import ROLLING, SUBJECTS, is_guest

PAUSES = (0, 0.012, 0.03, 0.06, 0.15, 0.4, 2, 2, 12, 35)
SPELLS = (2, 12, 35, 59)
_IMAGES = ("ray:one", "ray:two")
_RELEASES = ("one", "two", "three")
_LOSSES = ("fails", "is evicted", "is preempted", "vanishes", "restarts")
_PROXY_CODES = (400, 404, 503)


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
        own += [_steps("suspend_guest", [False, True])] * 2 if is_guest(manifest) else []
    if manifest["kind"] == "RayService":
        kinds += ["RayService", "EndpointSlice"]
        own = [_steps("change_application", ["one", "two"]), _steps("cut_off_ray", [False, True])]
        own += [_steps("evict", [False, False, True]), *[_steps("change_image", _IMAGES)] * 2]
    if manifest["kind"] != "RayCluster":
        own += [_steps("answer_for_ray", [None, None, *_PROXY_CODES])]
    if "upgradeStrategy" in manifest["spec"]:
        kinds += ["HTTPRoute"]
        own += [_steps("stall_gateway", [False, True])]
    if subject.endswith("autoscaled cluster"):
        own = [_steps("autoscale", [-1, 1, 2])] * 2
    if subject in ROLLING:
        own += [_steps("change_workers", _RELEASES)] * 3
    return [
        _steps("scale", range(6)),
        _steps("suspend", [False, True]),
        _steps("suspend", [False, False, True]),
        _steps("rename_group", ["small", "other"]) + _steps("change_image", _IMAGES),
        [("create",), ("create",), ("delete",)],
        *[_steps("lose_pod", roles, _LOSSES)] * 2,
        [*_steps("lose_node", roles), ("restore_nodes",)],
        [*_steps("crowd_out", ["", *roles]), *_steps("deny", ["", "", *kinds]), ("mesh",)],
        _steps("plant_stranger", ["worker", "head"], ["beside it", "in its place"]),
        _steps("limit_evictions", [False, True, True]),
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


def histories_of_rolls(subject):
    """Each edit of the workers is followed by faults of the operator while the roll is under way."""
    slowing = ("befall", "crash", "hold_pods", "freeze", "thaw", "autoscale")
    faults = sorted({each for steps in repertoire(subject) for each in steps if each[0] in slowing}, key=str)
    fault = st.one_of(st.sampled_from(_steps("befall", ["crash"], range(5), [1, 4])), st.sampled_from(faults))
    pause = st.sampled_from(_steps("wait", PAUSES[:7]))
    roll = st.tuples(
        fault, st.sampled_from(_steps("change_workers", _RELEASES)), pause, fault, pause, fault, pause
    )
    return st.lists(roll, min_size=2, max_size=4).map(lambda rolls: [("wait", 2), *chain(*rolls)])


def passing_faults(subject):
    """Lists of alike steps that kill no pod."""
    harmless = ("lose_node", "crowd_out", "deny", "answer_for_ray", "cut_off_ray", "freeze", "hold_pods")
    steps = {step for steps in repertoire(subject) for step in steps if step[0] in harmless and step[1]}
    alike = ([step for step in sorted(steps, key=str) if step[0] == name] for name in harmless)
    return [*filter(None, alike), _steps("befall", [429, 500, "slow"], range(5), [1, 6])]


def histories_of_passing_faults(subject):
    """Up to three faults begin together, at any point of the start or after it, and last under a minute."""
    faults = st.lists(
        st.sampled_from(passing_faults(subject)).flatmap(st.sampled_from), min_size=1, max_size=3
    )
    spell = st.tuples(st.sampled_from(PAUSES[:7]), faults, st.sampled_from(SPELLS))
    return st.lists(spell, min_size=1, max_size=3).map(
        lambda spells: [
            step
            for before, steps, seconds in spells
            for step in (("wait", before), *steps, ("wait", seconds), ("pass_over",))
        ]
    )
