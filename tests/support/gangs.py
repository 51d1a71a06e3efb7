"""Passes over the small cluster under a batch scheduler."""

from rayreconcile.reconcile.settings import Settings
from tests.support.clusters import decide

GANG = {"ray.io/gang-scheduling-enabled": "true"}
SUSPENDED = {"state": "suspended"}
STRANGER = {"apiVersion": "ray.io/v1", "kind": "RayJob", "name": "pond", "uid": "other", "controller": True}


def under(scheduler, cluster, *pods, existing=(), **settings):
    return decide(
        cluster, *pods, settings=Settings(scheduler=scheduler, **settings), gang_objects=tuple(existing)
    )
