"""Whatever one value of a manifest is replaced with, the answer is a plan or an error."""

import random
from copy import deepcopy

import pytest

from tests.support.clusters import group, pond_manifest, template
from tests.support.jobs import rules, tally_manifest
from tests.support.plan import plan
from tests.support.services import greeter_manifest, in_steps

ODD = [None, "", "é $x", -1, 0, 0.5, 2**70, True, [], [{}], [None], {}, {"a": None}, {"a": "b"}]
RAY = template(
    {"overhead": {"cpu": "1"}, "initContainers": [{"name": "a", "image": "a"}]},
    env=[{"name": "A", "value": "b"}],
    ports=[{"name": "dashboard", "containerPort": 8265}],
    command=["true"],
    resources={"limits": {"memory": "1Gi"}},
)
CLUSTER = {
    "head": {
        "template": RAY,
        "rayStartParams": {"port": "1"},
        "headService": {"spec": {"ports": [{"port": 1}]}},
    },
    "enableInTreeAutoscaling": True,
    "gcsFaultToleranceOptions": {"redisAddress": "redis", "redisPassword": {"value": "a"}},
}
WHOLE = [
    pond_manifest(group(numOfHosts=2), metadata={"labels": {"a": "b"}, "finalizers": ["a/b"]}, **CLUSTER),
    tally_manifest(submitterPodTemplate=RAY, runtimeEnvYAML="pip: [a]", **rules(("DeleteSelf", "FAILED", 1))),
    greeter_manifest(serveService={"spec": {"ports": [{"name": "serve", "port": 1}]}}, **in_steps()),
]


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def damaged(seed):
    draw = random.Random(seed)
    manifest = deepcopy(draw.choice(WHOLE))
    holder, key = draw.choice(list(places(manifest)))
    holder[key] = draw.choice(ODD)
    return manifest


@pytest.mark.parametrize("manifest", WHOLE, ids=lambda each: each["kind"])
def test_undamaged(manifest):
    assert plan(manifest).errors == []


def test_damaged():
    runs = [plan(damaged(seed)) for seed in range(150)]
    assert {(run.status, run.err.startswith("error: given.json: ")) for run in runs} == {
        (0, False),
        (1, True),
    }
