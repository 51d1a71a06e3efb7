"""The cluster, submitter and Service that are made for a job, and the request that Ray gets."""

import pytest

from rayreconcile.reconcile.job.submitter.script import job_request
from rayreconcile.reconcile.observation import Answered, Unknown, Unreachable
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Service
from tests.support import clusters
from tests.support.clusters import at, container, created, env, patches, stored, template
from tests.support.jobs import SHARED, cluster_of, decide, outcome, ray, submitter, tally

NAME = "ray-job-submitter"
ORIGIN = {"ray.io/originated-from-cr-name": "tally", "ray.io/originated-from-crd": "RayJob"}
TOKEN = {"secretKeyRef": {"name": "tally-abcde", "key": "auth_token"}}
SIDECAR = {"submissionMode": "SidecarMode"}
RESTARTS = Settings(gates=FeatureGates(sidecar_submitter_restart=True))


def made_cluster(settings=DEFAULTS, **fields):
    [cluster] = created(decide(tally("Initializing", **fields), settings, cluster=None), "RayCluster")
    return cluster


def made_submitter(settings=DEFAULTS, observed=None, **fields):
    usual = {"session": Answered("session_1"), "answer": Unknown()}
    return created(decide(tally("Initializing", **fields), settings, **usual | (observed or {})), "Job")


def submitter_pod(*arguments, **fields):
    return made_submitter(*arguments, **fields)[0]["spec"]["template"]


def test_the_cluster_takes_the_jobs_spec_labels_and_annotations():
    metadata = {"labels": {"team": "a"}, "annotations": {"note": "b", "rayreconcile/submitted-to": "c"}}
    cluster = made_cluster(metadata=metadata, cluster={"fieldOfTomorrow": 1})
    assert cluster["spec"] == tally(cluster={"fieldOfTomorrow": 1}).spec.ray_cluster_spec.to_wire()
    assert cluster["metadata"]["labels"] == ORIGIN | {"team": "a", "ray.io/job-submission-mode": "K8sJobMode"}
    assert cluster["metadata"]["annotations"] == {"note": "b"}
    assert [each["uid"] for each in cluster["metadata"]["ownerReferences"]] == ["uid-tally"]


def test_the_built_in_submitter():
    head = {"template": template(pod={"imagePullSecrets": [{"name": "key"}], "nodeSelector": {"a": "b"}})}
    [job] = made_submitter(cluster={"headGroupSpec": head}, metadata={"labels": {"team": "a"}})
    pod, labels = job["spec"]["template"], ORIGIN | {"app.kubernetes.io/created-by": "kuberay-operator"}
    assert (job["metadata"]["name"], job["spec"]["backoffLimit"]) == ("tally", 2)
    assert job["metadata"]["labels"] == pod["metadata"]["labels"] == labels
    assert pod["spec"] | {"containers": 1} == {
        "containers": 1,
        "restartPolicy": "Never",
        "imagePullSecrets": [{"name": "key"}],
    }
    assert container(pod, NAME)["image"] == "ray:one"
    assert container(pod, NAME)["command"] == ["/bin/bash", "-ce", "--"]
    assert container(pod, NAME)["resources"]["requests"] == {"cpu": "500m", "memory": "200Mi"}
    assert env(pod, NAME) == {
        "PYTHONUNBUFFERED": "1",
        "RAY_DASHBOARD_ADDRESS": "tally-abcde-head-svc.default.svc.cluster.local:8265",
        "RAY_JOB_SUBMISSION_ID": "tally-1",
    }


def test_a_users_command_and_retries_are_kept():
    [job] = made_submitter(
        submitterPodTemplate=template(command=["mine"]), submitterConfig={"backoffLimit": 0}
    )
    mine = container(job["spec"]["template"])
    assert (mine["command"], mine.get("args"), job["spec"]["backoffLimit"]) == (["mine"], None, 0)
    assert env(job["spec"]["template"])["RAY_JOB_SUBMISSION_ID"] == "tally-1"


def test_a_login_shell():
    assert container(submitter_pod(Settings(login_shell=True)), NAME)["command"][1] == "-cel"


@pytest.mark.parametrize("cluster", [{"authOptions": {"mode": "token"}}, {"rayVersion": "2.61.0"}])
def test_submitters_get_the_token(cluster):
    head = made_cluster(cluster=cluster, **SIDECAR)["spec"]["headGroupSpec"]["template"]
    for pod in (submitter_pod(cluster=cluster), head):
        assert (env(pod, NAME)["RAY_AUTH_MODE"], env(pod, NAME)["RAY_AUTH_TOKEN"]) == ("token", TOKEN)


def test_a_selected_cluster_may_ask_for_a_service_account_token():
    options = {"mode": "token", "enableK8sTokenAuth": True}
    pond = clusters.pond(status={"state": "ready"}, rayVersion="2.55.0", authOptions=options)
    pod = submitter_pod(observed={"cluster": pond}, **SHARED)
    assert env(pod, NAME)["RAY_ENABLE_K8S_TOKEN_AUTH"] == "true"
    assert "RAY_AUTH_TOKEN" not in env(pod, NAME)
    assert [each["name"] for each in pod["spec"]["volumes"]] == ["ray-token"]


