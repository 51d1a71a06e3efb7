import pytest

from rayreconcile.reconcile.job.validation import entrypoint_warnings, validate_job
from rayreconcile.reconcile.settings import FeatureGates, Settings
from tests.support.clusters import after, conditions, group, template, warnings
from tests.support.jobs import SHARED, decide, effects, legacy, rules, tally

KEEP = {"shutdownAfterJobFinishes": None}
SHUT_DOWN = {"shutdownAfterJobFinishes": True}
SIDECAR = {"submissionMode": "SidecarMode"}


def strategy(**fields):
    return KEEP | {"deletionStrategy": fields}


def one_rule(**condition):
    return strategy(deletionRules=[{"policy": "DeleteSelf", "condition": condition}])


def head(**fields):
    return {"cluster": {"headGroupSpec": {"template": template(**fields)}}}


FAULTS = [
    ({"metadata": {"name": "a" * 48}}, "metadata.name has 48 characters"),
    ({"metadata": {"name": "1st"}}, "start with a letter"),
    ({"metadata": {"name": "a.b"}}, "must consist of"),
    (KEEP | {"suspend": True}, "suspend needs shutdownAfterJobFinishes"),
    ({"ttlSecondsAfterFinished": -1}, "ttlSecondsAfterFinished cannot be negative"),
    (KEEP | {"ttlSecondsAfterFinished": 1}, "ttlSecondsAfterFinished needs"),
    (strategy(), "needs either deletionRules"),
    (strategy(onSuccess={"policy": "DeleteSelf"}, onFailure={}), "a policy in both"),
    (
        strategy(onSuccess={"policy": "DeleteSelf"}, **one_rule(jobStatus="FAILED")["deletionStrategy"]),
        "either",
    ),
    (one_rule(jobStatus="FAILED") | SHUT_DOWN, "deletionRules cannot be used with shutdown"),
    (legacy("DeleteNone", "DeleteSelf") | SHUT_DOWN, "DeleteNone cannot"),
    (SHARED | legacy("DeleteCluster", "DeleteNone"), "DeleteCluster cannot be used with clusterSelector"),
    (SHARED | rules(("DeleteWorkers", "FAILED", 0)), "DeleteWorkers cannot be used with clusterSelector"),
    (legacy("DeleteWorkers", "DeleteNone") | {"cluster": {"enableInTreeAutoscaling": True}}, "enableInTree"),
    (one_rule(), "deletionRules[0].condition needs exactly one"),
    (one_rule(jobStatus="FAILED", jobDeploymentStatus="Failed"), "needs exactly one"),
    (one_rule(jobStatus="FAILED", ttlSeconds=-1), "ttlSeconds cannot be negative"),
    (rules(("DeleteSelf", "FAILED", 0), ("DeleteSelf", "FAILED", 5)), "[1] repeats DeleteSelf for FAILED"),
    (
        rules(("DeleteSelf", "Failed", 4), ("DeleteWorkers", "Failed", 5)),
        "DeleteSelf is due before DeleteWorkers",
    ),
    ({"rayClusterSpec": None}, "rayClusterSpec or clusterSelector is required"),
    ({"clusterSelector": {"team": "a"}}, "under the key ray.io/cluster"),
    (SHARED | SIDECAR, "SidecarMode cannot be used with clusterSelector"),
    (SHARED | {"backoffLimit": 1}, "backoffLimit cannot be used with clusterSelector"),
    ({"submissionMode": "InteractiveMode", "backoffLimit": 1}, "cannot be used with InteractiveMode"),
    ({"submissionMode": "httpmode"}, "must be one of K8sJobMode, HTTPMode"),
    ({"submitterPodTemplate": {"spec": {"containers": []}}}, "containers is empty"),
    (SIDECAR | {"submitterPodTemplate": template()}, "submitterPodTemplate cannot"),
    (SIDECAR | {"submitterConfig": {"backoffLimit": 1}}, "needs the feature gate SidecarSubmitterRestart"),
    (SIDECAR | head(pod={"restartPolicy": "Always"}), "restartPolicy to be Never"),
    (SIDECAR | head(name="ray-job-submitter"), "which the head already has"),
    (
        {"cluster": {"rayVersion": "2.61.0", "authOptions": {"mode": "token", "enableK8sTokenAuth": True}}},
        "RayJob",
    ),
    ({"cluster": {"workerGroupSpecs": [group(minReplicas=5)]}}, "rayClusterSpec: "),
    ({"runtimeEnvYAML": "- pip"}, "runtimeEnvYAML must be a mapping"),
    ({"runtimeEnvYAML": "pip: [a"}, "runtimeEnvYAML cannot be read"),
    ({"runtimeEnvYAML": "size: .nan"}, "runtimeEnvYAML cannot be read"),
    ({"entrypointResources": "disk: 1"}, "entrypointResources must be"),
    ({"entrypointResources": '{"disk": "1"}'}, "entrypointResources must be"),
    ({"activeDeadlineSeconds": 0}, "activeDeadlineSeconds must be above 0"),
    ({"preRunningDeadlineSeconds": 0}, "preRunningDeadlineSeconds must be above 0"),
    ({"backoffLimit": -1}, "backoffLimit cannot be negative"),
    (SIDECAR | {"rayClusterSpec": None}, "clusterSelector is required"),
    ({"cluster": {"upgradeStrategy": {"type": "Recreate"}}}, "not allowed in the cluster of a RayJob"),
    (rules(("DeleteSelf", "Failed", 0), ("DeleteSelf", "Failed", 5)), "[1] repeats DeleteSelf for Failed"),
]
VALID = [
    {},
    {"metadata": {"name": "a" * 47}},
    {"entrypoint": None},
    SHARED | KEEP | {"suspend": True},
    {"suspend": True, "ttlSecondsAfterFinished": 5},
    {"clusterSelector": {"ray.io/cluster": "pond"}},
    {"clusterSelector": {"ray.io/cluster": "pond"}, "cluster": {"upgradeStrategy": {"type": "Recreate"}}},
    SHARED | legacy("DeleteSelf", "DeleteNone"),
    SIDECAR | head(pod={"restartPolicy": "Never"}),
    rules(("DeleteWorkers", "FAILED", 5), ("DeleteCluster", "FAILED", 5), ("DeleteSelf", "Failed", 0)),
    {"runtimeEnvYAML": "# nothing yet\n"},
    {"runtimeEnvYAML": "\ufeffpip:\r\n  - requests\r\n"},
    {"activeDeadlineSeconds": 1, "preRunningDeadlineSeconds": 1},
    legacy("DeleteCluster", "DeleteSelf") | SHUT_DOWN | {"cluster": {"enableInTreeAutoscaling": True}},
    {"submissionMode": ""},
    {"submissionMode": "HTTPMode", "submitterPodTemplate": {"spec": {"containers": []}}},
    {"submitterPodTemplate": template(), "submitterConfig": {"backoffLimit": 1}},
    {"cluster": {"authOptions": {"mode": "token"}}},
    rules(("DeleteSelf", "FAILED", 0), ("DeleteSelf", "SUCCEEDED", 0)),
    {"spec": {"metadata": {"a": "b"}}, "cluster": {"rayVersion": "2.5.0"}},
]


