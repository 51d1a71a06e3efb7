"""The Secret that holds a cluster's token, and where the dashboard's token is found."""

from pathlib import PurePosixPath

from rayreconcile.actions import Action, Create
from rayreconcile.endpoints import TokenSource
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod import auth
from rayreconcile.reconcile.cluster.pod.auth import TOKEN_KEY, AuthMode, auth_mode, secret_name
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.kubernetes import Pod, Secret
from rayreconcile_api.meta import Ref
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster

_TOKEN_VARIABLE = "RAY_AUTH_TOKEN"


def token_source(cluster: RayCluster, head: Pod | None, settings: Settings) -> TokenSource | None:
    """As in the head pod, the user's own variables win."""
    mode = auth.running_mode(cluster, head, settings)
    if mode not in ("token", "manual"):
        return None
    container = head_variables(cluster, settings)
    stated = container.variable("RAY_AUTH_MODE")
    if stated and stated.value.lower() == "disabled":
        return None
    if own := _set_by_hand(cluster, container, head):
        return own
    if mode == "token":
        return _in_secret(cluster, auth.secret_name(cluster), auth.TOKEN_KEY)
    return _imported(cluster, container) if stated else None


def head_variables(cluster: RayCluster, settings: Settings) -> Container:
    """The head's Ray container, with the variables that the operator's configuration adds."""
    container = ray_container(cluster.spec.head_group_spec)
    return container.model_copy(update={"env": (*settings.default_container_envs, *container.env)})


def _set_by_hand(cluster: RayCluster, container: Container, head: Pod | None) -> TokenSource | None:
    token, path = container.variable(_TOKEN_VARIABLE), container.variable("RAY_AUTH_TOKEN_PATH")
    if token and (reference := (token.value_from or {}).get("secretKeyRef")):
        return _in_secret(cluster, reference.get("name", ""), reference["key"])
    if token and token.value and head:
        return TokenSource(head.ref, _TOKEN_VARIABLE)
    return _mounted(cluster, container, PurePosixPath(path.value)) if path else None


def _mounted(cluster: RayCluster, container: Container, path: PurePosixPath) -> TokenSource | None:
    volumes = {each["name"]: each for each in cluster.spec.head_group_spec.template.spec.volumes}
    for mount in container.volume_mounts:
        secret = volumes.get(mount.name, {}).get("secret")
        if secret and path.is_relative_to(mount.mount_path):
            file = str((mount.model_extra or {}).get("subPath", "") / path.relative_to(mount.mount_path))
            keys = {item["path"]: item["key"] for item in secret.get("items", ())}
            return _in_secret(cluster, secret.get("secretName", ""), keys.get(file, file))
    return None


def _imported(cluster: RayCluster, container: Container) -> TokenSource | None:
    """The last Secret in `envFrom` that could define the variable."""
    for source in reversed((container.model_extra or {}).get("envFrom", ())):
        prefix = source.get("prefix", "")
        if "secretRef" in source and _TOKEN_VARIABLE.startswith(prefix):
            name = source["secretRef"].get("name", "")
            return _in_secret(cluster, name, _TOKEN_VARIABLE.removeprefix(prefix))
    return None


def _in_secret(cluster: RayCluster, name: str, key: str) -> TokenSource:
    return TokenSource(Ref(Secret.resource, cluster.namespace, name), key)


def needs_own_secret(cluster: RayCluster, mode: AuthMode) -> bool:
    options = cluster.spec.auth_options
    if options is None:
        return mode == "token"
    # Options without a mode give the Secret, which the user's own variables may refer to.
    wanted = mode == "token" or (mode == "manual" and not options.mode)
    return wanted and not (options.secret_name or options.enable_k8s_token_auth)


def ensure_secret(cluster: RayCluster, existing: Secret | None, settings: Settings) -> list[Action]:
    if existing or not needs_own_secret(cluster, auth_mode(cluster, settings)):
        return []
    metadata = child_metadata(cluster, secret_name(cluster), {keys.CLUSTER: cluster.name})
    return [Create(Secret.resource, child_manifest(Secret, metadata), random_keys=(TOKEN_KEY,))]
