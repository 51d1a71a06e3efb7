"""Warnings about a RayJob that is valid but may not do what its author meant."""

import re

from rayreconcile.manifests import ManifestError, load_embedded_yaml
from rayreconcile.reconcile.cluster.spec import ray_container
from rayreconcile.reconcile.job.state import Mode
from rayreconcile.reconcile.settings import DEFAULTS, Settings
from rayreconcile_api.v1 import RayJobSpec

_VARIABLE = re.compile(r"\$[{(]?([A-Za-z_]\w*)", re.ASCII)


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
