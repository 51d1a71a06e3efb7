"""What a rolling update asks of Serve: how many replicas each deployment should have, and where they run."""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic import ConfigDict, Field

from rayreconcile.endpoints import Call, Query, Reply, UntilFault
from rayreconcile.limits import MOST_SERVE_PARTS
from rayreconcile_api.base import Projection


class _FromRay(Projection):
    model_config = ConfigDict(alias_generator=None)


class _Replica(_FromRay):
    state: str = ""
    node_ip: str | None = None


class _Deployment(_FromRay):
    status: str = ""
    target_num_replicas: int = 0
    replicas: UntilFault[tuple[_Replica, ...]] = ()

    @property
    def addresses(self) -> list[str | None]:
        return [each.node_ip for each in self.replicas if each.state == "RUNNING"]


class _Application(_FromRay):
    deployments: UntilFault[dict[str, _Deployment]] = Field(default_factory=dict)


class ServeReplicas(_FromRay):
    applications: UntilFault[dict[str, _Application]]

    @property
    def is_changing(self) -> bool:
        """Whether Serve is at work on a new config or size, for which replicas may be missing."""
        return any(each.status in ("UPDATING", "UPSCALING") for each in self.deployments)

    @property
    def deployments(self) -> list[_Deployment]:
        return [
            each for application in self.applications.values() for each in application.deployments.values()
        ]

    def runs_on(self, address: str) -> bool:
        return any(address in each.addresses for each in self.deployments)

    def shortfall(self, staying: Collection[str]) -> str:
        """The first deployment that lacks replicas, as a sentence.

        Only those at the addresses of `staying` pods count, so an answer from before a deletion does no harm.
        """
        for application_name, application in self.applications.items():
            for name, deployment in application.deployments.items():
                running, wanted = (
                    sum(each in staying for each in deployment.addresses),
                    deployment.target_num_replicas,
                )
                if running < wanted:
                    return f"Serve runs {running} of the {wanted} replicas of {application_name}/{name}"
        return ""


@dataclass(frozen=True)
class ServeReplicasQuery(Query[ServeReplicas]):
    @property
    def call(self) -> Call:
        return Call("GET", "/api/serve/applications/", seconds=10)

    def read(self, reply: Reply) -> ServeReplicas:
        if reply.code != 200:
            raise ValueError(str(reply))
        found = ServeReplicas.model_validate_json(reply.body)
        if (
            len(found.applications) + sum(1 + len(each.replicas) for each in found.deployments)
            > MOST_SERVE_PARTS
        ):
            raise ValueError(
                f"Serve reports more than {MOST_SERVE_PARTS:,} applications, deployments and replicas"
            )
        return found
