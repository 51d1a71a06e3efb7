"""Works out where a cluster's dashboard is, and where its token is kept."""

from pathlib import PurePosixPath

from rayreconcile.endpoints import Endpoint, TokenSource
from rayreconcile.reconcile.cluster import auth
from rayreconcile.reconcile.cluster.services import head_ports
from rayreconcile.reconcile.cluster.spec import head_host, head_service_name, ray_container
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.kubernetes import Pod, Secret, Service
from rayreconcile_api.meta import Ref
from rayreconcile_api.templates import Container
from rayreconcile_api.v1 import RayCluster

_TOKEN_VARIABLE = "RAY_AUTH_TOKEN"


def dashboard_endpoint(
    cluster: RayCluster, service: Service | None, head: Pod | None, settings: Settings
) -> Endpoint | None:
    """None if the head's Service has no port named `dashboard`. Without that Service, the spec decides."""
    ports = {each.name: each.port for each in service.spec.ports} if service else head_ports(cluster.spec)
    if "dashboard" not in ports:
        return None
    return Endpoint(
        f"{head_host(cluster, settings)}:{ports['dashboard']}",
        f"{Service.resource.path(cluster.namespace)}/{head_service_name(cluster)}:dashboard/proxy",
        token_source(cluster, head, settings),
        instance=head.uid if head else cluster.uid,
    )


def token_source(cluster: RayCluster, head: Pod | None, settings: Settings) -> TokenSource | None:
    """As in the head pod, the user's own variables win."""
    mode = auth.auth_mode(cluster, settings)
    container = head_variables(cluster, settings)
    stated = container.variable("RAY_AUTH_MODE")
    if mode not in ("token", "manual") or (stated and stated.value.lower() == "disabled"):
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
