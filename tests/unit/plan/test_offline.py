import json

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.simulator.server import Server
from tests.support.clusters import env, group, pond_manifest, template
from tests.support.jobs import SHARED, tally_manifest
from tests.support.plan import plan
from tests.support.services import greeter_manifest, in_steps

GPU = template(resources={"limits": {"cpu": "1500m", "memory": "8Gi", "nvidia.com/gpu": 2}})
CRON = {
    "apiVersion": "ray.io/v1",
    "kind": "RayCronJob",
    "metadata": {"name": "nightly"},
    "spec": {"schedule": "0 3 * * *", "jobTemplate": tally_manifest()["spec"]},
}


def kinds(*arguments):
    return [each["kind"] for each in plan(*arguments, "-o", "yaml").objects]


def test_the_whole_text():
    head = {"template": template(resources={"requests": {"cpu": "250m", "memory": "512Mi"}})}
    common = "--block --dashboard-agent-listen-port=52365"
    assert plan(pond_manifest(group("gpu", template=GPU), head=head)).out.splitlines() == [
        "RayCluster default/pond (given.json)",
        "  Service  pond-head-svc",
        "  Pod      pond-head-*",
        "  Pod      pond-gpu-worker-* (2)",
        "",
        "  GROUP  PODS   CPU  MEMORY  GPU",
        "  head      1  0.25   512Mi    0",
        "  gpu       2     3    16Gi    4",
        "  total     3  3.25  16.5Gi    4",
        "",
        f"  head  ray start --head {common} --dashboard-host=0.0.0.0 --metrics-export-port=8080 --num-cpus=1",
        f"  gpu   ray start --address=pond-head-svc.default.svc.cluster.local:6379 {common}"
        " --memory=8589934592 --metrics-export-port=8080 --num-cpus=2 --num-gpus=2",
        "",
        "1 valid Ray resource, 0 errors, 0 warnings.",
    ]


def named_account(name="mine"):
    head = {"template": template({"serviceAccountName": name})}
    return pond_manifest(head=head, enableInTreeAutoscaling=True)


SUBMITTER = {"spec": {"containers": [{"name": "a", "image": "a", "env": [{"name": "DAY", "value": "1"}]}]}}
TPU = template(resources={"limits": {"cpu": 1, "google.com/tpu": 4}})
SAYS = {
    "hosts multiply pods": ([pond_manifest(group(numOfHosts=4, template=TPU))], "small 8 8 0 0 32"),
    "the autoscaler counts": ([pond_manifest(enableInTreeAutoscaling=True)], "head 1 0.5 512Mi 0"),
    "the most it may grow to": ([pond_manifest(enableInTreeAutoscaling=True)], "at most 5 4.5 512Mi 0"),
    "growth without a bound": (
        [pond_manifest(group(maxReplicas=None), enableInTreeAutoscaling=True)],
        "may grow small without limit",
    ),
    "an omitted size": ([pond_manifest(group(replicas=None, minReplicas=3))], "small 3 3 0 0"),
    "a job's submitter": ([tally_manifest()], "submitter 1 0.5 200Mi 0"),
    "several resources": (
        [pond_manifest(), tally_manifest()],
        "Together: 7 pods, 4.5 CPU, 200Mi memory, 0 GPU.",
    ),
    "a command of its own": (
        [pond_manifest(head={"template": template(command=["ray start --head"])})],
        "head (its own command) ray start --head",
    ),
    "suspension": ([tally_manifest(suspend=True)], "note: It is suspended"),
    "sleep": ([pond_manifest(idleSuspend=True)], "note: It is suspended"),
    "what a suspended job gets": ([tally_manifest(suspend=True)], "total 4 2.5 200Mi 0"),
    "another manager": ([tally_manifest(managedBy="kueue.x-k8s.io/multikueue")], "Nothing is made"),
    "an interactive job": ([tally_manifest(submissionMode="InteractiveMode", jobId=None)], "waits for you"),
    "a missing cluster": ([tally_manifest(**SHARED)], "warning: RayCluster pond does not exist"),
    "a missing account": ([named_account()], "note: Its pods wait for the ServiceAccount mine"),
    "an account that cannot exist": (
        [named_account("$NAME")],
        "warning: Waiting for the head's ServiceAccount",
    ),
    "a closed gate": ([CRON], "warning: The operator ignores RayCronJobs"),
    "an open gate": (
        [CRON, "--feature-gates=RayCronJob=true"],
        "note: This is one run of the schedule 0 3 * * *",
    ),
    "a reconciler's warning": ([pond_manifest(group(numOfHosts=0))], "warning: The group small gets no pods"),
    "a clamped size": ([pond_manifest(group(replicas=9))], "warning: The group small gets 4 replicas"),
    "no image": ([pond_manifest(group(template=template(image="")))], "the container ray has no image"),
    "a request above its limit": (
        [
            pond_manifest(
                group(template=template(resources={"requests": {"cpu": 1}, "limits": {"cpu": "500m"}}))
            )
        ],
        "the container ray requests more cpu than its limit",
    ),
    "a variable of the submitter alone": (
        [tally_manifest(entrypoint="run $DAY", submitterPodTemplate=SUBMITTER)],
        "warning: The entrypoint uses $DAY",
    ),
    "a repeat": ([pond_manifest(), pond_manifest()], "warning: It is given 2 times"),
}


