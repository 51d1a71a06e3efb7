"""The cluster, submitter and Service that are made for a job, and the request that Ray gets."""

import json
import shlex

import pytest

from rayreconcile.reconcile.job.attempt import Attempt
from rayreconcile.reconcile.job.submitter.progress import submitter_progress
from rayreconcile.reconcile.job.submitter.script import job_request
from rayreconcile.reconcile.observation import Answered, Unknown, Unreachable
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile_api.base import timestamp
from rayreconcile_api.kubernetes import Service
from tests.support import clusters
from tests.support.clusters import at, container, created, env, patches, stored, template
from tests.support.jobs import (
    AWKWARD,
    SHARED,
    cluster_of,
    decide,
    effects,
    observe,
    outcome,
    ray,
    submitter,
    tally,
)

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
    cluster = cluster_of(job, settings, state="ready" if stage == "Running" else "")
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


def test_an_open_clusters_sidecar_switches_no_authentication_on():
    assert "authOptions" not in made_cluster(**SIDECAR)["spec"]
    assert made_cluster(cluster={"rayVersion": "2.61.0"}, **SIDECAR)["spec"]["authOptions"] == {
        "mode": "token"
    }


def test_only_the_mode_that_needs_an_annotation_gets_it():
    for fields in ({}, {"submissionMode": "InteractiveMode", "jobId": None}):
        assert "annotations" not in made_cluster(**fields)["metadata"]


def sidecar_script(settings=DEFAULTS, **fields):
    pod = made_cluster(settings, **SIDECAR, **fields)["spec"]["headGroupSpec"]["template"]
    return container(pod, NAME)["args"][0]


@pytest.mark.parametrize(("ports", "port"), [([], 8265), ([{"name": "dashboard", "containerPort": 80}], 80)])
def test_the_sidecar_submits_to_its_own_pod(ports, port):
    script = sidecar_script(cluster={"headGroupSpec": {"template": template(ports=ports)}})
    assert json.loads(shlex.split(script)[-1])["address"] == f"127.0.0.1:{port}"


SHELL = Settings(submitter_shell=True)


def submit_line(script):
    [line] = (each for each in script.splitlines() if each.startswith("ray job submit"))
    return shlex.split(line)[5:]


def test_through_the_shell_a_submitter_pod_submits_and_then_follows():
    script = container(submitter_pod(SHELL, runtimeEnvYAML="pip: [a]"), NAME)["args"][0]
    options = ["--no-wait", "--runtime-env-json", '{"pip":["a"]}', "--submission-id", "tally-1"]
    assert submit_line(script) == [*options, "--", "python", "tally.py"]
    assert shlex.split(script)[-2] == "follow"


def test_through_the_shell_a_sidecar_ends_with_the_job():
    script = sidecar_script(SHELL)
    assert submit_line(script) == ["--submission-id", "tally-1", "--", "python", "tally.py"]
    assert script.endswith("fi")


def test_without_the_flag_no_shell_reads_the_entrypoint():
    words = shlex.split(container(submitter_pod(entrypoint=AWKWARD), NAME)["args"][0])
    assert (words[0], json.loads(words[-1])["job"]["entrypoint"]) == ("exec", AWKWARD)


def with_head(**fields):
    return {"cluster": {"headGroupSpec": {"template": template(**fields)}}}


def test_the_heads_pull_secrets_go_only_with_the_heads_image():
    fields = with_head(pod={"imagePullSecrets": [{"name": "key"}]})
    assert "imagePullSecrets" not in submitter_pod(submitterPodTemplate=template(), **fields)["spec"]


BY_HAND = {
    "a token that is written out is copied": ([{"name": "RAY_AUTH_TOKEN", "value": "a"}], [], "a"),
    "an imported one is referred to": (
        [],
        [{"secretRef": {"name": "mine"}}],
        {"secretKeyRef": {"name": "mine", "key": "RAY_AUTH_TOKEN"}},
    ),
    "one in the image is left to it": ([], [], None),
}


@pytest.mark.parametrize(("variables", "imports", "token"), BY_HAND.values(), ids=BY_HAND)
def test_the_submitter_gets_the_authentication_that_the_user_gave_the_head(variables, imports, token):
    fields = with_head(env=[{"name": "RAY_AUTH_MODE", "value": "token"}, *variables], envFrom=imports)
    told = env(submitter_pod(**fields), NAME)
    assert (told["RAY_AUTH_MODE"], told.get("RAY_AUTH_TOKEN")) == ("token", token)


def test_a_config_without_a_limit_keeps_the_usual_retries():
    assert made_submitter(submitterConfig={})[0]["spec"]["backoffLimit"] == 2


def jobs_service(**head):
    job = tally("Running", cluster={"headGroupSpec": head})
    return created(decide(job, service=None), "Service")[0]["spec"]


def test_the_jobs_service_takes_no_address_that_the_clusters_has():
    custom = {
        "clusterIP": "10.0.0.9",
        "loadBalancerIP": "a",
        "ports": [{"name": "a", "port": 1, "nodePort": 30001}],
    }
    spec = jobs_service(headService={"spec": custom})
    assert (set(spec), spec["ports"][0]) == ({"type", "selector", "ports"}, {"name": "a", "port": 1})
    assert jobs_service()["clusterIP"] == "None"


def test_anothers_service_of_the_jobs_name_is_left_alone():
    theirs = stored(Service, {"metadata": {"name": "tally-head-svc"}})
    assert effects(decide(tally("Running"), service=theirs)) == []


def sidecar_progress(status, settings=DEFAULTS):
    job = tally("Running", **SIDECAR)
    pods = (clusters.head(cluster_of(job, settings), status=status),) if status else ()
    progress = submitter_progress(Attempt(job, observe(job, settings, pods=pods), settings))
    return progress.ended, bool(progress.failure)


SIDECAR_ENDS = {
    "its head is gone": (None, DEFAULTS, (True, True)),
    "it has not started": ({"phase": "Pending"}, DEFAULTS, (False, False)),
    "it runs": (sidecar(), DEFAULTS, (False, False)),
    "it succeeded": (sidecar(0), DEFAULTS, (True, False)),
    "it failed": (sidecar(1), DEFAULTS, (True, True)),
    "it will be restarted": (sidecar(1, restarts=1), RESTARTS, (False, False)),
    "its restarts are used up": (sidecar(restarts=2), RESTARTS, (True, True)),
}


@pytest.mark.parametrize(("status", "settings", "expected"), SIDECAR_ENDS.values(), ids=SIDECAR_ENDS)
def test_whether_a_sidecar_has_ended_and_failed(status, settings, expected):
    assert sidecar_progress(status, settings) == expected


def test_the_submitter_is_told_rays_session():
    assert json.loads(shlex.split(container(submitter_pod(), NAME)["args"][0])[-1])["session"] == "session_1"
