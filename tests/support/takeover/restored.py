"""The simulator, started on objects that another operator left behind."""

from datetime import datetime

from rayreconcile.actions import ApplyServeConfig, Patch, WriteStatus
from rayreconcile.reconcile.settings import DEFAULTS
from rayreconcile.testing import Simulator
from rayreconcile_api.kubernetes import Pod
from tests.support.takeover.facts import facts, held_by_ray


class Restored(Simulator):
    """`ray` has, by cluster, the head's `jobs` by id, its `serve` config and its `serveStatus`."""

    def __init__(self, objects, ray, settings=DEFAULTS, *, now: datetime, hold_pending=False):
        super().__init__(settings, now=now)
        self.hold_pods(starting=hold_pending)
        for each in objects:
            self._server._store(each | {"metadata": {"generation": 1} | each["metadata"]})
        self._kubernetes.step()
        for pod in self.all(Pod, {"ray.io/node-type": "head"}):
            cluster = pod.labels["ray.io/cluster"]
            head, held = self._ray.head_of(pod.namespace, {"ray.io/cluster": cluster}), ray.get(cluster, {})
            head.jobs, head.serve_config = dict(held.get("jobs", {})), held.get("serve")
            head.serve_status = held.get("serveStatus", "RUNNING")

    def finish_deploying(self):
        for head in self._ray.heads.values():
            head.serve_status = "RUNNING"

    def facts(self):
        held = {uid: held_by_ray(head.jobs, head.serve_config) for uid, head in self._ray.heads.items()}
        return facts(self._server.objects.manifests()) | {"Ray": held}

    def disturbances(self):
        """The effects so far that a takeover must not have.

        It may write status, labels and annotations. It may send a Serve config again, as KubeRay does
        whenever it starts: `facts` shows whether that was the one which Ray had.
        """
        harmless = WriteStatus | ApplyServeConfig
        return [each for each in self.effects if not isinstance(each, harmless) and not _marks(each)]


def _marks(effect):
    if not isinstance(effect, Patch) or not isinstance(effect.changes, dict):
        return False
    changes = effect.changes
    return changes.keys() == {"metadata"} and changes["metadata"].keys() <= {"labels", "annotations"}
