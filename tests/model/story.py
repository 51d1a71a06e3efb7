"""One resource's life: the things that can happen to it, and what it must come to in the end."""

from contextlib import suppress

from rayreconcile.endpoints import Reply
from rayreconcile.runtime.errors import ApiError
from rayreconcile.runtime.requests import merged
from rayreconcile.simulator import kubelet
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster
from tests.model.ending import unmet
from tests.model.invariants import (
    BY_USER,
    CONVERGES,
    MULTIKUEUE,
    NO_RASH_VERDICT,
    PROGRESS,
    QUIET,
    ViolationError,
    has_ended,
    label,
    terminating,
    verdicts,
)
from tests.model.subjects import CLUSTER_FIELD, SHARED_CLUSTER, SUBJECTS, is_guest
from tests.model.world import new_world
from tests.support.options import options

_DISRUPTIONS = {"is evicted": "EvictionByEvictionAPI", "is preempted": "PreemptionByScheduler"}
_LANDLORD = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "landlord"}}


def tell(subject, history):
    """Each step is the name of one of `Story`'s methods, and its arguments."""
    with new_world() as world:
        world.reviewed = True
        story = Story(world, SUBJECTS[subject])
        for name, *arguments in history:
            getattr(story, name)(*arguments)
            world.server.announce(None)
        story.end()


