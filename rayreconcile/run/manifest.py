"""Turns the options of `run`, and a template if there is one, into a RayJob and what is submitted to Ray."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, fields
from pathlib import PurePath

from rayreconcile.crds.admission import as_written, conformed
from rayreconcile.manifests import read_documents
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster.pod.auth import mode_for_new_cluster
from rayreconcile.reconcile.job.state import Mode
from rayreconcile.reconcile.job.submitter.script import job_request
from rayreconcile.reconcile.job.validation import validate_job
from rayreconcile.reconcile.names import fresh_names
from rayreconcile.reconcile.ownership import inheritable, skip_if_managed_elsewhere
from rayreconcile.reconcile.policy import misplaced_options, options_among
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile.run.requirements import requirements, requirements_in
from rayreconcile.run.terminal import START_MARK, RunError
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayClusterSpec, RayJob
from rayreconcile_api.v1.common import API_VERSION

RAY_VERSION = "2.61.0"
DEFAULT_SIZE = {"cpu": "1", "memory": "4Gi"}
GPU = "nvidia.com/gpu"
MANAGED_BY = {keys.MANAGED_BY: "rayreconcile-run"}
SUBMISSION_SECONDS = 600
"""A RayJob fails this long after the last sign of a client that has yet to submit."""
ATTACHED_TTL_SECONDS = 300
"""How long the cluster outlasts the job, for a client that has lost its connection."""
DETACHED_TTL_SECONDS = 30

_SUBMITTED = (
    *("entrypoint", "runtimeEnvYAML", "metadata"),
    *("entrypointNumCpus", "entrypointNumGpus", "entrypointResources"),
)
_OURS_TO_SET = (
    "jobId",
    "submitterPodTemplate",
    "submitterConfig",
    "deletionStrategy",
    "ttlSecondsAfterFinished",
)
_OF_LONE_CLUSTERS = ("suspend", "idleSuspend", "idleTerminationOptions")
# We cannot know how the operator was started. It refuses what it lacks, before it makes a cluster.
_ABLE_OPERATOR = Settings(
    gates=FeatureGates(**{gate.name: True for gate in fields(FeatureGates)}), cert_manager=True
)
_RAY_IMAGE = re.compile(r"(?:^|/)ray(?:-ml|-llm)?:(\d+\.\d+\.\d+)")


@dataclass(frozen=True, kw_only=True)
class Options:
    command: Sequence[str] = ()
    filename: str | None = None
    cluster: str | None = None
    name: str | None = None
    namespace: str | None = None
    workers: int | None = None
    cpu: str | None = None
    memory: str | None = None
    gpu: int | None = None
    image: str | None = None
    ray_version: str | None = None
    queue: str | None = None
    pip: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    detach: bool = False


@dataclass(frozen=True)
class Launch:
    manifest: Json
    """It names a namespace only if the user did."""
    submission: Json
    """The body of Ray's submit call, without the id and the working directory. It is never stored."""
    renews_deadline: bool
    """False if the template has a `preRunningDeadlineSeconds` of its own."""
    notes: Sequence[str]


def prepare(options: Options, seed: int) -> Launch:
    """Raises `RunError` or `ManifestError` for whatever can be refused without a cluster."""
    template, notes = _template(options) if options.filename else ({"metadata": {}, "spec": {}}, [])
    spec = template["spec"]
    _refuse_what_cannot_work(spec)
    unused = [key for key in _OURS_TO_SET if spec.pop(key, None)]
    unused += [key for key in _OF_LONE_CLUSTERS if spec.get("rayClusterSpec", {}).pop(key, None)]
    if selected := options.cluster or spec.get("clusterSelector", {}).get(keys.CLUSTER):
        _select(spec, selected, options)
    else:
        spec["rayClusterSpec"] = _cluster_spec(spec.get("rayClusterSpec"), options)
        ttl = DETACHED_TTL_SECONDS if options.detach else ATTACHED_TTL_SECONDS
        spec |= {"shutdownAfterJobFinishes": True, "ttlSecondsAfterFinished": ttl}
    renews_deadline = "preRunningDeadlineSeconds" not in spec
    spec.setdefault("preRunningDeadlineSeconds", SUBMISSION_SECONDS)
    spec["submissionMode"] = Mode.INTERACTIVE.value
    metadata = _metadata(template["metadata"], options, seed)
    usual = {keys.KEEP_FINISHED_FOR: "7d"} | ({} if selected else {keys.KEEP_LOG_LINES: "200"})
    metadata["annotations"] = usual | metadata["annotations"]
    manifest = {"apiVersion": API_VERSION, "kind": "RayJob", "metadata": metadata, "spec": spec}
    for key in misplaced_options(RayJob.model_validate(manifest)):
        unused.append(key)
        del metadata["annotations"][key]
    notes += [f"{key} of the template is not used" for key in unused]
    job = RayJob.model_validate(manifest)
    faults = found.faults if (found := validate_job(job, _ABLE_OPERATOR)) else ()
    _refuse("the RayJob would be invalid", [each for each in faults if "--allowed-node-labels" not in each])
    submission = _submission(job, options, notes)
    manifest["spec"] = {key: value for key, value in spec.items() if key not in _SUBMITTED}
    return Launch(manifest, submission, renews_deadline, notes)


