"""Isolates a cluster with one NetworkPolicy for each group of pods."""

from datetime import timedelta
from typing import Any

from rayreconcile.actions import Action, Create, Delete, Patch, WakeAt
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster import spec
from rayreconcile.reconcile.cluster.lifecycle.survey import Survey
from rayreconcile.reconcile.cluster.members import group_of
from rayreconcile.reconcile.ownership import child_manifest, child_metadata, name_taken
from rayreconcile.reconcile.phases import Lane, Prerequisite, combined
from rayreconcile_api.base import Json
from rayreconcile_api.security import NetworkPolicy
from rayreconcile_api.v1 import NetworkPolicyOptions, RayCluster
from rayreconcile_api.v1.cluster_options import NetworkPolicyRules

SUBJECT = "NetworkPolicy"
LOOK_AGAIN = timedelta(seconds=5)
"""Other people's policies are not watched."""


def policy_names(cluster: RayCluster) -> dict[str, str]:
    """By group."""
    groups = [name for name, _ in spec.groups(cluster.spec)] if cluster.spec.network_policy else []
    return {
        group: f"{cluster.name}-head" if group == names.HEAD_GROUP else f"{cluster.name}-workers-{group}"
        for group in groups
    }


def ensure_policies(found: Survey) -> Prerequisite:
    wanted, stored = policy_names(found.cluster), {each.name: each for each in found.observed.policies}
    kept = [_ensure(found, group, name, stored.pop(name, None)) for group, name in wanted.items()]
    unwanted = [each for each in stored.values() if not each.terminating and not _still_guards(found, each)]
    deletes = [Delete(each.ref, subject=SUBJECT, lane=Lane.POLICIES) for each in unwanted]
    return combined(*kept, Prerequisite(deletes))


def policy_spec(cluster: RayCluster, group: str) -> Json:
    options, is_head = cluster.spec.network_policy or NetworkPolicyOptions(), group == names.HEAD_GROUP
    own = next((each for each in options.worker_groups if each.group_name == group), options.worker)
    rules = (options.head if is_head else own) or NetworkPolicyRules()
    role = {keys.NODE_TYPE: "head"} if is_head else {keys.NODE_TYPE: "worker", keys.GROUP: group}
    peers = [_pods({keys.CLUSTER: cluster.name})]
    directions = {}
    if options.mode != "DenyAllEgress":
        submitter = _admit_submitter(cluster) if is_head else []
        directions["ingress"] = [{"from": peers}, *submitter, *rules.ingress_rules]
    if options.mode != "DenyAllIngress":
        directions["egress"] = [{"to": peers}, *rules.egress_rules]
    types = {"policyTypes": [each.capitalize() for each in directions]}
    return _pods({keys.CLUSTER: cluster.name} | role) | types | directions


def _ensure(found: Survey, group: str, name: str, stored: NetworkPolicy | None) -> Prerequisite:
    """Outside any lane, so that no pod starts if its policy is refused."""
    cluster = found.cluster
    labels, wanted = spec.common_labels(cluster) | {keys.GROUP: group}, policy_spec(cluster, group)
    if stored is None:
        manifest = child_manifest(NetworkPolicy, child_metadata(cluster, name, labels), spec=wanted)
        return Prerequisite([Create(NetworkPolicy.resource, manifest, subject=SUBJECT)])
    if not cluster.owns(stored):
        look_again = Prerequisite([WakeAt(found.observed.now + LOOK_AGAIN)])
        return combined(name_taken(cluster, stored, "NetworkPolicyNameCollision"), look_again)
    if stored.terminating:
        return Prerequisite(waiting_for=f"Waiting for the deleted NetworkPolicy {name} to go")
    if _as_stored(wanted) == _as_stored(stored.spec) and labels.items() <= stored.labels.items():
        return Prerequisite()
    changes = {"metadata": {"labels": labels}, "spec": _replacing(stored.spec, wanted)}
    version = stored.metadata.resource_version
    update: Action = Patch(stored.ref, changes, resource_version=version, subject=SUBJECT)
    return Prerequisite([update])


def _still_guards(found: Survey, policy: NetworkPolicy) -> bool:
    """The pods of a removed group stay isolated until the last has ended."""
    groups = {group_of(pod) for pod in (*found.pods.live, *found.pods.leaving)}
    return found.cluster.spec.network_policy is not None and policy.labels.get(keys.GROUP) in groups


def _admit_submitter(cluster: RayCluster) -> list[Json]:
    job = cluster.controller
    if not (job and job.kind == "RayJob" and job.api_version.startswith("ray.io/")):
        return []
    if cluster.labels.get(keys.SUBMISSION_MODE) != "K8sJobMode":
        return []
    port = spec.port_parameter(cluster.spec.head_group_spec, "dashboard-port", spec.DEFAULT_DASHBOARD_PORT)
    submitter = _pods({keys.ORIGIN_KIND: "RayJob", keys.ORIGIN_NAME: job.name})
    return [{"from": [submitter], "ports": [{"protocol": "TCP", "port": port}]}]


def _pods(labels: dict[str, str]) -> Json:
    return {"podSelector": {"matchLabels": labels}}


def _as_stored(node: Any, field: str = "") -> Any:
    """The API server drops empty lists and maps, and fills in TCP. An empty selector or rule means "all"."""
    if isinstance(node, list):
        return [_as_stored(each, field) for each in node]
    if not isinstance(node, dict) or field == "matchLabels":
        return node
    kept = {key: value for key, value in node.items() if value or (value == {} and key != "matchLabels")}
    defaults = {"protocol": "TCP"} if field == "ports" else {}
    return defaults | {key: _as_stored(value, key) for key, value in kept.items()}


def _replacing(old: Any, new: Any) -> Any:
    """The merge patch that leaves exactly `new`."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return dict.fromkeys(old) | {key: _replacing(old.get(key), value) for key, value in new.items()}