@pytest.mark.parametrize(("arguments", "saying"), SAYS.values(), ids=list(SAYS))
def test_what_it_says(arguments, saying):
    run = plan(*arguments)
    assert run.status == 0
    assert any(saying in line for line in run.lines), run.out


ACCOUNT = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "mine"}}
CLUSTER = ["Service", "Pod", "Pod"]
MAKES = {
    "a job": ([tally_manifest()], ["RayCluster", *CLUSTER, "Job", "Service"]),
    "a service": ([greeter_manifest()], ["RayCluster", *CLUSTER, "Service", "Service"]),
    "a job on a cluster further down": ([tally_manifest(**SHARED), pond_manifest()], ["Job", *CLUSTER]),
    "an account of its own": ([named_account(), ACCOUNT], ["Role", "RoleBinding", *CLUSTER]),
    "one run of a schedule": (
        [CRON, "--feature-gates=RayCronJob=true"],
        ["RayJob", "RayCluster", *CLUSTER, "Job", "Service"],
    ),
    "pods behind certificates": (
        [pond_manifest(tlsOptions={"enabled": True}), "--feature-gates=RayClusterMTLS=true"],
        ["Service", "Issuer", "Certificate", "Issuer", "Certificate", "Certificate", "Pod", "Pod"],
    ),
}


@pytest.mark.parametrize(("arguments", "made"), MAKES.values(), ids=list(MAKES))
def test_what_it_makes(arguments, made):
    assert kinds(*arguments) == made


def test_the_operators_flags_file_and_environment_count(tmp_path, monkeypatch):
    config = {"apiVersion": "config.ray.io/v1alpha1", "kind": "Configuration", "batchScheduler": "volcano"}
    (tmp_path / "config").write_text(json.dumps(config))
    monkeypatch.setenv("CLUSTER_DOMAIN", "pond.test")
    objects = plan(pond_manifest(), "--config", tmp_path / "config", "-o", "yaml").objects
    assert objects[-1]["spec"]["schedulerName"] == "volcano"
    assert env(objects[-1])["FQ_RAY_IP"].endswith(".svc.pond.test")


def test_a_huge_cluster_is_counted_in_full_and_never_made(monkeypatch):
    stored, create = [], Server.create
    monkeypatch.setattr(Server, "create", lambda self, new: stored.append(new["kind"]) or create(self, new))
    job = tally_manifest(cluster={"workerGroupSpecs": [group(replicas=50_000, maxReplicas=None)]})
    made = {each["kind"]: each for each in reversed(plan(job, "-oyaml", "--batch-scheduler=volcano").objects)}
    assert stored.count("Pod") == 2  # The head and the submitter.
    assert made["PodGroup"]["spec"]["minMember"] == 50_001
    assert "small 50,000 50,000 0 0" in plan(job).lines


def test_yaml_and_json_hold_the_same_objects_and_nothing_else():
    words = ["y", "no", "1e3", "0o17", "1_000", "null", "", "a\n b \n", "<<", "é\u2028", "2030-01-01", "="]
    manifest = pond_manifest(group(replicas=9, template=template(args=words, command=["ray start"])))
    as_yaml, as_json = plan(manifest, "-o", "yaml"), plan(manifest, "-o", "json")
    assert as_yaml.objects == json.loads(as_json.out)["items"]
    assert as_yaml.objects[-1]["spec"]["containers"][0]["args"] == words
    assert as_yaml.objects[-1]["metadata"]["annotations"][keys.PLANNED_COUNT] == "4"
    assert as_json.err.startswith("given.json: RayCluster default/pond: warning: The group small gets 4")


def test_no_objects_are_printed_beside_an_error():
    run = plan(pond_manifest(), tally_manifest(backoffLimit=-1), "-o", "yaml")
    assert (run.status, run.out) == (1, "")


def test_the_gateway_that_a_service_names_is_assumed_to_exist():
    fields = in_steps()
    options = fields["upgradeStrategy"]["clusterUpgradeOptions"]
    options |= {"gatewayClassName": "", "gatewayRef": {"name": "front", "namespace": "edge"}}
    run = plan(greeter_manifest(**fields))
    assert ("Gateway edge/front, which is assumed" in run.out, "0 warnings" in run.lines[-1]) == (True, True)
    assert {"Gateway", "HTTPRoute"} & set(kinds(greeter_manifest(**fields))) == {"HTTPRoute"}
