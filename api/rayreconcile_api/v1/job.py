"""RayJob: one Ray job, usually on a cluster made for it."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from rayreconcile_api.base import Model, Resource, Time
from rayreconcile_api.v1.cluster import RayClusterSpec, RayClusterStatus
from rayreconcile_api.v1.common import (
    API_VERSION,
    Conditions,
    Int64,
    Keywords,
    ManagedBy,
    Mark,
    PodTemplate,
    RayObject,
    rules,
)

DeletionPolicyType = Literal["DeleteCluster", "DeleteWorkers", "DeleteSelf", "DeleteNone"]


class DeletionPolicy(Model):
    """What to delete after one outcome."""

    policy: Literal["", DeletionPolicyType] = ""
    """Delete the cluster, its workers, the RayJob with all it owns, or nothing."""


class DeletionCondition(Model):
    """An outcome, named by exactly one of the two statuses, and a delay.

    `jobStatus: FAILED` matches only a job that reached Ray. A job that was stopped counts as failed.
    """

    model_config = ConfigDict(
        json_schema_extra=rules(
            {
                "!(has(self.jobStatus) && has(self.jobDeploymentStatus))": (
                    "give jobStatus or jobDeploymentStatus, not both"
                ),
                "has(self.jobStatus) || has(self.jobDeploymentStatus)": (
                    "give jobStatus or jobDeploymentStatus"
                ),
            }
        )
    )

    job_status: Literal["", "SUCCEEDED", "FAILED"] = ""
    """Matches the outcome that Ray reports."""
    job_deployment_status: Literal["", "Failed"] = ""
    """Matches a RayJob that failed for any reason, such as a missed deadline."""
    ttl_seconds: Annotated[int, Mark.DEFAULTED, Keywords(minimum=0)] = 0
    """How long after `status.endTime` the rule is due."""


class DeletionRule(Model):
    """What to delete, and when."""

    policy: DeletionPolicyType
    """Delete the cluster, its workers, the RayJob with all it owns, or nothing."""
    condition: DeletionCondition
    """When the rule applies."""


class DeletionStrategy(Model):
    """Clean-up after a job: either `deletionRules`, or both `onSuccess` and `onFailure`."""

    model_config = ConfigDict(
        json_schema_extra=rules(
            {
                "!((has(self.onSuccess) || has(self.onFailure)) && has(self.deletionRules))": (
                    "deletionRules cannot be combined with onSuccess or onFailure"
                ),
                "((has(self.onSuccess) && has(self.onFailure)) || has(self.deletionRules))": (
                    "give deletionRules, or both onSuccess and onFailure"
                ),
            }
        )
    )

    deletion_rules: Annotated[
        tuple[DeletionRule, ...], Keywords(**{"minItems": 1, "x-kubernetes-list-type": "atomic"})
    ] = ()
    """Stages of clean-up. Of the rules that are due, the one that deletes most is applied."""
    on_success: DeletionPolicy | None = None
    """Deprecated. Applied `ttlSecondsAfterFinished` after the job succeeds."""
    on_failure: DeletionPolicy | None = None
    """Deprecated. Applied `ttlSecondsAfterFinished` after the job fails."""


class SubmitterConfig(Model):
    """Settings of the Kubernetes Job that submits the Ray job."""

    backoff_limit: int | None = None
    """How often a failed submitter pod is retried. Absent, twice."""


class RayJobSpec(Model):
    """The job to run, and where.

    Keep `#`, `?` and `%` out of `jobId`, because Ray puts it unescaped into its own requests for logs and
    stops. A `jobId` that a selected cluster already knows fails the job. When a job resumes on a selected
    cluster, a chosen `jobId` gets a suffix, because Ray takes an id only once. A resumed interactive job
    waits until you submit it again, and on a selected cluster needs a new `jobId`.

    The built-in submitter has the head's image, pull secrets and token. A `command` in `submitterPodTemplate`
    replaces its script, and finds `RAY_DASHBOARD_ADDRESS` and `RAY_JOB_SUBMISSION_ID` in its environment. If
    the template sets `RAY_API_SERVER_ADDRESS`, or else `RAY_ADDRESS`, the built-in script submits there. A
    submitter pod that outlives its job is ended with `activeDeadlineSeconds`, which keeps its log.
    """

    entrypoint: str = ""
    """The shell command that Ray runs."""
    ray_cluster_spec: RayClusterSpec | None = None
    """The cluster to create for the job. An edit reaches only clusters created later."""
    cluster_selector: dict[str, str] = Field(default_factory=dict)
    """Runs the job on the existing cluster named under the key `ray.io/cluster`, which is never deleted."""
    submission_mode: Annotated[str, Mark.DEFAULTED] = "K8sJobMode"
    """Who submits: a Job (`K8sJobMode`), the operator (`HTTPMode`), a container of the head pod
    (`SidecarMode`) or you (`InteractiveMode`)."""
    job_id: str = ""
    """Ray's submission id. Absent, one is generated."""
    runtime_env_yaml: str = Field("", alias="runtimeEnvYAML")
    """The job's runtime environment, as YAML text."""
    metadata: dict[str, str] = Field(default_factory=dict)
    """Keys and values that Ray stores with the job."""
    entrypoint_num_cpus: float = 0
    """The CPUs that Ray reserves for the entrypoint."""
    entrypoint_num_gpus: float = 0
    """The GPUs that Ray reserves for the entrypoint."""
    entrypoint_resources: str = ""
    """Other resources that Ray reserves for the entrypoint, as the text of a JSON object."""
    submitter_pod_template: PodTemplate | None = None
    """Replaces the pod that submits the job in `K8sJobMode`."""
    submitter_config: SubmitterConfig | None = None
    """Retries of that pod."""
    backoff_limit: Annotated[int, Mark.DEFAULTED] = 0
    """How often a failed job is tried again, each time on a new cluster."""
    active_deadline_seconds: int | None = None
    """The job fails if it has not ended this long after `status.startTime`."""
    pre_running_deadline_seconds: Annotated[int | None, Keywords(minimum=1)] = None
    """The job fails if it is not running this long after `status.startTime`."""
    shutdown_after_job_finishes: bool = False
    """Delete the cluster once the job has ended."""
    ttl_seconds_after_finished: Annotated[int, Mark.DEFAULTED] = 0
    """How long after the job's end that deletion waits."""
    deletion_strategy: DeletionStrategy | None = None
    """Clean-up that depends on the outcome, in place of `shutdownAfterJobFinishes`."""
    suspend: bool = False
    """Delete the job's cluster, or stop the job on a selected one. It starts afresh when this is cleared."""
    managed_by: ManagedBy | None = None
    """The controller in charge. The operator acts only if this is absent or `ray.io/kuberay-operator`."""