def refuse_if_managed_elsewhere(managed_by: str | None) -> None:
    if skip_if_managed_elsewhere(managed_by):
        raise RunError(
            f"the job would be managed by {managed_by}, and run on another Kubernetes cluster, to which the "
            "folder cannot be uploaded. Use that cluster's kubeconfig, or a queue without MultiKueue"
        )


def _refuse(what: str, faults: Sequence[object]) -> None:
    if faults:
        raise RunError(f"{what}: {'; '.join(map(str, faults))}")


def _template(options: Options) -> tuple[Json, list[str]]:
    """As a RayJob, without nulls and without what an object gains by being stored."""
    file = options.filename or ""
    documents = read_documents(file)
    usable = [each for each in documents if each.get("kind") in ("RayJob", "RayCluster")]
    if len(usable) != 1:
        kinds = ", ".join(repr(each.get("kind")) for each in documents) or "nothing"
        raise RunError(f"{file} must hold one object whose kind is RayJob or RayCluster, and holds {kinds}")
    [document] = usable
    if document.get("apiVersion") != API_VERSION:
        raise RunError(f"{file}: apiVersion must be {API_VERSION}")
    _refuse(file, conformed(document)[1])
    model = RayJob if document["kind"] == "RayJob" else RayCluster
    written = as_written(document)
    template: Json = {"spec": {}} | model.model_validate(
        written | {"metadata": written.get("metadata") or {}}
    ).to_wire()
    if model is RayCluster:
        if options.cluster:
            raise RunError(f"--cluster selects an existing cluster, but {file} describes a new one")
        template["spec"] = {"rayClusterSpec": template["spec"]}
    others = sorted({str(each.get("kind")) for each in documents if each is not document})
    return template, [f"the {kind} in {file} is not applied" for kind in others]


def _refuse_what_cannot_work(spec: Json) -> None:
    refuse_if_managed_elsewhere(spec.get("managedBy") or spec.get("rayClusterSpec", {}).get("managedBy"))
    if spec.get("backoffLimit"):
        raise RunError(
            "the template has a backoffLimit, but a retry gets a new cluster, which lacks the uploaded "
            "folder. Remove backoffLimit"
        )


def _select(spec: Json, cluster: str, options: Options) -> None:
    of_new_clusters = ("workers", "cpu", "memory", "gpu", "image", "ray_version", "queue")
    if given := [
        f"--{name.replace('_', '-')}" for name in of_new_clusters if getattr(options, name) is not None
    ]:
        raise RunError(f"{', '.join(given)} cannot be used with the existing cluster {cluster}")
    for key in ("rayClusterSpec", "shutdownAfterJobFinishes"):
        spec.pop(key, None)
    spec["clusterSelector"] = {keys.CLUSTER: cluster}


def _metadata(stated: Json, options: Options, seed: int) -> Json:
    if options.namespace and stated.get("namespace", "") not in ("", options.namespace):
        raise RunError(f"the template's namespace is {stated['namespace']}, but -n says {options.namespace}")
    script = next((PurePath(each).stem for each in options.command if each.endswith((".py", ".sh"))), "")
    stem = re.sub(r"[^a-z0-9]+", "-", (stated.get("name") or stated.get("generateName") or script).lower())
    prefix = stem.lstrip("-0123456789")[:30].rstrip("-") or "run"
    namespace = options.namespace or stated.get("namespace")
    annotations = stated.get("annotations", {})
    queue = {keys.KUEUE_QUEUE: options.queue} if options.queue else {}
    return {
        "name": options.name or next(fresh_names(f"{prefix}-", seed)),
        **({"namespace": namespace} if namespace else {}),
        "labels": inheritable(stated.get("labels", {})) | MANAGED_BY | queue,
        "annotations": inheritable(annotations) | options_among(annotations),
    }


