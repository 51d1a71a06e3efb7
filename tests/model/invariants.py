"""What must always hold. It is judged from the server's objects, and shares no logic with the operator."""

from collections import Counter
from itertools import groupby

from rayreconcile.controllers.snapshot import controller_uid
from rayreconcile_api.kubernetes import Pod

ONE_HEAD = "at most one live head"
WITHIN_TARGET = "no pod is created beyond the target"
AVAILABLE = "never more unavailable than allowed"
ONLY_OURS = "no pod is deleted that we do not own"
ONE_SUBMISSION = "one submission for each attempt"
VACATED = "never Suspended with a pod left that is not overdue"
STOPPED_FIRST = "never Suspended while the shared cluster runs the job"
HANDS_OFF = "no write to an externally managed object"
IN_USE = "no cluster is deleted that is only borrowed, or that still gets requests"
CAPACITY = "no cluster is shrunk below its share of requests"
CURRENT = "a status is written only over the spec that it describes"
NO_WRITE_FOR_HEALTH = "no status is written only for the conditions that kstatus reads"
QUIET = "quiet once the faults stop"
CONVERGES = "the spec is met once the faults stop"
PROGRESS = "with a pod stuck for ever, the spec is met or the status names the pod and the way out"
NO_RASH_VERDICT = "a fault that passes within a minute, and kills no pod, fails no job and deletes no cluster"
NO_CRASH = "no pass raises"

MULTIKUEUE = "kueue.x-k8s.io/multikueue"
BY_USER = "by-user-"
"""Begins the id of a job that a user submits."""


class ViolationError(AssertionError):
    """Its text begins with the invariant."""


def label(manifest, name):
    return manifest["metadata"].get("labels", {}).get(f"ray.io/{name}")


def terminating(manifest):
    return "deletionTimestamp" in manifest["metadata"]


def has_ended(pod):
    return pod["status"]["phase"] in ("Succeeded", "Failed")


def holds(manifest, *conditions):
    stated = manifest.get("status", {}).get("conditions", ())
    return any(each["type"] in conditions and each["status"] == "True" for each in stated)


def target(group):
    return max(group.min_replicas, min(group.replicas or 0, group.max_replicas)) * group.num_of_hosts


def _replica_of(pod):
    return label(pod, "worker-group-replica-name") or pod["metadata"]["name"]


