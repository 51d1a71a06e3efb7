"""Chooses how a cluster authenticates, and wires containers to match."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, get_args

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.members import Members
from rayreconcile.reconcile.cluster.spec import at_least, groups, ray_container, release
from rayreconcile.reconcile.containers import literals, mount, offer
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object, is_true
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster, RayClusterSpec

AuthMode = Literal["token", "disabled", "manual", "none"]
"""`manual` leaves all to the user's own variables. `none` is a Ray that was never asked either way."""
_MODES: dict[str, AuthMode] = {mode: mode for mode in get_args(AuthMode)}
TOKEN_KEY = "auth_token"

TOKENS_SUPPORTED = (2, 52)
TOKENS_USED_IF_FOUND = (2, 59)
TOKENS_BY_DEFAULT = (2, 61)

_PROJECTED_PATH = "/var/run/secrets/ray.io/serviceaccount"
_PROJECTED_TOKEN: Json = {
    "name": "ray-token",
    "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]},
}


def auth_mode(cluster: RayCluster, settings: Settings = DEFAULTS) -> AuthMode:
    """The mode in force. Only a mode that the spec would not give anyway is sure to be recorded."""
    return _recorded(cluster) or _mode_of_fresh_start(cluster, settings)


def running_mode(cluster: RayCluster, head: Pod | None, settings: Settings) -> AuthMode:
    """As `auth_mode`, but also right for a head of KubeRay's whose mode is not recorded yet."""
    if head and Members(heads=[head]).inherited:
        return _recorded(head) or _started_with(cluster, head, settings)
    return auth_mode(cluster, settings)


def mode_for_new_cluster(spec: RayClusterSpec, settings: Settings) -> AuthMode:
    if stated := stated_mode(spec, settings):
        return stated
    if settings.default_auth_mode == "disabled":
        return "disabled"
    asked = spec.auth_options is not None
    return "token" if at_least(spec.ray_version, TOKENS_SUPPORTED if asked else TOKENS_BY_DEFAULT) else "none"


def follows_default(spec: RayClusterSpec, settings: Settings) -> bool:
    """Whether `--default-auth-mode` makes a difference to a new cluster. An older Ray is open either way."""
    under_token = mode_for_new_cluster(spec, replace(settings, default_auth_mode="token"))
    may_demand = under_token == "token" or release(spec.ray_version) is None
    return may_demand and not stated_mode(spec, settings)


def stated_mode(spec: RayClusterSpec, settings: Settings) -> AuthMode | None:
    if spec.auth_options and spec.auth_options.mode:
        return spec.auth_options.mode
    own = ray_container(spec.head_group_spec).variable("RAY_AUTH_MODE")
    if own and own.value.lower() == "disabled":
        return "disabled"
    sidecar = spec.autoscaler_options.env if spec.autoscaler_options else ()
    variables = [*settings.default_container_envs, *sidecar]
    variables += [each for container in _containers(spec) for each in container.env]
    return "manual" if any(each.name.startswith("RAY_AUTH_") for each in variables) else None


def choose_mode(cluster: RayCluster, pods: Members, settings: Settings) -> AuthMode:
    """A head keeps the mode it started with, and only a stated mode displaces that of a lost head."""
    stated = stated_mode(cluster.spec, settings)
    if stated and pods.head is None:
        return stated
    if pods.live:
        noted = None if pods.inherited else _recorded(cluster)
        return _recorded(pods.live[0]) or noted or _started_with(cluster, pods.live[0], settings)
    if is_true(cluster.status.conditions, "RayClusterProvisioned"):
        return auth_mode(cluster, settings)
    return _mode_of_fresh_start(cluster, settings)


def mode_to_record(cluster: RayCluster, mode: AuthMode, settings: Settings) -> AuthMode | None:
    """Spares a write for the many clusters that have nothing to do with authentication."""
    return None if mode == "none" == _mode_of_fresh_start(cluster, settings) else mode


def mode_to_keep(cluster: RayCluster, pods: Members, settings: Settings) -> AuthMode | None:
    """What KubeRay's pods run with takes the place of our default, until the manifest states a mode."""
    unstamped = any(keys.REVISION not in pod.annotations for pod in pods.live[:1])
    noted = kept_mode(cluster) or (kept_mode(pods.head) if pods.head else None)
    mode = choose_mode(cluster, pods, settings) if pods.inherited or unstamped else noted
    return None if mode is None or stated_mode(cluster.spec, settings) else mode


