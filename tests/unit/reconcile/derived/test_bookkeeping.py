"""Children inherit no deploy tool's labels or annotations, and all the others."""

from datetime import timedelta

import pytest

from rayreconcile import Pod, RayCluster, RayJob, RayService
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.ownership import inheritable, shed_bookkeeping
from rayreconcile.reconcile.scheduling.volcano import Volcano
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.gangs import VolcanoPodGroup
from rayreconcile_api.kubernetes import Ingress, Route
from tests.support.clusters import group, pond, pond_manifest
from tests.support.derived import WITH_CRON, cron_job_around, job_around, settled
from tests.support.services import greeter_manifest

TOOLS = {
    "labels": {
        "applyset.kubernetes.io/part-of": "applyset-x-v1",
        "app.kubernetes.io/managed-by": "Helm",
        "helm.sh/chart": "shop-1.0",
        "kapp.k14s.io/app": "1",
        "kustomize.toolkit.fluxcd.io/name": "shop",
    },
    "annotations": {
        keys.LAST_APPLIED: "{}",
        "argocd.argoproj.io/tracking-id": "shop:ray.io/RayService:default/greeter",
        "config.k8s.io/owning-inventory": "1",
        "kubernetes.io/change-cause": "kubectl apply",
        "meta.helm.sh/release-name": "shop",
    },
}
USERS = {"labels": {"release": "shop", "app.kubernetes.io/instance": "shop"}, "annotations": {"team": "a"}}
MARKED = {field: TOOLS[field] | USERS[field] for field in TOOLS}
WITH_INGRESS = {"head": {"enableIngress": True}}
VOLCANO = Settings(scheduler=Volcano())
HEIRS = {
    "a service's": (
        greeter_manifest(metadata=MARKED, cluster=WITH_INGRESS),
        WITH_CRON,
        (RayCluster, Ingress),
    ),
    "a job's": (job_around(metadata=MARKED), VOLCANO, (RayCluster, VolcanoPodGroup)),
    "a cron job's": (cron_job_around(metadata=MARKED), WITH_CRON, (RayJob, RayCluster)),
    "a cluster's gang": (pond_manifest(metadata=MARKED), VOLCANO, (VolcanoPodGroup,)),
    "a cluster's route": (
        pond_manifest(metadata=MARKED, **WITH_INGRESS),
        Settings(use_routes=True),
        (Route,),
    ),
}


def marks(child):
    return (child.labels | child.annotations).keys()


def bookkeeping(child):
    return marks(child) & {*TOOLS["labels"], *TOOLS["annotations"]}


@pytest.mark.parametrize(("manifest", "settings", "kinds"), HEIRS.values(), ids=HEIRS)
def test_new_children_get_none_and_existing_ones_lose_it_in_place(manifest, settings, kinds):
    world = settled(manifest, settings=settings)
    world.advance(timedelta(seconds=61))
    made = [each.manifest["metadata"] for each in world.effects if hasattr(each, "manifest")]
    assert not [each for each in made for field in TOOLS if each.get(field, {}).keys() & TOOLS[field].keys()]

    pods, children = {each.uid for each in world.all(Pod)}, [world.all(kind)[0] for kind in kinds]
    for child in children:
        assert marks(child) & {"release", "team"}
        world.patch(child, {"metadata": TOOLS})
    world.settle()
    for child in children:
        now = world.get(type(child), child.name)
        assert (now.uid, marks(now)) == (child.uid, marks(child))
    assert {each.uid for each in world.all(Pod)} == pods


def test_a_group_that_is_added_to_a_service_brings_none_back():
    world = settled(greeter_manifest(metadata=MARKED))
    before = len(world.effects)
    world.apply(greeter_manifest(group(), group("more")))
    world.settle()
    assert "helm.sh" not in str([each.changes for each in world.effects[before:] if hasattr(each, "changes")])
    assert len(world.all(RayCluster)[0].spec.worker_group_specs) == 2
    assert bookkeeping(world.get(RayService, "greeter"))


def test_what_queues_schedulers_and_selectors_need_passes():
    needed = {
        keys.KUEUE_QUEUE: "a",
        keys.VOLCANO_QUEUE: "a",
        keys.YUNIKORN_QUEUE: "a",
        keys.KAI_QUEUE: "a",
        keys.MANAGED_BY: "our-platform",
        "app.kubernetes.io/instance": "shop",
        "workflows.argoproj.io/workflow": "a",
        "overwhelm.sh/not-helm": "a",
        "helm.sh": "no prefix",
    }
    assert inheritable(needed) == needed


def test_an_object_that_no_ray_resource_made_keeps_its_own():
    owner = pond().as_owner() | {"apiVersion": "example.com/v1"}
    assert shed_bookkeeping(pond(metadata=MARKED)) == []
    assert shed_bookkeeping(pond(metadata=MARKED | {"ownerReferences": [owner]})) == []