class Judge:
    def __init__(self, server, ray, traffic, logs):
        self.decided_on = {}
        """By UID, the version of each cluster that its latest pass saw. No operator can know a later one."""
        self.seen_ready = {}
        """Likewise by cluster, the UIDs of the pods that this pass saw ready."""
        self.ray_was_cut_off = False
        self._taken_down = set()
        self._server, self._ray, self._traffic, self._logs = server, ray, traffic, logs
        # Where the guarantees end: see docs/safety.md.
        self._late_pods, self._unguarded_ids = set(), set()
        self._filled_in = set()
        """Generations that only write down the `replicas` which the operator had assumed."""
        self._statuses = {}
        """By UID, the last one that the operator wrote."""
        self._broken = []

    def review(self, request, written):
        """Hears of each change that the operator makes, at the moment that it is stored."""
        if written["kind"] == "Pod" and request.method == "POST":
            self._review_new_pod(written)
        if written["kind"] == "Pod" and request.method == "DELETE":
            self._require(controller_uid(written) in self.decided_on, ONLY_OURS, written)
            self._review_availability(written)
        if written["kind"] == "Job" and request.method == "POST":
            self._review_new_submitter(written)
        if written["kind"] == "RayCluster" and request.method == "DELETE":
            self._review_deleted_cluster(written)
        if isinstance(request.body, list) and request.body[-1]["path"].endswith("/replicas"):
            self._filled_in.add((written["metadata"]["uid"], written["metadata"]["generation"]))
        if request.path.endswith("/status"):
            self._review_status(written)
        for each in self._lineage(written):
            self._require(each.get("spec", {}).get("managedBy") != MULTIKUEUE, HANDS_OFF, written)

    def review_call(self, head, call):
        """Hears of each command to Ray, as it arrives."""
        if (job_id := (call.body or {}).get("submission_id", "")).startswith(BY_USER):
            self._broken.append(f"{ONE_SUBMISSION}: the user's {job_id}")
        if (capacity := (call.body or {}).get("target_capacity")) is not None:
            [uid] = (uid for uid, each in self._ray.heads.items() if each is head)
            *_, cluster, service = self._lineage(self._server.last_versions[uid.partition("/")[0]])
            self._require(capacity >= self._share(service, cluster), CAPACITY, cluster)

    def pronounce(self):
        self._review_submissions()
        self._broken += (f"{NO_CRASH}: {each['error']}" for each in self._logs if "exc_info" in each)
        self._logs.clear()
        if self._broken:
            raise ViolationError(self._broken[0])

    def pods(self):
        return [pod for pod in self._server.objects.manifests(Pod.resource) if not self.is_overdue(pod)]

    def is_overdue(self, pod):
        return pod["metadata"].get("deletionTimestamp", "9999") <= self._server.timestamp()

    def pods_of(self, owner):
        """Also through its clusters and its submitter, even if those are gone. Overdue ones do not count."""
        pods, uid = self.pods(), owner["metadata"]["uid"]
        return [pod for pod in pods if any(each["metadata"]["uid"] == uid for each in self._lineage(pod))]

    def submissions(self):
        return Counter(job_id for head in self._ray.heads.values() for job_id in head.jobs)

    def _share(self, service, cluster):
        return self._traffic.shares(service["metadata"]["name"]).get(cluster["metadata"]["name"], 0)

    def _review_deleted_cluster(self, cluster):
        owner = self._server.last_versions.get(controller_uid(cluster))
        self._require(owner, IN_USE, cluster)
        if owner and owner["kind"] == "RayService" and not (terminating(owner) or holds(owner, "Suspending")):
            self._require(cluster["spec"].get("suspend") or not self._share(owner, cluster), IN_USE, cluster)

    def _review_status(self, written):
        uid, generation = written["metadata"]["uid"], written["metadata"]["generation"]
        behind = generation - written["status"]["observedGeneration"]
        self._require(behind == 0 or (behind == 1 and (uid, generation) in self._filled_in), CURRENT, written)
        old, new = self._statuses.get(uid, {}), written["status"]
        self._statuses[uid] = new
        health = {"Reconciling", "Stalled"} | (set() if written["kind"] == "RayService" else {"Ready"})
        for_health = _less(old, health) == _less(new, health) and _less(old, ()) != _less(new, ())
        self._require(not for_health, NO_WRITE_FOR_HEALTH, written)
        if holds(written, "Suspended", "RayClusterSuspended"):
            left = {pod["metadata"]["uid"] for pod in self.pods_of(written)}
            self._require(left <= self._late_pods, VACATED, written)
            shared = written["spec"].get("clusterSelector")
            if head := shared and self._ray.head_of("default", shared):
                running = any(each["status"] == "RUNNING" for each in head.jobs.values())
                self._require(not running, STOPPED_FIRST, written)

    def _review_new_submitter(self, submitter):
        _, job = self._lineage(submitter)
        sessions = (head.session for head in self._ray.heads.values())
        if self.ray_was_cut_off and not any(each in str(submitter["spec"]) for each in sessions):
            self._unguarded_ids.add(job["status"]["jobId"])

    def _review_new_pod(self, pod):
        cluster = self.decided_on[controller_uid(pod)]
        if not self._server.objects.find(self._server.last_versions[cluster.uid]):
            self._late_pods.add(pod["metadata"]["uid"])
        pods = self._server.objects.manifests(Pod.resource)
        peers = [
            each
            for each in pods
            if controller_uid(each) == cluster.uid and label(each, "group") == label(pod, "group")
        ]
        if label(pod, "node-type") == "head":
            # One that is being deleted runs on until its grace period is over.
            self._require(sum(not self._is_over(each) for each in peers) == 1, ONE_HEAD, pod)
            return
        groups = (each for each in cluster.spec.worker_group_specs if each.group_name == label(pod, "group"))
        most = 0 if cluster.spec.suspend else sum(map(target, groups))
        self._require(sum(not terminating(each) for each in peers) <= most, WITHIN_TARGET, pod)

    def _review_availability(self, pod):
        """What others have done to pods since the pass looked at them is not the operator's fault."""
        cluster, name = self.decided_on.get(controller_uid(pod)), label(pod, "group")
        before = self._available_replicas(cluster, name) if cluster else {}
        self._taken_down.add(pod["metadata"]["uid"])
        allowed = cluster and cluster.annotations.get("policy.rayreconcile/rolling-update")
        if not allowed or cluster.spec.suspend or holds(cluster.to_wire(), "RayClusterSuspending"):
            return
        for group in (each for each in cluster.spec.worker_group_specs if each.group_name == name):
            named = pod["metadata"]["name"] in group.scale_strategy.workers_to_delete
            if not named and self.seen_ready[cluster.uid] >= before.get(_replica_of(pod), {None}):
                unavailable = target(group) // group.num_of_hosts - (len(before) - 1)
                self._require(unavailable <= int(allowed), AVAILABLE, pod)

    def _available_replicas(self, cluster, group_name):
        """The UIDs of their pods, by the name of the replica."""
        found = {}
        for uid, each in self._server.last_versions.items():
            if each["kind"] == "Pod" and (controller_uid(each), label(each, "group")) == (
                cluster.uid,
                group_name,
            ):
                ready = uid in self.seen_ready[cluster.uid] or (
                    holds(each, "Ready") and not terminating(each)
                )
                if ready and uid not in self._taken_down:
                    found.setdefault(_replica_of(each), set()).add(uid)
        hosts = {each.group_name: each.num_of_hosts for each in cluster.spec.worker_group_specs}
        return {name: uids for name, uids in found.items() if len(uids) == hosts.get(group_name)}

    def _is_over(self, pod):
        return has_ended(pod) or self.is_overdue(pod)

    def _review_submissions(self):
        submitted = {key: times for key, times in self.submissions().items() if not key.startswith(BY_USER)}
        repeated = {job_id for job_id, times in submitted.items() if times > 1}
        self._broken += (f"{ONE_SUBMISSION}: {job_id}" for job_id in repeated - self._unguarded_ids)
        versions = (each.manifest for each in self._server.log if each.manifest["kind"] == "RayJob")
        stages = [
            (job["metadata"]["uid"], job.get("status", {}).get("jobDeploymentStatus"))
            for job in versions
            if "managedBy" not in job["spec"]
        ]
        attempts = sum(stage in (None, "Retrying", "Suspended") for (_, stage), _ in groupby(stages))
        if len(submitted) > attempts:
            self._broken.append(f"{ONE_SUBMISSION}: {list(submitted)} in {attempts} attempts")

    def _lineage(self, manifest):
        while manifest:
            yield manifest
            manifest = self._server.last_versions.get(controller_uid(manifest))

    def _require(self, condition, invariant, culprit):
        if not condition:
            self._broken.append(f"{invariant}: {culprit['kind']} {culprit['metadata']['name']}")


def _less(status, condition_types):
    kept = [each for each in status.get("conditions", ()) if each["type"] not in condition_types]
    return status | {"conditions": kept, "lastUpdateTime": None}


def verdicts(server):
    """Every failed attempt and deleted cluster so far."""
    for change in server.log:
        stored, status = change.manifest, change.manifest.get("status", {})
        if status.get("failed") or status.get("jobDeploymentStatus") in ("Failed", "Retrying"):
            yield f"the job failed: {status.get('message')}"
        if stored["kind"] == "RayCluster" and terminating(stored):
            yield f"{stored['metadata']['name']} was deleted"
