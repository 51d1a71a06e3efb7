"""A pass over a RayCluster with the official Kubernetes client, and none of rayreconcile's runtime."""

from contextlib import suppress

from kubernetes.client import ApiClient, CoreV1Api, CustomObjectsApi
from kubernetes.dynamic import DynamicClient
from kubernetes.dynamic.exceptions import ConflictError

import rayreconcile as rr


def reconcile_once(api: ApiClient, namespace: str, name: str) -> bool:
    """Call it until it returns True, and again whenever one of the objects changes."""
    stored = CustomObjectsApi(api).get_namespaced_custom_object(
        "ray.io", "v1", namespace, "rayclusters", name
    )
    cluster = rr.RayCluster.model_validate(stored)

    core = CoreV1Api(api)
    lists = (core.list_namespaced_pod, core.list_namespaced_service, core.list_namespaced_secret)
    actions = rr.reconcile_cluster(cluster, rr.observe(cluster, [read(namespace) for read in lists]))

    effects = [action for action in actions if isinstance(action, rr.Effect)]
    with suppress(ConflictError):  # What was observed is out of date, so the next pass must go on.
        for effect in effects:
            request = rr.to_request(effect, cluster)
            DynamicClient(api).request(
                request.method, request.path, body=request.body, content_type=request.content_type
            )
    return not effects