class RayJobInfo(Model):
    """The job's times by Ray's clock."""

    start_time: Time | None = None
    """When Ray started the job."""
    end_time: Time | None = None
    """When Ray saw it end."""


class RayJobStatus(Model):
    """What the operator last saw of a job.

    `jobDeploymentStatus` goes through these stages:

    - `ValidationFailed` means that the spec is invalid and nothing has been made. A repair starts the job.
    - `Initializing` means that the cluster is starting, and `message` names what holds it up.
    - `Waiting` means that an interactive job has no `jobId` yet.
    - `Running` means that the job is being submitted, or that Ray has it. A sidecar's job that ends before
      its cluster is `ready` stays so for up to a minute, because some clients wait to see that state.
    - `Retrying` means that a failed attempt's cluster and submitter are being deleted.
    - `Suspending` and `Suspended` follow `spec.suspend`.
    - `Complete` means that Ray reports `SUCCEEDED` or `STOPPED`, and `Failed` that no attempt is left.

    `reason` says why a job failed. The first three are retried under `backoffLimit`:

    - `AppFailed` means that the job failed, its head was lost, or the submitter ended without submitting it.
    - `SubmissionFailed` means that the submitter failed and Ray does not know the job, or that Ray refused
      it. It is not retried if the API server itself found the cluster or the submitter invalid.
    - `PreRunningDeadlineExceeded` means that Ray did not have the job within `preRunningDeadlineSeconds`.
    - `DeadlineExceeded` means that the job did not end within `activeDeadlineSeconds`.
    - `JobStatusCheckTimeoutExceeded` means that Ray was silent for 300 s. The job may still be running.
    - `JobDeploymentStatusTransitionGracePeriodExceeded` means that the submitter still ran 300 s after the
      job ended. The job keeps its outcome, and is retried if it failed.

    The conditions `Complete`, `Failed` and `Suspended` follow the stage, and `Retried` keeps the cause of the
    last retry. `SpecValid` turns false after a bad edit, which neither ends a running job nor cancels its
    clean-up.
    """

    job_deployment_status: str = ""
    """The stage that the RayJob has reached, such as `Initializing`, `Running`, `Complete` or `Failed`."""
    job_status: str = ""
    """What Ray reports: `PENDING`, `RUNNING`, `STOPPED`, `SUCCEEDED` or `FAILED`."""
    reason: str = ""
    """One word for why the job failed, such as `AppFailed` or `DeadlineExceeded`."""
    message: str = ""
    """The details, for people."""
    conditions: Conditions = ()
    """The job's state as standard conditions. KubeRay's CRD lacks this field."""
    job_id: str = ""
    """Ray's submission id of the current attempt."""
    ray_cluster_name: str = ""
    """The cluster that the job runs on."""
    ray_cluster_status: RayClusterStatus = Field(default_factory=RayClusterStatus)
    """A copy of that cluster's status."""
    dashboard_url: str = Field("", alias="dashboardURL")
    """The host and port of that cluster's dashboard."""
    start_time: Time | None = None
    """When the operator began work on the job. Deadlines count from here."""
    end_time: Time | None = None
    """When the RayJob became `Complete` or `Failed`. Clean-up delays count from here."""
    ray_job_info: RayJobInfo = Field(default_factory=RayJobInfo)
    """The start and end that Ray reports."""
    succeeded: Annotated[int, Mark.DEFAULTED] = 0
    """The attempts that succeeded."""
    failed: Annotated[int, Mark.DEFAULTED] = 0
    """The attempts that failed."""
    job_status_check_failure_start_time: Time | None = None
    """Since when Ray has not answered questions about the job."""
    observed_generation: Int64 = 0
    """The `metadata.generation` that this status describes."""


class RayJob(RayObject):
    """A Ray job that runs to its end, on a cluster of its own or an existing one."""

    resource = Resource(API_VERSION, "RayJob", "rayjobs")
    kind: Literal["RayJob"] = "RayJob"
    spec: RayJobSpec = Field(default_factory=RayJobSpec)
    """The job to run."""
    status: RayJobStatus = Field(default_factory=RayJobStatus)
    """The job as last seen."""

    @property
    def selected_cluster(self) -> str | None:
        """The name of the existing cluster that the job is to run on."""
        return self.spec.cluster_selector.get("ray.io/cluster")
