"""What a service asks of Ray: the state of Serve, and the health of the head's proxy."""

import json
from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from rayreconcile.endpoints import Call, Endpoint, Query, Reply, UntilFault
from rayreconcile.limits import LARGEST_REPLY_WITH_CONFIG, MOST_SERVE_PARTS
from rayreconcile.reconcile.cluster.spec import DEFAULT_SERVE_PORT, ray_container
from rayreconcile_api.base import Projection
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster

DEFAULT_APPLICATION = "default"
_NOT_SERVING = (b"This node is being drained", b"Route table is not populated", b"No replicas are available")


def _as_text(value: object) -> bytes:
    if not isinstance(value, dict):
        raise ValueError("not an object")
    return json.dumps(value, sort_keys=True, ensure_ascii=False).encode() if value else b""


JsonText = Annotated[bytes, BeforeValidator(_as_text)]
"""An object of any shape, kept as its JSON. Decoded, it could take fifteen times as much memory."""


class _FromRay(Projection):
    model_config = ConfigDict(alias_generator=None)


class DeploymentReport(_FromRay):
    status: str = ""
    message: str = ""


class _ApplicationState(DeploymentReport):
    deployments: UntilFault[dict[str, DeploymentReport]] = Field(default_factory=dict)


class ApplicationReport(_ApplicationState):
    deployed_app_config: JsonText | None = Field(None, repr=False)


class _Target(_FromRay):
    target_capacity: float | None = None
    applied_config_id: str | None = None


class _ServeState(_Target):
    applications: UntilFault[dict[str, _ApplicationState]] = Field(default_factory=dict)


class ServeReport(_Target):
    applications: UntilFault[dict[str, ApplicationReport]] = Field(default_factory=dict)
    proxy_location: str | None = None
    http_options: JsonText | None = Field(None, repr=False)
    grpc_options: JsonText | None = None

    def denies(self, config_id: str | None) -> bool:
        """Whether Ray says that it last accepted another config. Older releases never say."""
        return "applied_config_id" in self.model_fields_set and self.applied_config_id != config_id


@dataclass(frozen=True)
class ServeQuery(Query[ServeReport]):
    @property
    def call(self) -> Call:
        # The filter hides applications that were started from Python, which no config governs.
        return Call("GET", "/api/serve/applications/?api_type=declarative", seconds=10)

    def read(self, reply: Reply) -> ServeReport:
        if reply.code != 200:
            raise ValueError(str(reply))
        # Decoding a config of any shape is one long call, during which no other thread runs.
        model = ServeReport if len(reply.body) <= LARGEST_REPLY_WITH_CONFIG else _ServeState
        report: ServeReport | _ServeState = model.model_validate_json(reply.body)
        if "applications" not in report.model_fields_set:
            raise ValueError(f"not an answer of Serve: {reply}")
        if sum(1 + len(each.deployments) for each in report.applications.values()) > MOST_SERVE_PARTS:
            raise ValueError(f"Serve reports more than {MOST_SERVE_PARTS:,} applications and deployments")
        if isinstance(report, _ServeState):
            report = ServeReport.model_validate(report.model_dump(exclude_unset=True))
        named = {name or DEFAULT_APPLICATION: each for name, each in report.applications.items()}
        return report.model_copy(update={"applications": named})


@dataclass(frozen=True)
class ProxyQuery(Query[bool]):
    """Whether a Serve proxy takes requests."""

    @property
    def call(self) -> Call:
        return Call("GET", "/-/healthz")

    def read(self, reply: Reply) -> bool:
        if reply.code != 200 and not reply.body.startswith(_NOT_SERVING):
            raise ValueError(str(reply))  # A go-between speaks, having got no reply itself.
        return reply.code == 200


def serve_port(cluster: RayCluster) -> int:
    return ray_container(cluster.spec.head_group_spec).port("serve") or DEFAULT_SERVE_PORT


def proxy_query(cluster: RayCluster, head: Pod) -> ProxyQuery:
    address, port = head.status.pod_ip, serve_port(cluster)
    host = f"[{address}]" if ":" in address else address
    path = f"{Pod.resource.path(head.namespace)}/{head.name}:{port}/proxy"
    return ProxyQuery(Endpoint(f"{host}:{port}", path, instance=head.uid))
