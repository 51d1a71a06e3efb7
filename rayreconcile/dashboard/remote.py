"""A cluster's dashboard as a command on a user's machine reaches it: through the API server's pod proxy."""

import json
from collections.abc import AsyncIterable, AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote

import aiohttp
import anyio
from pydantic import BaseModel, ValidationError
from yarl import URL

from rayreconcile.dashboard.tokens import read_token
from rayreconcile.endpoints import Reply, TokenSource
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.children.auth import token_source
from rayreconcile.reconcile.cluster.spec import head_ports, listening_port, ray_container
from rayreconcile.reconcile.job.queries import TERMINAL
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.kube.client import CONNECT_SECONDS, REQUEST_SECONDS, USER_AGENT, Client
from rayreconcile.runtime.requests import Request, path_of
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Ref
from rayreconcile_api.v1 import RayCluster

Body = Callable[[], AsyncIterable[bytes]]
"""Gives the parts of a request's body, from the start each time that it is called."""


class GoneError(Exception):
    """The cluster, or Ray's record of the job, no longer exists. Asking again will not help."""


class RayRefusalError(ApiError):
    """Ray answered with an error, or a proxy did in its place."""

    def __init__(self, reply: Reply, hint: str = "") -> None:
        super().__init__(f"Ray answered {reply}{hint}", code=reply.code)
        self.reply = reply


class JobDetails(BaseModel):
    status: Literal["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "STOPPED"]
    message: str | None = None
    driver_node_id: str | None = None
    """The node that holds the output. None until the entrypoint has started."""
    driver_exit_code: int | None = None

    @property
    def ended(self) -> bool:
        return self.status in TERMINAL


@dataclass(frozen=True)
class _Head:
    proxy_path: str
    token: str = field(repr=False)


class RemoteDashboard:
    """Each call is one attempt, which raises `ApiError` if it fails. The next one looks for the head anew."""

    def __init__(self, client: Client, namespace: str, cluster_name: str) -> None:
        self._client = client
        self._cluster = Ref(RayCluster.resource, namespace, cluster_name)
        self._head: _Head | None = None
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": USER_AGENT}, cookie_jar=aiohttp.DummyCookieJar()
        )

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            await self._session.close()

    async def locate(self) -> _Head:
        """Asks only the API server, so a failure here says nothing about the dashboard."""
        self._head = self._head or await self._find_head()
        return self._head

    async def job(self, job_id: str) -> JobDetails | None:
        """None if Ray itself says that it has no such job."""
        try:
            return JobDetails.model_validate_json(await self.call("GET", job_path(job_id)))
        except ValidationError:
            raise ApiError(f"the reply about the job {job_id} is not Ray's") from None
        except RayRefusalError as error:
            if error.reply.denies_job:
                return None
            raise

    async def call(self, method: str, path: str, body: Json | None = None) -> bytes:
        async with self.open(method, path, body=body) as response:
            return await response.read()

    @asynccontextmanager
    async def open(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        body: Json | Body | None = None,
        silence: float = REQUEST_SECONDS,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """A successful response, yet to be read. It fails if no byte comes for `silence` seconds."""
        head = await self.locate()
        access = await self._client.credentials.current()
        # `Authorization` is for the API server, which does not pass it on.
        token = [("x-ray-authorization", f"Bearer {head.token}")] if head.token else []
        try:
            async with self._session.request(
                method,
                URL(access.server + head.proxy_path + path, encoded=True).with_query(query),
                headers=[*access.headers, *token],
                timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=silence),
                allow_redirects=False,
                **({"data": body()} if callable(body) else {"json": body}),
                **access.connection,
            ) as response:
                if response.status != 200:
                    self._head = None
                    raise _refusal(Reply(response.status, await response.read()), head)
                yield response
        except (aiohttp.ClientError, TimeoutError) as error:
            self._head, cause = None, str(error) or "timed out"
            raise ApiError(f"no answer from the head of {self._cluster}: {cause}") from error

    async def _find_head(self) -> _Head:
        """A head that is being deleted will do, since it may still give the last of a job's output."""
        stored = await self._client.read(self._cluster)
        if stored is None:
            raise GoneError(f"{self._cluster} does not exist")
        cluster = RayCluster.model_validate_json(stored)
        selector = {"labelSelector": f"{keys.CLUSTER}={cluster.name},{keys.NODE_TYPE}=head"}
        listed = await self._client.send(Request("GET", Pod.resource.path(cluster.namespace)), selector)
        heads = [(Pod.model_validate(each), each["spec"]) for each in json.loads(listed)["items"]]
        for pod, spec in sorted(heads, key=lambda each: (each[0].terminating, not each[0].ready)):
            if cluster.owns(pod) and pod.status.phase == "Running":
                source = _token_source(cluster, pod, spec)
                token = await read_token(self._client, source) if source else ""
                return _Head(f"{path_of(pod.ref)}:{_port(cluster)}/proxy", token)
        raise ApiError(f"{self._cluster} has no running head pod")


def job_path(job_id: str) -> str:
    return f"/api/jobs/{quote(job_id, safe='')}"


def is_lasting(error: BaseException | None) -> bool:
    """Whether the API server or Ray itself refuses the user, so that waiting will not help."""
    if isinstance(error, RayRefusalError):
        return error.code in (401, 403) and b" authentication token" in error.reply.body
    if not isinstance(error, ApiError):
        return False
    return (error.code == 403 and error.authoritative) or is_lasting(error.__cause__)


def _port(cluster: RayCluster) -> int:
    spec = cluster.spec
    return head_ports(spec).get("dashboard") or listening_port(spec.head_group_spec, "dashboard")


def _token_source(cluster: RayCluster, head: Pod, pod_spec: Json) -> TokenSource | None:
    """By the pod's own variables, since we know neither which operator made it nor with what settings."""
    name = ray_container(cluster.spec.head_group_spec).name
    ray = [each for each in pod_spec["containers"] if each["name"] == name]
    template = {"spec": pod_spec | {"containers": ray}}
    metadata = {"name": cluster.name, "namespace": cluster.namespace}
    as_started = {"metadata": metadata, "spec": {"headGroupSpec": {"template": template}}}
    return token_source(RayCluster.model_validate(as_started), head, DEFAULTS)


def _refusal(reply: Reply, head: _Head) -> ApiError:
    if head.token:  # An error page may quote the request's headers.
        reply = Reply(reply.code, reply.body.replace(head.token.encode(), b"[redacted]"))
    if (error := ApiError.from_response(reply.code, reply.body)).reason:
        return error
    hint = ". Its head pod names no token that can be read, as with enableK8sTokenAuth"
    return RayRefusalError(reply, hint if reply.code == 401 and not head.token else "")
