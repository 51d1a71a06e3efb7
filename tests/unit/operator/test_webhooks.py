import pytest

from rayreconcile.operator.webhooks import validators
from rayreconcile.reconcile.settings import DEFAULTS
from tests.support.clusters import group, pond_manifest
from tests.support.jobs import tally_manifest
from tests.support.services import greeter_manifest

ELSEWHERE = "kueue.x-k8s.io/multikueue"
UPSIDE_DOWN = pond_manifest(group(minReplicas=5))
TIMEOUT = {"annotations": {"ray.io/initializing-timeout": "soon"}}

# The new object, the old one, the fields that are refused, and the number of warnings.
CASES = {
    "a valid cluster": (pond_manifest(), None, [], 0),
    "a name with a dot": (tally_manifest(metadata={"name": "a.b"}), None, ["metadata.name"], 0),
    "the first repeated group": (
        pond_manifest(group("a"), group("b"), group("a"), group("a")),
        None,
        ["spec.workerGroupSpecs[2]"],
        0,
    ),
    "a bad timeout": (greeter_manifest(metadata=TIMEOUT), None, ["metadata.annotations"], 0),
    "a rule of the reconciler": (
        tally_manifest(suspend=True, shutdownAfterJobFinishes=False),
        None,
        ["spec"],
        0,
    ),
    "a field whose gate is off": (pond_manifest(tlsOptions={"enabled": True}), None, ["spec"], 0),
    "another operator may have that gate": (
        pond_manifest(tlsOptions={"enabled": True}, managedBy=ELSEWHERE),
        None,
        [],
        0,
    ),
    "but no operator takes that name": (
        tally_manifest(metadata={"name": "a.b"}, managedBy=ELSEWHERE),
        None,
        ["metadata.name"],
        0,
    ),
    "an object that cannot be read": (pond_manifest(group(replicas="many")), None, ["spec"], 0),
    "an edit that breaks it": (UPSIDE_DOWN, pond_manifest(), ["spec"], 0),
    "an edit that repairs it": (pond_manifest(), UPSIDE_DOWN, [], 0),
    "an old fault is a warning": (pond_manifest(group(minReplicas=5), suspend=True), UPSIDE_DOWN, [], 1),
    "a new fault beside an old one": (
        pond_manifest(group(minReplicas=5, numOfHosts=-1)),
        UPSIDE_DOWN,
        ["spec"],
        1,
    ),
    "nothing holds up a deletion": (
        pond_manifest(group(minReplicas=5), metadata={"deletionTimestamp": "2030-01-01T00:00:00Z"}),
        pond_manifest(),
        [],
        0,
    ),
}


@pytest.mark.parametrize(("new", "old", "fields", "warnings"), CASES.values(), ids=list(CASES))
def test_verdicts(new, old, fields, warnings):
    validation = validators(DEFAULTS)[f"/validate-ray-io-v1-{new['kind'].lower()}"](new, old)
    assert (list(dict(validation.refusals)), len(validation.warnings)) == (fields, warnings)
