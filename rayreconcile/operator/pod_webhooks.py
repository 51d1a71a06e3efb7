"""The two mutating webhooks that deliver the labels of a node to a Ray worker.

They read from the API server, because a standby answers too and has no cache.
"""

import json
from dataclasses import dataclass

import anyio
import structlog

from rayreconcile.actions import RecordEvent
from rayreconcile.operator.admission import Mutation, Mutator, Review
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod import node_labels
from rayreconcile.reconcile.cluster.pod.node_labels import UndeliverableError
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.cache.decoding import Decoder
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.execute.events import EventRecorder
from rayreconcile.runtime.kube.client import Client
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Node, Pod
from rayreconcile_api.meta import Ref
from rayreconcile_api.v1 import RayCluster, WorkerGroupSpec

REPORTER = "kuberay-pod-binding-webhook"
# The API server waits 5 s for a binding, and a failure should still be told in an event.
READ_SECONDS = 4

log = structlog.get_logger("webhooks")


@dataclass(frozen=True)
class PodWebhooks:
    client: Client
    events: EventRecorder
    settings: Settings

    def mutators(self) -> dict[str, Mutator]:
        """Both paths answer with the gate off too: a registered one that does not blocks every worker."""
        return {"/mutate-v1-pod": self._prepare, "/mutate-v1-pod-binding": self._deliver}

    async def _prepare(self, review: Review) -> Mutation:
        """Our own pods come prepared. This is for those of another, as of KubeRay while it still leads."""
        pod = review.object
        if not (self.settings.gates.node_label_delivery and pod and _is_unprepared_worker(pod)):
            return Mutation()
        try:
            group = await self._group(review.namespace, pod)
            if not (group and group.label_refs):
                return Mutation()
            node_labels.prepare(pod)
        except (ApiError, UndeliverableError) as error:
            return Mutation(refusal=f"cannot prepare the worker for node labels: {error}")
        container = {"op": "replace", "path": "/spec/containers/0", "value": pod["spec"]["containers"][0]}
        return Mutation(patch=(container, _set_annotations(pod["metadata"]["annotations"])))

    async def _deliver(self, review: Review) -> Mutation:
        """The API server copies the annotations of a Binding to its pod. No binding is ever refused."""
        binding = review.object
        # Every pod of the Kubernetes cluster passes here, and most can be told apart without a request.
        if not (self.settings.gates.node_label_delivery and binding and "-worker-" in review.name):
            return Mutation()
        node, pod = binding.get("target", {}).get("name", ""), None
        try:
            with anyio.fail_after(READ_SECONDS):
                pod = await self._prepared_pod(review)
                if pod is None:
                    return Mutation()
                labels = await self._labels(review.namespace, pod, node)
        except (ApiError, TimeoutError, UndeliverableError) as error:
            message = f"No labels of the node {node} were delivered: {str(error) or 'the reads timed out'}"
            log.warning(message, namespace=review.namespace, name=review.name)
            if pod and not review.dry_run:
                regarding = Ref(Pod.resource, review.namespace, review.name, pod["metadata"]["uid"])
                event = RecordEvent("Warning", "FailedToDeliverNodeLabels", message, "DeliverNodeLabels")
                self.events.record(REPORTER, regarding, event)
            return Mutation()
        note = {keys.NODE_LABELS: json.dumps(labels, sort_keys=True, separators=(",", ":"))}
        return Mutation(patch=(_set_annotations(binding["metadata"].get("annotations", {}) | note),))

    async def _prepared_pod(self, review: Review) -> Json | None:
        body = await self.client.read(Ref(Pod.resource, review.namespace, review.name))
        pod: Json | None = json.loads(body) if body else None
        return pod if pod and node_labels.is_prepared(pod) else None

    async def _labels(self, namespace: str, pod: Json, node_name: str) -> dict[str, str]:
        if (group := await self._group(namespace, pod)) is None:
            raise UndeliverableError("the pod's RayCluster or worker group is gone")
        if (body := await self.client.read(Ref(Node.resource, "", node_name))) is None:
            raise UndeliverableError("the node is gone")
        of_node = Node.model_validate_json(body).labels
        return node_labels.ray_labels(group, of_node, self.settings.allowed_node_labels)

    async def _group(self, namespace: str, pod: Json) -> WorkerGroupSpec | None:
        labels = pod["metadata"].get("labels", {})
        body = await self.client.read(Ref(RayCluster.resource, namespace, labels.get(keys.CLUSTER, "")))
        cluster = Decoder(RayCluster).object(body) if body else None
        groups = cluster.spec.worker_group_specs if isinstance(cluster, RayCluster) else ()
        return next((each for each in groups if each.group_name == labels.get(keys.GROUP)), None)


def _is_unprepared_worker(pod: Json) -> bool:
    metadata = pod["metadata"]
    is_worker = metadata.get("labels", {}).get(keys.NODE_TYPE) == "worker" and pod["spec"].get("containers")
    is_ours = keys.REVISION in metadata.get("annotations", {})
    return bool(is_worker) and not is_ours and not node_labels.is_prepared(pod)


def _set_annotations(annotations: Json) -> Json:
    return {"op": "add", "path": "/metadata/annotations", "value": annotations}
