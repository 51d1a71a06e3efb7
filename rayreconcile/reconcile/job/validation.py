"""The rules that a RayJob must meet beyond those of its schema, and warnings about one that does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from pydantic import ConfigDict, TypeAdapter, ValidationError

from rayreconcile.manifests import ManifestError, load_embedded_yaml
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.cluster import validation as cluster_validation
from rayreconcile.reconcile.cluster.spec import ray_container, release
from rayreconcile.reconcile.cluster.validation.naming import label_faults
from rayreconcile.reconcile.job.state import Mode
from rayreconcile.reconcile.job.submitter.progress import CONTAINER
from rayreconcile.reconcile.policy import option_faults, template_option_faults
from rayreconcile.reconcile.problems import Problem, name_faults, problem
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.meta import ObjectMeta
from rayreconcile_api.v1 import RayCluster, RayJob, RayJobSpec
from rayreconcile_api.v1.job import DeletionRule

LONGEST_NAME = 47

_BY_STRENGTH = ("DeleteWorkers", "DeleteCluster", "DeleteSelf")
_AMOUNTS = TypeAdapter(dict[str, float] | None, config=ConfigDict(strict=True, allow_inf_nan=False))

_VARIABLE = re.compile(r"\$[{(]?([A-Za-z_]\w*)", re.ASCII)


def validate_job(job: RayJob, settings: Settings = DEFAULTS) -> Problem | None:
    metadata = (*name_faults(job.name, longest=LONGEST_NAME), *option_faults(job))
    return problem(job, metadata=metadata, spec=spec_faults(job, settings))


def spec_faults(job: RayJob, settings: Settings) -> Iterator[str]:
    yield from _ending_faults(job.spec)
    yield from _strategy_faults(job.spec, settings)
    yield from _placement_faults(job)
    yield from _mode_faults(job.spec, settings)
    yield from _cluster_faults(job, settings)
    yield from _request_faults(job.spec)
    if settings.scheduler and (refusal := settings.scheduler.refuses(job)):
        yield refusal


def _ending_faults(spec: RayJobSpec) -> Iterator[str]:
    if spec.suspend and not (spec.shutdown_after_job_finishes or spec.cluster_selector):
        yield "suspend needs shutdownAfterJobFinishes"
    if spec.ttl_seconds_after_finished < 0:
        yield "ttlSecondsAfterFinished cannot be negative"
    if spec.ttl_seconds_after_finished > 0 and not spec.shutdown_after_job_finishes:
        yield "ttlSecondsAfterFinished needs shutdownAfterJobFinishes"
    deadlines = {
        "activeDeadlineSeconds": spec.active_deadline_seconds,
        "preRunningDeadlineSeconds": spec.pre_running_deadline_seconds,
    }
    yield from (f"{field} must be above 0" for field, n in deadlines.items() if n is not None and n <= 0)
    if spec.backoff_limit < 0:
        yield "backoffLimit cannot be negative"


def _strategy_faults(spec: RayJobSpec, settings: Settings) -> Iterator[str]:
    strategy = spec.deletion_strategy
    if strategy is None:
        return
    if not settings.gates.ray_job_deletion_policy:
        yield "deletionStrategy needs the feature gate RayJobDeletionPolicy"
    legacy = [each.policy for each in (strategy.on_success, strategy.on_failure) if each]
    if bool(legacy) if strategy.deletion_rules else len(list(filter(None, legacy))) < 2:
        yield "deletionStrategy needs either deletionRules, or a policy in both onSuccess and onFailure"
    if strategy.deletion_rules and spec.shutdown_after_job_finishes:
        yield "deletionStrategy.deletionRules cannot be used with shutdownAfterJobFinishes"
    if "DeleteNone" in legacy and spec.shutdown_after_job_finishes:
        yield "deletionStrategy: DeleteNone cannot be used with shutdownAfterJobFinishes"
    used = {*legacy, *(rule.policy for rule in strategy.deletion_rules)}
    for policy in sorted(used & {"DeleteCluster", "DeleteWorkers"} if spec.cluster_selector else ()):
        yield f"deletionStrategy: {policy} cannot be used with clusterSelector"
    if "DeleteWorkers" in used and spec.ray_cluster_spec and spec.ray_cluster_spec.enable_in_tree_autoscaling:
        yield "deletionStrategy: DeleteWorkers cannot be used with enableInTreeAutoscaling"
    yield from _rule_faults(strategy.deletion_rules)


def _rule_faults(rules: tuple[DeletionRule, ...]) -> Iterator[str]:
    delays: dict[str, dict[str, int]] = defaultdict(dict)
    for index, rule in enumerate(rules):
        where, condition = f"deletionStrategy.deletionRules[{index}]", rule.condition
        outcome: str = condition.job_status or condition.job_deployment_status
        if bool(condition.job_status) == bool(condition.job_deployment_status):
            yield f"{where}.condition needs exactly one of jobStatus and jobDeploymentStatus"
        if condition.ttl_seconds < 0:
            yield f"{where}.condition.ttlSeconds cannot be negative"
        if rule.policy in delays[outcome]:
            yield f"{where} repeats {rule.policy} for {outcome}"
        delays[outcome][rule.policy] = condition.ttl_seconds
    for outcome, delay in delays.items():
        for weaker, stronger in pairwise(policy for policy in _BY_STRENGTH if policy in delay):
            if delay[weaker] > delay[stronger]:
                yield f"deletionStrategy.deletionRules: for {outcome}, {stronger} is due before {weaker}"


def _placement_faults(job: RayJob) -> Iterator[str]:
    spec = job.spec
    if not spec.cluster_selector:
        if spec.ray_cluster_spec is None:
            yield "rayClusterSpec or clusterSelector is required"
        return
    if not spec.cluster_selector.get(keys.CLUSTER):
        yield f"clusterSelector must name a cluster under the key {keys.CLUSTER}"
    if spec.suspend and keys.KUEUE_QUEUE in job.labels:  # Kueue sets the flag, and nobody clears it.
        yield f"Kueue admits no job with clusterSelector: remove suspend and the label {keys.KUEUE_QUEUE}"
    excluded = {
        "SidecarMode": spec.submission_mode == Mode.SIDECAR,
        "backoffLimit": spec.backoff_limit > 0,
    }
    yield from (f"{what} cannot be used with clusterSelector" for what, used in excluded.items() if used)


def _mode_faults(spec: RayJobSpec, settings: Settings) -> Iterator[str]:
    mode, template = spec.submission_mode or Mode.JOB, spec.submitter_pod_template
    if mode not in list(Mode):
        yield f"submissionMode is {mode}, and must be one of {', '.join(Mode)}"
    if mode == Mode.INTERACTIVE and spec.backoff_limit > 0:
        yield "backoffLimit cannot be used with InteractiveMode"
    if mode == Mode.JOB and template and not template.spec.containers:
        yield "submitterPodTemplate.spec.containers is empty, and the submitter needs one"
    if mode == Mode.JOB and template:
        yield from label_faults("submitterPodTemplate.metadata.labels", template.metadata.labels)
    if template:
        yield from template_option_faults("submitterPodTemplate", template.metadata, of_worker=False)
    if mode == Mode.SIDECAR:
        yield from _sidecar_faults(spec, settings)
    version = release(spec.ray_cluster_spec.ray_version) if spec.ray_cluster_spec else None
    by_command = settings.submitter_shell and mode in (Mode.JOB, Mode.SIDECAR)
    if by_command and spec.metadata and version and version < (2, 6):
        yield "metadata needs a rayVersion of 2.6.0 or later"


def _sidecar_faults(spec: RayJobSpec, settings: Settings) -> Iterator[str]:
    if spec.submitter_pod_template:
        yield "submitterPodTemplate cannot be used with SidecarMode"
    if spec.submitter_config and not settings.gates.sidecar_submitter_restart:
        yield "submitterConfig in SidecarMode needs the feature gate SidecarSubmitterRestart"
    if spec.ray_cluster_spec:
        head = spec.ray_cluster_spec.head_group_spec.template.spec
        if head.restart_policy not in ("", "Never"):
            yield "SidecarMode needs the head's restartPolicy to be Never or unset"
        if any(container.name == CONTAINER for container in head.containers):
            yield f"SidecarMode adds a container named {CONTAINER}, which the head already has"


def _cluster_faults(job: RayJob, settings: Settings) -> Iterator[str]:
    cluster_spec = job.spec.ray_cluster_spec
    if cluster_spec is None:
        return
    if cluster_spec.auth_options and cluster_spec.auth_options.enable_k8s_token_auth:
        yield "rayClusterSpec.authOptions.enableK8sTokenAuth cannot be used in a RayJob"
    # Beside a selector the spec makes no cluster, so the rules of a job's own cluster do not apply.
    origin = {} if job.spec.cluster_selector else {keys.ORIGIN_KIND: "RayJob"}
    metadata = ObjectMeta(name=f"{job.name}-xxxxx", labels=origin, annotations=job.annotations)
    cluster = RayCluster(metadata=metadata, spec=cluster_spec)
    faults = cluster_validation.spec_faults(cluster, settings, names_matter=not job.spec.cluster_selector)
    yield from (f"rayClusterSpec: {fault}" for fault in faults)


def _request_faults(spec: RayJobSpec) -> Iterator[str]:
    if fault := _runtime_env_fault(spec.runtime_env_yaml):
        yield fault
    try:
        _AMOUNTS.validate_json(spec.entrypoint_resources or "{}")
    except ValidationError:
        yield 'entrypointResources must be a JSON object of numbers, such as {"disk": 1}'


@lru_cache(maxsize=16)
def _runtime_env_fault(text: str) -> str:
    try:
        return "" if isinstance(load_embedded_yaml(text), dict | None) else "runtimeEnvYAML must be a mapping"
    except ManifestError as error:
        return f"runtimeEnvYAML cannot be read: {error}"


def job_settings_ignored(job: RayJob) -> Iterator[str]:
    spec, mode = job.spec, job.spec.submission_mode or Mode.JOB
    if spec.cluster_selector and spec.ray_cluster_spec:
        yield "rayClusterSpec is ignored beside clusterSelector"
    if spec.cluster_selector.keys() - {keys.CLUSTER}:
        yield f"The keys of clusterSelector other than {keys.CLUSTER} are ignored"
    unused = ["submitterPodTemplate", "submitterConfig"] if mode in (Mode.HTTP, Mode.INTERACTIVE) else []
    if mode == Mode.INTERACTIVE:
        unused += ["entrypoint", "entrypointNumCpus", "entrypointNumGpus", "entrypointResources"]
        unused += ["runtimeEnvYAML", "metadata"]
    stated = spec.to_wire() if unused else {}
    yield from (f"{field} is ignored in {mode}" for field in unused if stated.get(field))


def entrypoint_warnings(spec: RayJobSpec, settings: Settings = DEFAULTS) -> list[str]:
    """One for each variable in the entrypoint that only the submitter defines, which KubeRay would expand."""
    template = spec.submitter_pod_template
    if settings.submitter_shell or spec.submission_mode not in ("", Mode.JOB) or template is None:
        return []
    submitter = next(iter(template.spec.containers), None)
    if submitter is None or submitter.command:
        return []
    only_there = {each.name for each in submitter.env} - _defined_on_cluster(spec, settings)
    return [
        f"The entrypoint uses ${name}, which only submitterPodTemplate defines, but it runs on the cluster."
        " Define it under env_vars in runtimeEnvYAML, or start the operator with --submitter-shell"
        for name in dict.fromkeys(_VARIABLE.findall(spec.entrypoint))
        if name in only_there
    ]


def _defined_on_cluster(spec: RayJobSpec, settings: Settings) -> set[str]:
    head = ray_container(spec.ray_cluster_spec.head_group_spec).env if spec.ray_cluster_spec else ()
    defined = {each.name for each in (*head, *settings.default_container_envs)}
    try:
        return defined | set(load_embedded_yaml(spec.runtime_env_yaml)["env_vars"])
    except (ManifestError, KeyError, TypeError):  # No such mapping, which validation reports if it matters.
        return defined
