"""Our options: their values, their faults, and their way from an owner to its cluster."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayCluster, RayCronJob, RayJob, RayService
from rayreconcile.operator.webhooks import validators
from rayreconcile.reconcile.policy import Allowance, Policy, options_among, policy_of
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile_api.meta import is_true
from tests.support.clusters import group, pond, pond_manifest, template
from tests.support.derived import cron_job_around, job_around, settled
from tests.support.options import group_with, options
from tests.support.plan import plan
from tests.support.services import greeter_manifest

SELECTING = {"clusterSelector": {"ray.io/cluster": "pond"}}
RECREATE = {"type": "Recreate"}


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("rolling_update", "2", Allowance(2)),
        ("rolling_update", " 25 %\n", Allowance(25, True)),
        ("rolling_update", "100%", Allowance(100, True)),
        ("disruption_budget", "0", Allowance(0)),
        ("disruption_budget", "200", Allowance(200)),
        ("protect_head", "True", True),
        ("protect_head", "false", False),
        ("idle_timeout", "1h 30m", timedelta(minutes=90)),
        ("idle_timeout", "1s", timedelta(seconds=1)),
        ("max_age", "1.5d", timedelta(hours=36)),
        ("on_expiry", "Delete", "delete"),
        ("silence_warnings", "open-dashboard,\nkueue-eviction,", {"open-dashboard", "kueue-eviction"}),
        ("silence_warnings", "", frozenset()),
    ],
)
def test_values(field, text, value):
    manifest = pond_manifest(metadata=options(**{field: text}))
    assert policy_of(RayCluster.model_validate(manifest)) == Policy(**{field: value})
    assert refusals(manifest) == []


@pytest.mark.parametrize(
    ("allowance", "replicas", "allowed"),
    [
        (Allowance(3), 2, 3),
        (Allowance(25, True), 11, 2),
        (Allowance(25, True), 3, 1),
        (Allowance(0, True), 9, 0),
    ],
    ids=str,
)
def test_a_percentage_rounds_down_to_at_least_one(allowance, replicas, allowed):
    assert allowance.of(replicas) == allowed


def test_a_template_wins():
    big = group_with(options(rolling_update="3"), "big")
    cluster = pond(group(), big, metadata=options(rolling_update="1", disruption_budget="2"))
    found = [policy_of(cluster, each) for each in cluster.spec.worker_group_specs]
    assert [(each.rolling_update.amount, each.disruption_budget.amount) for each in found] == [(1, 2), (3, 2)]


def test_what_is_invalid_or_misplaced_counts_as_absent():
    assert policy_of(pond(metadata=options(idle_timeout="30", keep_log_lines="5"))) == Policy()
    owned = options(idle_timeout="1m", keep_log_lines="5")
    owned["labels"] = {"ray.io/originated-from-crd": "RayJob"}
    assert policy_of(pond(metadata=owned)) == Policy(keep_log_lines=5)


def refusals(manifest):
    check = validators(DEFAULTS)[f"/validate-ray-io-v1-{manifest['kind'].lower()}"]
    return [fault for _, fault in check(manifest, None).refusals]


def pond_with(**values):
    return pond_manifest(metadata=options(**values))


FAULTS = {
    "a roll of none": (pond_with(rolling_update="0"), "rolling-update is '0', and must be a number"),
    "a roll of no share": (pond_with(rolling_update="0%"), "from 1% to 100%"),
    "more than all": (pond_with(disruption_budget="101%"), "from 0% to 100%"),
    "a negative budget": (pond_with(disruption_budget="-1"), "is '-1'"),
    "a huge number": (pond_with(disruption_budget="9" * 5000), "a number of replicas"),
    "a time without a unit": (pond_with(idle_timeout="30"), "with its unit"),
    "months or minutes": (pond_with(max_age="3M"), "with its unit"),
    "no time": (pond_with(max_age="0.5s"), "at least 1s"),
    "for ever": (pond_with(max_age="999999999d"), "max-age is"),
    "yes": (pond_with(protect_head="yes"), "must be true or false"),
    "a misspelt value": (pond_with(on_expiry="delte"), "(did you mean delete?)"),
    "a misspelt warning": (pond_with(silence_warnings="open-dashbord"), "(did you mean open-dashboard?)"),
    "an unknown warning": (pond_with(silence_warnings="all"), "cluster-left-running, "),
    "a misspelt key": (pond_with(idleTimeout="1m"), "(did you mean policy.rayreconcile/idle-timeout?)"),
    "an unknown key": (pond_with(colour="red"), "colour is not an option (there are rolling-update, "),
    "a mistaken prefix": (
        pond_manifest(metadata={"annotations": {"rayreconcile/max-age": "8h"}}),
        "(did you mean policy.rayreconcile/max-age?)",
    ),
    "a label": (
        pond_manifest(metadata={"labels": options(max_age="8h")["annotations"]}),
        "must be an annotation",
    ),
    "logs of a cluster": (pond_with(keep_log_lines="5"), "it belongs on a RayJob or RayCronJob"),
    "logs that stay in Ray": (
        job_around(metadata=options(keep_log_lines="5"), job=SELECTING),
        "no meaning on a job with clusterSelector",
    ),
    "half a line": (job_around(metadata=options(keep_log_lines="0.5")), "a whole number"),
    "an idle job": (job_around(metadata=options(idle_timeout="1m")), "no meaning on a RayJob"),
    "an old service": (greeter_manifest(metadata=options(max_age="1h")), "no meaning on a RayService"),
    "an old cron job": (cron_job_around(metadata=options(max_age="1h")), "no meaning on a RayJob or"),
    "another's head": (
        job_around(metadata=options(protect_head="true"), job=SELECTING),
        "no meaning on a job with clusterSelector",
    ),
    "on the head's template": (
        pond_manifest(head={"template": template() | {"metadata": options(rolling_update="1")}}),
        "headGroupSpec.template.metadata.annotations: policy.rayreconcile/rolling-update has no meaning",
    ),
    "on the submitter's": (
        job_around(job={"submitterPodTemplate": template() | {"metadata": options(keep_log_lines="1")}}),
        "submitterPodTemplate.metadata.annotations",
    ),
    "not for workers": (pond_manifest(group_with(options(max_age="1h"))), "on a worker group's template"),
    "in a service's group": (greeter_manifest(group_with(options(rolling_update="x"))), "[small].template"),
    "in a cron job's group": (cron_job_around(group_with(options(rolling_update="x"))), "[small].template"),
    "with Recreate": (
        pond_manifest(metadata=options(rolling_update="1"), upgradeStrategy=RECREATE),
        "Recreate cannot be used with",
    ),
    "one group with Recreate": (
        pond_manifest(group_with(options(rolling_update="1")), upgradeStrategy=RECREATE),
        "Recreate cannot be used with",
    ),
}


@pytest.mark.parametrize(("manifest", "saying"), FAULTS.values(), ids=list(FAULTS))
def test_a_fault_is_the_same_everywhere(manifest, saying):
    (fault,) = plan(manifest, "--feature-gates=RayCronJob=true").errors
    assert saying in fault
    assert refusals(manifest) == [fault]
    world = settled(manifest)
    assert fault in [each.message for each in world.events]
    assert world.all(Pod) == []


OWNERS = {
    "a job": (job_around, RayJob),
    "a service": (greeter_manifest, RayService),
    "a cluster": (pond_manifest, RayCluster),
}
each_owner = pytest.mark.parametrize(("manifest", "model"), OWNERS.values(), ids=list(OWNERS))


def allowances(world):
    (cluster,) = world.all(RayCluster)
    found = (policy_of(cluster), policy_of(cluster, cluster.spec.worker_group_specs[0]))
    return [each.rolling_update and each.rolling_update.amount for each in found]


@each_owner
def test_edits_reach_the_cluster_and_restart_nothing(manifest, model):
    world = settled(manifest(metadata=options(rolling_update="1")))
    pods = {pod.uid for pod in world.all(Pod)}
    assert allowances(world) == [1, 1]
    edits = [
        (group_with(options(rolling_update="3")), "2", [2, 3]),
        (group_with(options(rolling_update="4")), None, [None, 4]),
        (group(), None, [None, None]),
    ]
    for workers, shared, expected in edits:
        world.apply(manifest(workers))
        world.patch(world.all(model)[0], {"metadata": options(rolling_update=shared)})
        world.settle()
        assert allowances(world) == expected
        assert {pod.uid for pod in world.all(Pod)} == pods
        assert is_true(world.all(RayCluster)[0].status.conditions, "PodsUpToDate")


def test_pods_bear_no_option_which_would_go_stale():
    pods = settled(pond_manifest(group_with(options(rolling_update="1")))).all(Pod)
    assert [options_among(pod.annotations) for pod in pods] == [{}] * 3


@each_owner
def test_a_typo_on_what_runs_destroys_nothing_and_is_not_passed_on(manifest, model):
    world = settled(manifest(metadata=options(rolling_update="1")))
    pods = {pod.uid for pod in world.all(Pod)}
    world.patch(world.all(model)[0], {"metadata": options(rolling_update="one")})
    world.advance(timedelta(hours=1))
    (owner,) = world.all(model)
    assert {pod.uid for pod in world.all(Pod)} == pods
    assert "rolling-update is 'one'" in str(owner.status.to_wire())
    assert model is RayCluster or allowances(world) == [1, 1]
    assert model is not RayJob or owner.status.job_deployment_status == "Running"


def test_options_reach_a_cron_run_and_its_cluster():
    metadata = options(keep_log_lines="7", rolling_update="2")
    world = settled(cron_job_around(metadata=metadata))
    world.advance(timedelta(minutes=1))
    for model in (RayCronJob, RayJob, RayCluster):
        assert policy_of(world.all(model)[0]) == Policy(keep_log_lines=7, rolling_update=Allowance(2))
    assert world.all(RayCluster)[0].status.state == "ready"