@pytest.mark.parametrize(("fields", "words"), FAULTS, ids=[words for _, words in FAULTS])
def test_a_fault_is_named_and_nothing_is_made(fields, words):
    job = tally(**fields)
    actions = decide(job)
    job, reason = (
        after(job, actions),
        "InvalidRayJobMetadata" if "metadata" in fields else "InvalidRayJobSpec",
    )
    assert (job.status.job_deployment_status, job.status.reason) == ("ValidationFailed", "ValidationFailed")
    assert words in job.status.message
    assert (conditions(job)["SpecValid"].status, conditions(job)["SpecValid"].reason) == ("False", reason)
    assert (warnings(actions), effects(actions), job.status.end_time) == ([reason], [], None)


@pytest.mark.parametrize("fields", VALID)
def test_a_valid_job(fields):
    assert validate_job(tally(**fields)) is None


@pytest.mark.parametrize(
    ("settings", "fields", "valid"),
    [
        (Settings(gates=FeatureGates(ray_job_deletion_policy=False)), one_rule(jobStatus="FAILED"), False),
        (
            Settings(gates=FeatureGates(sidecar_submitter_restart=True)),
            SIDECAR | {"submitterConfig": {}},
            True,
        ),
        (Settings(submitter_shell=True), VALID[-1], False),
    ],
)
def test_settings_change_the_rules(settings, fields, valid):
    job = tally(**fields)
    assert (validate_job(job) is None, validate_job(job, settings) is None) == (not valid, valid)


@pytest.mark.parametrize(
    ("fields", "warned"),
    [
        ({"entrypoint": "run $DAY ${DAY} $(DAY)"}, True),
        ({"entrypoint": "run $DAYS"}, False),
        ({"entrypoint": "run $DAY", "runtimeEnvYAML": "env_vars: {DAY: '1'}"}, False),
        ({"entrypoint": "run $DAY", **head(env=[{"name": "DAY", "value": "1"}])}, False),
    ],
)
def test_a_variable_that_only_the_submitter_defines_is_pointed_out(fields, warned):
    spec = tally(submitterPodTemplate=template(env=[{"name": "DAY", "value": "1"}]), **fields).spec
    assert ["$DAY" in each for each in entrypoint_warnings(spec)] == [True] * warned
    assert entrypoint_warnings(spec, Settings(submitter_shell=True)) == []


def noted(version, **fields):
    return tally(spec={"metadata": {"a": "b"}}, cluster={"rayVersion": version}, **fields)


THROUGH_THE_SHELL = {
    "the oldest Ray with --metadata-json": noted("2.6.0"),
    "an unknown Ray": noted("nightly"),
    "no command line": noted("2.5.0", submissionMode="HTTPMode"),
    "no metadata": tally(cluster={"rayVersion": "2.5.0"}),
}


@pytest.mark.parametrize("job", THROUGH_THE_SHELL.values(), ids=THROUGH_THE_SHELL)
def test_the_shell_refuses_metadata_only_where_rays_command_would(job):
    assert validate_job(job, Settings(submitter_shell=True)) is None


DEFINES = [{"name": "WHO", "value": "me"}]
UNDERSTOOD = {
    "another mode": {"submissionMode": "HTTPMode"},
    "no container": {"submitterPodTemplate": {"spec": {"containers": []}}},
    "a command of its own": {"submitterPodTemplate": template(env=DEFINES, command=["a"])},
    "the head defines it too": head(env=DEFINES),
    "another variable": {"entrypoint": "echo $OTHER"},
}


@pytest.mark.parametrize("fields", UNDERSTOOD.values(), ids=UNDERSTOOD)
def test_a_variable_that_lost_no_meaning_is_not_pointed_out(fields):
    usual = {"entrypoint": "echo $WHO", "submitterPodTemplate": template(env=DEFINES)}
    assert len(entrypoint_warnings(tally(**usual, **SHARED).spec)) == 1
    assert entrypoint_warnings(tally(**usual | fields).spec) == []


def test_a_job_that_kueue_suspends_and_never_admits_says_so():
    job = tally(suspend=True, metadata={"labels": {"kueue.x-k8s.io/queue-name": "main"}}, **SHARED)
    assert "Kueue admits no job with clusterSelector" in validate_job(job).message
