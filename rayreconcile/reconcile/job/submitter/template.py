"""The container that submits a job: in a Job of its own, or beside the head."""

from datetime import timedelta

from rayreconcile.actions import Action, Create
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.children.auth import head_variables, token_source
from rayreconcile.reconcile.cluster.pod import auth, sizes
from rayreconcile.reconcile.cluster.spec import dashboard_host, listening_port, ray_container
from rayreconcile.reconcile.containers import append, confine, literals, offer, shell
from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.submitter.progress import CONTAINER, retries
from rayreconcile.reconcile.job.submitter.script import Target, submit_script
from rayreconcile.reconcile.ownership import child_manifest, child_metadata
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.kubernetes import Job, Pod, Secret
from rayreconcile_api.v1 import RayCluster, RayJob


def origin_labels(job: RayJob) -> dict[str, str]:
    return {keys.ORIGIN_NAME: job.name, keys.ORIGIN_KIND: "RayJob"}


def create_submitter(attempt: Attempt, session: str) -> list[Action]:
    job = attempt.job
    name = next(names.fresh_names(f"{job.name}-", 0)) if attempt.observed.namesake else job.name
    spec = {"backoffLimit": retries(attempt), "template": submitter_template(attempt, session)}
    manifest = child_manifest(Job, child_metadata(job, name, _labels(job)), spec=spec)
    return [Create(Job.resource, manifest, subject="RayJobSubmitter", identifying_labels=(keys.CREATED_BY,))]


def base_template(attempt: Attempt, cluster: RayCluster) -> Json:
    custom = attempt.spec.submitter_pod_template
    return (
        custom.to_wire()
        if custom
        else {"spec": {"containers": [_built_in(cluster, attempt.observed.trial_refusal)]}}
    )


def submitter_template(attempt: Attempt, session: str = "") -> Json:
    cluster, endpoint = attempt.cluster, attempt.endpoint
    assert cluster
    assert endpoint
    template = base_template(attempt, cluster)
    metadata, pod = template.setdefault("metadata", {}), template["spec"]
    metadata["labels"] = metadata.get("labels", {}) | _labels(attempt.job)
    pod.setdefault("restartPolicy", "Never")
    container, head = pod["containers"][0], cluster.spec.head_group_spec
    # Kueue fills in a copy of the built-in template, which needs the head's pull secrets just as much.
    if (container["name"], container.get("image")) == (CONTAINER, ray_container(head).image):
        offer(pod, "imagePullSecrets", (head.template.spec.model_extra or {}).get("imagePullSecrets", ()))
        if not attempt.spec.submitter_pod_template or _as_built_in(pod):
            sizes.confine_like_head(container, cluster)
    # The operator gives up on a silent Ray first, and so gives the reason.
    patience = (attempt.settings.job_status_check_timeout + timedelta(seconds=30)).total_seconds()
    _equip(
        pod,
        container,
        cluster,
        attempt,
        Target(endpoint.address, session, patience=patience),
        advertised=endpoint.address,
    )
    return template


def add_sidecar(pod: Json, cluster: RayCluster, attempt: Attempt) -> None:
    container, restarts = _built_in(cluster), attempt.settings.gates.sidecar_submitter_restart
    if restarts:
        container["restartPolicy"] = "OnFailure"
    head = cluster.spec.head_group_spec
    port = ray_container(head).port("dashboard") or listening_port(head, "dashboard")
    confine(container, pod["containers"][0].get("securityContext"))
    # A dashboard that listens on `::` takes no IPv4 connection.
    loopback = "[::1]" if ":" in dashboard_host(cluster.spec) else "127.0.0.1"
    _equip(pod, container, cluster, attempt, Target(f"{loopback}:{port}", exit_with_job=not restarts))
    pod["restartPolicy"] = "Never"
    append(pod, "containers", [container])


def _labels(job: RayJob) -> dict[str, str]:
    return origin_labels(job) | {keys.CREATED_BY: keys.APP_LABELS[keys.CREATED_BY]}


def _built_in(cluster: RayCluster, refusal: str = "") -> Json:
    image = ray_container(cluster.spec.head_group_spec).image
    return {"name": CONTAINER, "image": image, "resources": sizes.job_size(sizes.SUBMITTER_SIZE, refusal)}


def _as_built_in(pod: Json) -> bool:
    """Whether the template is no more than Kueue's copy of ours."""
    container = pod["containers"][0]
    stated = pod.get("securityContext") or container.get("command")
    return not stated and container.get("resources") == sizes.SUBMITTER_SIZE


def _equip(
    pod: Json, container: Json, cluster: RayCluster, attempt: Attempt, target: Target, advertised: str = ""
) -> None:
    settings, job_id = attempt.settings, attempt.status.job_id
    if not container.get("command"):
        container["command"] = shell(settings, "e")
        container["args"] = [submit_script(attempt.spec, job_id, target, settings)]
    escaped = job_id.replace("$", "$$")  # Kubernetes would expand `$(NAME)`.
    variables = literals(
        PYTHONUNBUFFERED="1", RAY_DASHBOARD_ADDRESS=advertised, RAY_JOB_SUBMISSION_ID=escaped
    )
    append(container, "env", variables)
    authentication = auth.Authentication(cluster, settings, attempt.head)
    if authentication.mode == "manual":
        offer(container, "env", _authentication_by_hand(cluster, attempt.head, settings))
    authentication.wire(pod, container)


def _authentication_by_hand(cluster: RayCluster, head_pod: Pod | None, settings: Settings) -> list[Json]:
    head = head_variables(cluster, settings)
    copied = {
        name: each.to_wire() for name in ("RAY_AUTH_MODE", "RAY_AUTH_TOKEN") if (each := head.variable(name))
    }
    source = token_source(cluster, head_pod, settings)
    if source and source.holder.resource == Secret.resource:
        reference = {"secretKeyRef": {"name": source.holder.name, "key": source.key}}
        copied["RAY_AUTH_TOKEN"] = {"name": "RAY_AUTH_TOKEN", "valueFrom": reference}
    return list(copied.values())
