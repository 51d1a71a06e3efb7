"""What is observed of a RayJob, and the words of its status."""

from dataclasses import dataclass, field
from enum import StrEnum

from rayreconcile.reconcile.job.queries import JobReport
from rayreconcile.reconcile.observation import Answer, NotAsked, Observation
from rayreconcile_api.kubernetes import Job, Pod, Service, SubmitterPod
from rayreconcile_api.meta import Object
from rayreconcile_api.v1 import RayCluster


class Stage(StrEnum):
    NEW = ""
    VALIDATION_FAILED = "ValidationFailed"
    INITIALIZING = "Initializing"
    WAITING = "Waiting"
    RUNNING = "Running"
    RETRYING = "Retrying"
    SUSPENDING = "Suspending"
    SUSPENDED = "Suspended"
    COMPLETE = "Complete"
    FAILED = "Failed"


ENDED = (Stage.COMPLETE, Stage.FAILED)


class Mode(StrEnum):
    JOB = "K8sJobMode"
    HTTP = "HTTPMode"
    INTERACTIVE = "InteractiveMode"
    SIDECAR = "SidecarMode"


class Reason(StrEnum):
    SUBMISSION_FAILED = "SubmissionFailed"
    APP_FAILED = "AppFailed"
    DEADLINE = "DeadlineExceeded"
    PRE_RUNNING_DEADLINE = "PreRunningDeadlineExceeded"
    GRACE_PERIOD = "JobDeploymentStatusTransitionGracePeriodExceeded"
    CHECK_TIMEOUT = "JobStatusCheckTimeoutExceeded"
    VALIDATION_FAILED = "ValidationFailed"


@dataclass(frozen=True, kw_only=True)
class JobState(Observation):
    cluster: RayCluster | None = None
    """The one that the status names, whoever owns it."""
    pods: tuple[Pod, ...] = ()
    """Those that bear that cluster's name, which may outlast it."""
    cluster_service: Service | None = None
    """That of the cluster's head."""
    service: Service | None = None
    """The one named after the RayJob, whoever owns it."""
    submitter: Job | None = None
    """The Job that the RayJob owns."""
    submitter_pods: tuple[SubmitterPod, ...] = ()
    """Those of that Job, until it has ended."""
    namesake: Job | None = None
    """Another's Job that has the name the submitter should get."""
    trial_refusal: str = ""
    """Why a pod of the built-in submitter's size would be refused, while its Job is due."""
    gang_objects: tuple[Object, ...] = ()
    """Those that the batch scheduler reads."""
    answer: Answer[JobReport] = field(default_factory=NotAsked)
    """To `questions.job_question`."""
    session: Answer[str] = field(default_factory=NotAsked)
    """To `questions.session_question`."""
    log: Answer[str] | None = None
    """To `kept_log.log_question`. None if there is nothing to keep, or it is kept already, or may not be."""
    submitter_logs: tuple[Answer[str], ...] = ()
    """To `kept_log.submitter_questions`."""