def test_anothers_job_of_the_same_name_is_neither_adopted_nor_in_the_way():
    [job] = made_submitter(observed={"namesake": submitter("Complete")})
    assert job["metadata"]["name"].startswith("tally-")


def test_a_predecessors_submitter_is_waited_out():
    owner = tally(metadata={"uid": "uid-earlier"}).as_owner()
    assert made_submitter(observed={"namesake": submitter(metadata={"ownerReferences": [owner]})}) == []


@pytest.mark.parametrize(("settings", "policy"), [(DEFAULTS, None), (RESTARTS, "OnFailure")])
def test_the_sidecar(settings, policy):
    head = {"template": template(ports=[{"name": "dashboard", "containerPort": 9000}])}
    cluster = made_cluster(settings, cluster={"headGroupSpec": head}, **SIDECAR)
    pod = cluster["spec"]["headGroupSpec"]["template"]
    assert cluster["metadata"]["annotations"] == {"ray.io/disable-provisioned-head-restart": "true"}
    assert [each["name"] for each in pod["spec"]["containers"]] == ["ray", NAME]
    assert (pod["spec"]["restartPolicy"], container(pod, NAME).get("restartPolicy")) == ("Never", policy)
    assert "127.0.0.1:9000" in container(pod, NAME)["args"][0]


def sidecar(exit_code=None, *, restarts=0):
    state = {"running": {}} if exit_code is None else {"terminated": {"exitCode": exit_code}}
    earlier = {"terminated": {"exitCode": 1}} if restarts else {}
    status = {"name": NAME, "state": state, "lastState": earlier, "restartCount": restarts}
    return {"phase": "Running", "containerStatuses": [status]}


SILENT = {"jobStatusCheckFailureStartTime": timestamp(at(-10))}
DOWN = Unreachable("no reply")
SIDECARS = {
    "the submission is waited for": ("Initializing", DEFAULTS, sidecar(), Unknown(), ["Initializing"]),
    "workers are not waited for": ("Initializing", DEFAULTS, sidecar(), ray("RUNNING"), ["Running"]),
    "nor after an early exit": ("Initializing", DEFAULTS, sidecar(1), DOWN, ["Running"]),
    "success": ("Running", DEFAULTS, sidecar(0), ray("SUCCEEDED"), ["Complete"]),
    "a failed job is the application's fault": (
        "Running",
        DEFAULTS,
        sidecar(1),
        ray("FAILED"),
        ["Failed/AppFailed"],
    ),
    "a lost sidecar fails no running job": ("Running", DEFAULTS, sidecar(1), ray("RUNNING"), ["Running"]),
    "it failed to submit": ("Running", DEFAULTS, sidecar(1), Unknown(), ["Failed/SubmissionFailed"]),
    "its success counts where Ray is hidden": ("Running", DEFAULTS, sidecar(0), DOWN, ["Complete"]),
    "unless it exits with 0 either way": ("Running", RESTARTS, sidecar(0), DOWN, ["Running"]),
    "it may restart": ("Running", RESTARTS, sidecar(1, restarts=1), Unknown(), ["Running"]),
    "twice": ("Running", RESTARTS, sidecar(restarts=2), Unknown(), ["Failed/SubmissionFailed"]),
    "the head is gone": ("Running", DEFAULTS, None, DOWN, ["Failed/AppFailed"]),
}


@pytest.mark.parametrize(
    ("stage", "settings", "head", "answer", "expected"), SIDECARS.values(), ids=SIDECARS.keys()
)
def test_a_sidecars_fate(stage, settings, head, answer, expected):
    job = tally(stage, status=SILENT if stage == "Running" else {}, **SIDECAR)
    cluster = cluster_of(job, settings, state="")
    pods = (clusters.head(cluster, status=head),) if head else ()
    assert outcome(job, settings, cluster=cluster, pods=pods, answer=answer) == expected


def test_the_service_follows_the_job_to_its_next_cluster():
    [manifest] = created(decide(tally("Running"), service=None), "Service")
    assert manifest["metadata"]["name"] == "tally-head-svc"
    assert manifest["metadata"]["labels"] == ORIGIN | {
        "ray.io/node-type": "head",
        "ray.io/identifier": "tally-head",
    }
    service = stored(Service, manifest)
    assert patches(decide(tally("Running"), service=service), "Service") == []
    [[selector, _ports]] = patches(
        decide(tally("Running", status={"rayClusterName": "next"}), service=service), "Service"
    )
    assert selector["value"]["ray.io/cluster"] == "next"


def test_the_request_holds_only_what_is_set():
    bare = {"entrypoint": "python tally.py", "submission_id": "id"}
    assert job_request(tally(entrypointNumCpus=-1, entrypointResources="{}").spec, "id") == bare
    fields = {"runtimeEnvYAML": "pip: [a]", "entrypointNumCpus": 0.5, "entrypointNumGpus": 1}
    full = tally(**fields, entrypointResources='{"disk": 2}', spec={"metadata": {"a": "b"}})
    assert job_request(full.spec, "id") == bare | {
        "runtime_env": {"pip": ["a"]},
        "metadata": {"a": "b"},
        "entrypoint_num_cpus": 0.5,
        "entrypoint_num_gpus": 1,
        "entrypoint_resources": {"disk": 2},
    }
