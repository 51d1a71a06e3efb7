"""The stock operator with two rules of a platform team: every Ray pod ships its logs, and no Ingress."""

import sys
from dataclasses import replace

import rayreconcile as rr

SHIPPER = {"name": "log-shipper", "image": "fluent/fluent-bit:4.0"}


def reconcile_cluster(
    cluster: rr.RayCluster, seen: rr.ClusterState, settings: rr.Settings
) -> list[rr.Action]:
    return [enforce(action) for action in rr.reconcile_cluster(cluster, seen, settings)]


def enforce(action: rr.Action) -> rr.Action:
    match action:
        case rr.Create(rr.Pod.resource, pod):
            # A copy, because the workers of a group share one spec.
            spec = pod["spec"] | {"containers": [*pod["spec"]["containers"], SHIPPER]}
            return replace(action, manifest=pod | {"spec": spec})
        case rr.Create(rr.Resource(kind="Ingress" | "Route")):
            return rr.RecordEvent("Warning", "IngressRefused", "Dashboards are not exposed on this platform")
    return action


RECONCILERS = rr.Reconcilers(cluster=reconcile_cluster)

if __name__ == "__main__":
    sys.exit(rr.run_operator(reconcilers=RECONCILERS))
