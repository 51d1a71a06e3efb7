"""Runs reconcilers against Kubernetes and Ray in memory, on a virtual clock."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from rayreconcile.actions import Effect, RecordEvent
from rayreconcile.controllers.given_objects import manifests_in
from rayreconcile.controllers.standalone import RayRequest, ray_request
from rayreconcile.controllers.stock import STOCK, Reconcilers, stock_controllers
from rayreconcile.crds.admission import MODELS, conformed
from rayreconcile.endpoints import Call, Endpoint, Reply
from rayreconcile.manifests import load_yaml_documents
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile.runtime.controller import AnyController, Child
from rayreconcile.simulator import kubelet
from rayreconcile.simulator.budgets import allows_eviction
from rayreconcile.simulator.ray import Head
from rayreconcile.simulator.server import Admission
from rayreconcile.simulator.world import World
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.meta import Object, Ref
from rayreconcile_api.v1 import RayCluster, RayJob

_START = datetime(2030, 1, 1, tzinfo=UTC)


class Simulator:
    """Kubernetes and Ray in memory. Nothing reacts to a change until `settle` or `advance`.

    It takes `settings`, and the same `reconcilers` and `controllers` as `run_operator`. The clock starts at
    `now`, by default 2030-01-01 UTC, whose zone is the operator's. Every run gives the same names. The
    attributes `now`, `effects` and `events` hold the time, every effect that was carried out, and every
    event.

    Passes follow the operator's rules, back-off included, and your handlers and pollers are really called.
    Unlike the operator, it gives every object a pass after any change, holds no status back, lets an
    `observe` await only its reader and one call at a time, times only `async` pollers out, and raises where
    your code crashes or an object does not fit its model.

    Each pod has a node of its own, unless its spec names one. To end a fault, pass None for its function.
    """

    def __init__(
        self,
        settings: Settings = DEFAULTS,
        *,
        reconcilers: Reconcilers = STOCK,
        controllers: Sequence[AnyController] = (),
        now: datetime = _START,
    ) -> None:
        """`controllers` run beside Ray's, whose functions `reconcilers` can replace.

        The time zone of `now` is the operator's, in which a schedule without a zone is read.
        """
        if now.tzinfo is None:
            raise ValueError("`now` needs a time zone, such as datetime.UTC")
        self._world = world = World(now.astimezone(UTC))
        self._server, self._kubernetes, self._ray = world.server, world.kubernetes, world.ray
        everyone = [*controllers, *stock_controllers(settings, self._ray, reconcilers, now.tzinfo)]
        self._models = {
            (each.model.resource.api_version, each.model.resource.kind): each.model for each in everyone
        }
        world.start_operator(everyone)

    @property
    def now(self) -> datetime:
        return self._world.now

    @property
    def effects(self) -> Sequence[Effect]:
        """Every write and every command to Ray that has been carried out, in order."""
        return tuple(self._world.operator.effects)

    @property
    def events(self) -> Sequence[RecordEvent]:
        return tuple(self._world.operator.events)

    def apply(self, *manifests: Object | Mapping[str, Any] | str) -> None:
        """Creates each object, or replaces its spec and adds its labels and annotations.

        It takes models, dicts and YAML text, and raises `ValueError` for what Ray's CRDs refuse.
        """
        for given in manifests:
            for manifest in manifests_in(load_yaml_documents(given) if isinstance(given, str) else given):
                old = self._server.objects.find(manifest)
                self._check(manifest, old)
                if old:
                    self._update(old, manifest)
                else:
                    self._server.create(manifest)

    def patch(self, target: Object, changes: Json | list[Json], *, status: bool = False) -> None:
        """Applies a merge patch, or the operations of a JSON patch, to the object or to its status."""
        self._server.patch(self._stored(target.ref), changes, status=status)

    def delete(self, target: Object) -> None:
        """Deletes the object, as a user would."""
        self._server.delete(self._stored(target.ref))

    def settle(self) -> None:
        """Gives every object a pass, and lets all react until nothing changes. The clock stands still.

        It raises `RuntimeError` if the changes never end.
        """
        self._world.settle(resync=True)

    def advance(self, duration: timedelta) -> None:
        """Moves the clock on, and settles at each deadline on the way."""
        if duration < timedelta(0):
            raise ValueError("the clock cannot run backwards")
        self._world.run_until(self.now + duration)

    def hold_pods(self, *, starting: bool = False, stopping: bool = False) -> None:
        """Leaves new pods Pending, or deleted ones Terminating. Call it with neither to let them go on."""
        self._kubernetes.nodes.starts_pods, self._kubernetes.nodes.stops_pods = not starting, not stopping

    def fail_pod(
        self, pod: Pod, *, exit_code: int = 1, container: str | None = None, reason: str = ""
    ) -> None:
        """Ends the whole pod, or one container. One that may restart stays in `CrashLoopBackOff`.

        A whole pod that has not started is refused by its kubelet if there is a `reason`, such as `OutOfcpu`.
        """
        manifest = self._stored(pod.ref)
        known = [each["name"] for each in kubelet.all_containers(manifest)]
        if container and container not in known:
            raise LookupError(f"{pod.ref} has no container {container}, only {', '.join(known)}")
        if reason and not container and "podIP" not in manifest["status"]:
            self._kubernetes.nodes.refuse(manifest, reason)
            return
        with self._kubernetes.nodes.containers(manifest) as states:
            if container:
                kubelet.exit_container(manifest, states, container, exit_code, reason)
            else:
                kubelet.finish(manifest, states, exit_code, reason)

    def evict_pod(self, pod: Pod, *, preempted: bool = False) -> bool:
        """Evicts as `kubectl drain` does or, if `preempted`, the scheduler. False if a budget forbids it."""
        if not (preempted or allows_eviction(self._server.objects, self.get(Pod, pod.name, pod.namespace))):
            return False
        reason = "PreemptionByScheduler" if preempted else "EvictionByEvictionAPI"
        self._kubernetes.nodes.evict(self._stored(pod.ref), reason)
        return True

    def lose_node(self, pod: Pod) -> str:
        """Cuts the pod's node off, and returns its name.

        As in Kubernetes, its pods turn unready after 50 s, are evicted 300 s later, and stay Terminating.
        """
        node: str = self._kubernetes.nodes.bind(self._stored(pod.ref))["spec"]["nodeName"]
        self._kubernetes.nodes.lost.setdefault(node, self.now)
        return node

    def restore_node(self, node: str) -> None:
        """Brings a lost node back. Its pods run on, except those that have been deleted meanwhile."""
        if node not in self._kubernetes.nodes.lost:
            raise LookupError(f"no node {node!r} is lost")
        self._kubernetes.nodes.restore(node)

    def leave_unschedulable(self, why: Callable[[Json], str | None] | None) -> None:
        """`why` gets each pod that has no node, and returns the scheduler's message, or None to place it."""
        self._kubernetes.nodes.unschedulable = why

    def admit_with(self, webhook: Admission | None) -> None:
        """`webhook(operation, manifest)` returns None, a changed manifest, or the text of a refusal.

        It sees each `CREATE`, `UPDATE` and `DELETE` of the operator's, and the pods of Jobs.
        """
        self._server.admission = webhook

    def answer_for_ray(self, answer: Callable[[RayRequest], tuple[int, bytes] | None] | None) -> None:
        """`answer(request)` gets each `RayRequest`, and Ray is then asked every 3 s.

        It returns a status and a body, or None to let Ray answer. `OSError` means silence.
        """

        def stand_in(endpoint: Endpoint, call: Call) -> Reply | None:
            given = answer(ray_request(endpoint, call)) if answer else None
            return Reply(*given) if given else None

        self._ray.stand_in = stand_in if answer else None

    def finish_job(
        self, job: RayJob, status: Literal["SUCCEEDED", "FAILED", "STOPPED"] = "SUCCEEDED", message: str = ""
    ) -> None:
        """Ends the job in Ray, also as `FAILED` or `STOPPED`. An interactive job is submitted first."""
        if status not in ("SUCCEEDED", "FAILED", "STOPPED"):
            raise ValueError(f"a job ends as SUCCEEDED, FAILED or STOPPED, not as {status!r}")
        head, job_id = self._in_ray(job)
        head.end(job_id, status, message)

    def print_in_job(self, job: RayJob, text: str) -> None:
        """Adds to the job's output in Ray, which is empty otherwise."""
        head, job_id = self._in_ray(job)
        head.outputs[job_id] = head.outputs.get(job_id, "") + text

    def occupy(self, cluster: RayCluster, by: Literal["job", "client", "actor", "serve"] | None) -> None:
        """Keeps the cluster in use by a `"job"`, `"client"`, `"actor"` or `"serve"`, until a call
        with None.
        """
        if by not in ("job", "client", "actor", "serve", None):
            raise ValueError(f"a cluster is occupied by a job, client, actor or serve, not by {by!r}")
        if (head := self._ray.head_of(cluster.namespace, {keys.CLUSTER: cluster.name})) is None:
            raise LookupError(f"{cluster.ref} has no running head")
        head.occupy(by)

    def get(self, model: type[Child], name: str, namespace: str = "default") -> Child:
        """Returns one object, and raises `LookupError` if there is none."""
        return self._server.objects.decoded(model, self._stored(Ref(model.resource, namespace, name)))

    def all(self, model: type[Child], labels: Mapping[str, str] | None = None) -> list[Child]:
        """The objects of a kind that have these labels, the oldest first."""
        found = (
            self._server.objects.decoded(model, each)
            for each in self._server.objects.manifests(model.resource)
        )
        return [each for each in found if (labels or {}).items() <= each.labels.items()]

    def manifest(self, target: Object) -> Json:
        """The whole object, of which a model such as `Pod` keeps only a part."""
        manifest = deepcopy(self._stored(target.ref))
        if not target.resource.namespaced:
            del manifest["metadata"]["namespace"]
        return manifest

    def _in_ray(self, job: RayJob) -> tuple[Head, str]:
        job = self.get(RayJob, job.name, job.namespace)
        head = self._ray.head_of(job.namespace, {keys.CLUSTER: job.status.ray_cluster_name})
        job_id = job.status.job_id or job.spec.job_id
        if head and job_id and job_id not in head.jobs and job.spec.submission_mode == "InteractiveMode":
            head.submit(job_id)
        if head is None or job_id not in head.jobs:
            state = job.status.job_deployment_status or "new; call settle() first"
            raise LookupError(f"{job.ref} is not running in Ray: it is {state}")
        return head, job_id

    def _check(self, manifest: Json, old: Json | None) -> None:
        kind, name = manifest["kind"], manifest["metadata"]["name"]
        if manifest["apiVersion"].startswith("ray.io/"):
            if kind not in MODELS:
                raise ValueError(f"ray.io has no kind {kind!r}")
            if faults := conformed(manifest, old)[1]:
                raise ValueError(f"{kind} {name} is invalid: {'; '.join(map(str, faults))}")
        self._models.get((manifest["apiVersion"], kind), Object).model_validate(manifest)

    def _stored(self, target: Ref) -> Json:
        if manifest := self._server.objects.manifest(target.resource, target.namespace, target.name):
            return manifest
        raise LookupError(f"there is no {target}")

    def _update(self, old: Json, manifest: Json) -> None:
        content = {key: value for key, value in manifest.items() if key not in ("metadata", "status")}
        operations = [{"op": "add", "path": f"/{key}", "value": value} for key, value in content.items()]
        marks = {
            key: value for key, value in manifest["metadata"].items() if key in ("labels", "annotations")
        }
        self._server.patch(self._server.patch(old, operations), {"metadata": marks})