def kept_mode(holder: Object) -> AuthMode | None:
    return _recorded(holder, keys.KEPT_AUTH_MODE)


def secret_name(cluster: RayCluster) -> str:
    options = cluster.spec.auth_options
    return (options and options.secret_name) or names.short_name(cluster.name)


class Authentication:
    """How a cluster's containers talk to its Ray. Working that out reads every group, so do it once."""

    def __init__(self, cluster: RayCluster, settings: Settings, head: Pod | None = None) -> None:
        self.mode = running_mode(cluster, head, settings)
        self._cluster = cluster
        kept = mode_to_keep(cluster, Members(heads=[head]), settings) if head else kept_mode(cluster)
        # KubeRay switches it off whatever `rayVersion` says, so the image may well be newer than that.
        self._switched_off = self.mode == kept == "disabled" or _must_switch_off(cluster.spec, self.mode)

    def wire(self, pod_spec: Json, container: Json) -> None:
        """The user's own variables win."""
        options = self._cluster.spec.auth_options
        if self.mode == "token" and options and options.enable_k8s_token_auth:
            offer(container, "env", literals(RAY_AUTH_MODE="token", RAY_ENABLE_K8S_TOKEN_AUTH="true"))
            offer(pod_spec, "volumes", [_PROJECTED_TOKEN])
            if all(each["name"] != _PROJECTED_TOKEN["name"] for each in container.get("volumeMounts", ())):
                mount(pod_spec, container, _PROJECTED_TOKEN, _PROJECTED_PATH, readOnly=True)
        elif self.mode == "token":
            token = {"secretKeyRef": {"name": secret_name(self._cluster), "key": TOKEN_KEY}}
            variables = [*literals(RAY_AUTH_MODE="token"), {"name": "RAY_AUTH_TOKEN", "valueFrom": token}]
            offer(container, "env", variables)
        elif self._switched_off:
            offer(container, "env", literals(RAY_AUTH_MODE="disabled"))


def _must_switch_off(spec: RayClusterSpec, mode: AuthMode) -> bool:
    if mode == "disabled":
        return release(spec.ray_version) is None or at_least(spec.ray_version, TOKENS_USED_IF_FOUND)
    # A cluster that began without tokens and has since moved to a Ray that would demand one. Our variable
    # would override `envFrom`, which may be where the user switches tokens on.
    importing = (each for each in _containers(spec) if "envFrom" in (each.model_extra or {}))
    return mode == "none" and at_least(spec.ray_version, TOKENS_BY_DEFAULT) and not any(importing)


def _mode_of_fresh_start(cluster: RayCluster, settings: Settings) -> AuthMode:
    kept = kept_mode(cluster)
    if kept and not stated_mode(cluster.spec, settings):
        return kept
    return mode_for_new_cluster(cluster.spec, settings)


def _started_with(cluster: RayCluster, pod: Pod, settings: Settings) -> AuthMode:
    """By the pod's own variables, since KubeRay's releases differ, and the spec may have been edited."""
    stated, name = stated_mode(cluster.spec, settings), ray_container(cluster.spec.head_group_spec).name
    ray = sorted(pod.spec.containers, key=lambda each: each.name != name)[:1]
    variables = {each.name: each for container in ray for each in container.env}
    mode, token = variables.get("RAY_AUTH_MODE"), variables.get("RAY_AUTH_TOKEN")
    if mode is None:
        # If a Ray that demands a token runs without the variable, its image or `envFrom` has seen to it.
        unasked: AuthMode = "manual" if at_least(cluster.spec.ray_version, TOKENS_BY_DEFAULT) else "none"
        return stated if stated in ("disabled", "manual") else unasked
    if mode.value.lower() == "disabled":
        configured = any(each.name == mode.name for each in settings.default_container_envs)
        return "manual" if configured and stated == "manual" else "disabled"
    if stated in ("token", "manual"):
        return stated
    return "token" if token and token.secret_name == secret_name(cluster) else "manual"


def _recorded(holder: Object, key: str = keys.AUTH_MODE) -> AuthMode | None:
    return _MODES.get(holder.annotations.get(key, ""))


def _containers(spec: RayClusterSpec) -> Iterator[Container]:
    """The user's. A job's sidecar has the variables that an operator gave it."""
    containers = (container for _, group in groups(spec) for container in group.template.spec.containers)
    return (each for each in containers if each.name != names.SUBMITTER_CONTAINER)