def _cluster_spec(stated: Json | None, options: Options) -> Json:
    spec = stated or _default_cluster(options)
    head, groups = spec.get("headGroupSpec", {}), spec.get("workerGroupSpecs", [])
    size = {"cpu": options.cpu, "memory": options.memory, GPU: options.gpu}
    size = {name: amount for name, amount in size.items() if amount is not None}
    if len(groups) > 1 and (size or options.workers is not None):
        raise RunError("--workers, --cpu, --memory and --gpu need a template with at most one worker group")
    if options.workers and not groups:
        raise RunError("--workers needs a worker group in the template")
    if groups and options.workers is not None:
        _scale(groups[0], options.workers)
    for container in _ray_containers(groups[0] if groups and options.workers != 0 else head) if size else ():
        resources = container.setdefault("resources", {})
        for bound in ("requests", "limits"):
            resources[bound] = resources.get(bound, {}) | size
    for container in _ray_containers(head, *groups) if options.image else ():
        container["image"] = options.image
    tagged = _RAY_IMAGE.search(options.image or "")
    if version := options.ray_version or (tagged and tagged[1]):
        spec["rayVersion"] = version
    if mode_for_new_cluster(RayClusterSpec.model_validate(spec), DEFAULTS) == "token":
        spec.setdefault("authOptions", {})["mode"] = "token"  # KubeRay makes a token only if it is asked to.
    return spec


def _default_cluster(options: Options) -> Json:
    image = f"rayproject/ray:{options.ray_version or RAY_VERSION}{'-gpu' if options.gpu else ''}"
    size = {"requests": dict(DEFAULT_SIZE), "limits": dict(DEFAULT_SIZE)}
    container = {"name": "ray", "image": image, "resources": size}
    # The cluster goes only when its job is over, so a long shutdown would only keep the user waiting.
    template = {"spec": {"containers": [container], "terminationGracePeriodSeconds": 5}}
    head: Json = {"rayStartParams": {}, "template": template}  # Kueue demands the first.
    spec: Json = {"rayVersion": RAY_VERSION, "headGroupSpec": head}
    if options.workers:
        spec["workerGroupSpecs"] = [{"groupName": "workers", **deepcopy(head)}]
        head["rayStartParams"]["num-cpus"] = "0"  # Keeps tasks off the head.
    return spec


def _scale(group: Json, workers: int) -> None:
    group["replicas"] = workers
    group["minReplicas"] = min(group.get("minReplicas", workers), workers)
    group["maxReplicas"] = max(group.get("maxReplicas", workers), workers)


def _ray_containers(*groups: Json) -> Iterator[Json]:
    for group in groups:
        yield from group.get("template", {}).get("spec", {}).get("containers", ())[:1]


def _submission(job: RayJob, options: Options, notes: list[str]) -> Json:
    request = deepcopy(job_request(job.spec, ""))
    # With `exec`, a signal's number reaches us. A template's entrypoint is shell, as in any RayJob.
    command = f"exec {shlex.join(options.command)}" if options.command else job.spec.entrypoint
    if not command.strip():
        raise RunError("there is nothing to run. Put the command after --, as in: -- python main.py")
    environment = request.get("runtime_env", {})
    if environment.pop("working_dir", None):
        notes.append("the current folder takes the place of the template's working_dir")
    if options.env:
        environment["env_vars"] = _mapping(environment, "env_vars") | dict(options.env)
    expanded = (name for name, value in options.env.items() if re.search(r"\$[{\w]", value))
    notes += [f"Ray replaces any $NAME in the value of {name} with the pod's variable" for name in expanded]
    if options.pip or environment.get("pip"):
        environment["pip"] = _pip(environment, options.pip)
    return request | {"entrypoint": f"echo '{START_MARK}'; {command}", "runtime_env": environment}


def _mapping(environment: Json, key: str) -> Json:
    if not isinstance(value := environment.get(key) or {}, dict):
        raise RunError(f"{key} in the template's runtimeEnvYAML must be a mapping")
    return value


def _pip(environment: Json, added: Sequence[str]) -> Json:
    if other := next((each for each in ("conda", "uv") if environment.get(each)), None):
        raise RunError(f"pip cannot be used with {other} in the template's runtimeEnvYAML")
    stated = environment.get("pip")
    pip = {"packages": stated} if isinstance(stated, str | list) else _mapping(environment, "pip")
    own = pip.get("packages") or []
    packages = requirements(map(str, own)) if isinstance(own, list) else requirements_in(str(own))
    return pip | {"packages": packages + requirements(added)}