class Story:
    """The subject has a twin that MultiKueue manages, which gets the same edits."""

    def __init__(self, world, manifest):
        self._world, self._server, self._weather = world, world.server, world.weather
        twin = merged(manifest, {"metadata": {"name": "twin"}, "spec": {"managedBy": MULTIKUEUE}})
        self._manifests = (manifest, twin)
        self._shared = self._server.create(SHARED_CLUSTER) if is_guest(manifest) else None
        self._landlord = self._server.create(_LANDLORD)
        self.create()

    def wait(self, seconds):
        self._world.run(seconds)

    def create(self):
        for manifest in self._manifests:
            with suppress(ApiError):
                self._server.create(manifest)

    def delete(self):
        for stored in self._stored():
            self._server.delete(stored)

    def scale(self, replicas):
        self._edit_cluster("workerGroupSpecs/0/replicas", replicas)

    def rename_group(self, name):
        self._edit_cluster("workerGroupSpecs/0/groupName", name)

    def change_image(self, image):
        self._edit_cluster("headGroupSpec/template/spec/containers/0/image", image)

    def change_workers(self, release):
        self._edit_cluster("workerGroupSpecs/0/labels", {"release": release})

    def suspend(self, suspended):
        (self._edit_cluster if self._shared else self._edit)("suspend", suspended)

    def suspend_guest(self, suspended):
        """The job on the shared cluster, and not that cluster."""
        self._edit("suspend", suspended)

    def evict(self, evicted):
        """As Kueue does with a service."""
        self._edit_cluster("suspend", evicted)

    def limit_evictions(self, limited):
        values = {"disruption_budget": "1", "protect_head": "true"}
        for stored in [] if self._shared else self._stored():
            self._server.patch(stored, {"metadata": options(**values if limited else dict.fromkeys(values))})

    def change_application(self, name):
        self._edit("serveConfigV2", f"applications: [{{name: app, import_path: 'app:{name}'}}]")

    def autoscale(self, change):
        """As Ray's autoscaler does: it names the worker that is to go."""
        for cluster in self._server.objects.manifests(RayCluster.resource)[:1]:
            doomed = [pod["metadata"]["name"] for pod in self._pods("worker")[: max(-change, 0)]]
            fields = {
                "replicas": max(cluster["spec"]["workerGroupSpecs"][0]["replicas"] + change, 0),
                "scaleStrategy": {"workersToDelete": doomed},
            }
            path = "/spec/workerGroupSpecs/0/"
            self._server.patch(
                cluster, [{"op": "add", "path": path + k, "value": v} for k, v in fields.items()]
            )

    def submit(self):
        """As the user of a waiting job does. A job that Ray lost before the operator saw it is sent again."""
        for job in self._stored()[:1]:
            status, named = job.get("status", {}), job["spec"].get("jobId")
            head = self._world.ray.head_of("default", {"ray.io/cluster": status.get("rayClusterName")})
            if head is None or named in head.jobs:
                return
            if status["jobDeploymentStatus"] == "Waiting":
                head.submit(job_id := f"{BY_USER}{self._server.version}")
                self._edit("jobId", job_id)
            elif named and status["jobDeploymentStatus"] == "Running" and not status.get("jobStatus"):
                head.submit(named)

    def lose_pod(self, role, how):
        nodes = self._world.kubernetes.nodes
        for pod in self._pods(role)[:1]:
            if how in _DISRUPTIONS:
                nodes.evict(pod, _DISRUPTIONS[how])
            elif how == "vanishes":
                self._server.delete(pod, at_once=True)
            elif pod["spec"].get("nodeName") in nodes.lost:
                return  # Nobody is there to report it.
            elif how == "fails":
                with nodes.containers(pod) as states:
                    kubelet.finish(pod, states, 1)
            elif pod["status"]["phase"] == "Running" and pod["spec"]["restartPolicy"] == "Always":
                with nodes.containers(pod) as states:
                    kubelet.exit_container(pod, states, "ray", 137)
                    kubelet.start(pod, states, ready=True)

    def lose_node(self, role):
        """For ever, unless `restore_nodes` follows."""
        for pod in [each for each in self._pods(role) if "nodeName" in each["spec"]][:1]:
            self._world.kubernetes.nodes.lost.setdefault(pod["spec"]["nodeName"], self._server.now())

    def restore_nodes(self):
        for node in list(self._world.kubernetes.nodes.lost):
            self._world.kubernetes.nodes.restore(node)

    def crowd_out(self, role):
        self._weather.crowded_out = role

    def deny(self, kind):
        self._weather.denied = kind

    def mesh(self):
        self._weather.meshed = True

    def answer_for_ray(self, code):
        self._weather.proxy_reply = code and Reply(code)
        self._world.judge.ray_was_cut_off |= bool(code)

    def plant_stranger(self, role, how):
        """Somebody else's pod with the labels of one of ours, beside it or under its name."""
        for pod in self._pods(role)[:1]:
            name = pod["metadata"]["name"] if how == "in its place" else f"stranger-{self._server.version}"
            if how == "in its place":
                self._server.delete(pod, at_once=True)
            owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "landlord", "controller": True}
            owners = [owner | {"uid": self._landlord["metadata"]["uid"]}]
            metadata = {"name": name, "labels": pod["metadata"]["labels"], "ownerReferences": owners}
            spec = {"containers": [{"name": "other"}], "schedulingGates": [{"name": "never"}]}
            self._server.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})

    def hold_pods(self, when):
        kubernetes = self._world.kubernetes
        kubernetes.nodes.starts_pods, kubernetes.nodes.stops_pods = when != "starting", when != "stopping"

    def stall_gateway(self, stalled):
        self._world.traffic.stalled = stalled

    def end_jobs(self, status):
        for head in self._world.ray.heads.values():
            for job_id in head.jobs:
                head.outputs.setdefault(job_id, f"{status}\n")
                head.end(job_id, status)

    def freeze(self, kind):
        self._weather.frozen.add(kind)

    def thaw(self):
        while self._weather.frozen:
            self._server.announce(self._weather.frozen.pop())

    def expire(self, kind):
        self._weather.expired.add(kind)
        self._server.announce(kind)

    def befall(self, mishap, spared, times):
        """The mishap strikes some of the next writes, after sparing the first few."""
        self._weather.mishaps[:] = [None] * spared + [mishap] * times

    def cut_off_ray(self, cut):
        self._weather.ray_is_cut_off = cut
        self._world.judge.ray_was_cut_off |= cut

    def crash(self):
        self._world.network.crashed.set()

    def calm(self):
        """Ends every fault but the loss of nodes."""
        self.thaw()
        self.crowd_out("")
        self.deny("")
        self.answer_for_ray(None)
        self.befall(None, 0, 0)
        self.hold_pods("never")
        self.cut_off_ray(False)
        self.stall_gateway(False)
        self._server.announce(None)

    def pass_over(self):
        """Ends the faults of a history in which all have passed within a minute, and no pod was killed."""
        self.calm()
        self.restore_nodes()
        self.wait(35)
        if verdict := next(verdicts(self._server), None):
            raise ViolationError(f"{NO_RASH_VERDICT}: {verdict}")

    def end(self):
        self.wait(5)
        self.calm()
        self._converge()
        self._world.writes.clear()
        self.wait(20)
        self.crash()
        self.wait(5)
        if self._world.writes:
            raise ViolationError(f"{QUIET}: {self._world.writes[0]}")

    def _converge(self):
        """An eviction takes six minutes, pauses after failures up to five, and a retired cluster one more."""
        for _ in range(60):
            before = len(self._world.writes)
            self.submit()
            self.wait(15)
            lack = unmet(self._world, self._server.objects.find(self._manifests[0]))
            if not lack and len(self._world.writes) == before:
                return
        invariant = PROGRESS if self._world.kubernetes.nodes.lost else CONVERGES
        raise ViolationError(f"{invariant}: {lack}" if lack else f"{QUIET}: {self._world.writes[-1]}")

    def _stored(self):
        return list(filter(None, map(self._server.objects.find, self._manifests)))

    def _edit(self, path, value, holders=None):
        for stored in holders or self._stored():
            self._server.patch(stored, [{"op": "add", "path": f"/spec/{path}", "value": value}])

    def _edit_cluster(self, path, value):
        if self._shared:
            self._edit(path, value, [self._server.objects.find(self._shared)])
        else:
            field = CLUSTER_FIELD.get(self._manifests[0]["kind"])
            self._edit(f"{field}/{path}" if field else path, value)

    def _pods(self, role):
        return [
            pod
            for pod in self._server.objects.manifests(Pod.resource)
            if (label(pod, "node-type") or "submitter") == role
            and pod["metadata"]["ownerReferences"][0]["kind"] != "ConfigMap"
            and not (terminating(pod) or has_ended(pod))
        ]
