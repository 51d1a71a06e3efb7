import shlex

import pytest

from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import names
from rayreconcile.reconcile.cluster.children.redis_cleanup import cleanup_job
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.pod.start_command import inject_no_monitor
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile_api.templates import Container, EnvVar
from tests.support.clusters import container, decide, env, group, head, pond, template, warnings

ALWAYS = {"--block", "--dashboard-agent-listen-port=52365", "--metrics-export-port=8080"}


def first_worker(cluster, settings=DEFAULTS):
    return worker_pod(cluster, cluster.spec.worker_group_specs[0], settings)


def flags(pod):
    return set(shlex.split(env(pod)["KUBERAY_GEN_RAY_START_CMD"])[2:]) - ALWAYS


def sized(**limits):
    return {"template": template(resources={"limits": limits})}


TPU_AND_GPU = sized(**{"google.com/tpu": 4, "nvidia.com/gpu": 1})
FLAGS = {
    "limits": (sized(cpu="500m", memory="1Ki"), {"--num-cpus=1", "--memory=1024"}),
    "a request gives CPUs but no memory": (
        {"template": template(resources={"requests": {"cpu": 2, "memory": "1Gi"}})},
        {"--num-cpus=2"},
    ),
    "parameters win": (sized(cpu=4) | {"rayStartParams": {"num-cpus": "0"}}, {"--num-cpus=0"}),
    "the first GPU limit": (sized(**{"a/gpu": 0, "nvidia.com/mig-1g.5gb": 2, "z/gpu": 3}), {"--num-gpus=2"}),
    "booleans": (
        sized() | {"rayStartParams": {"a": "True", "b": "false", "log-color": "false", "block": "false"}},
        {"--a", "--log-color=false"},
    ),
    "group resources": (
        sized() | {"resources": {"CPU": "1500m", "GPU": "1", "disk": "2k", "half": "0.5", "odd": "lots"}},
        {"--num-cpus=2", "--num-gpus=1", '--resources={"disk":2000,"half":0.5}'},
    ),
    "a resource's name stays text": (sized() | {"resources": {"a'; $b": "1"}}, {'--resources={"a\'; $b":1}'}),
    "labels": (sized() | {"labels": {"b": "2", "a": "1"}}, {"--labels=a=1,b=2"}),
    "accelerators": (TPU_AND_GPU, {"--num-gpus=1", '--resources={"TPU":4}'}),
    "join the escaped form too": (
        TPU_AND_GPU | {"rayStartParams": {"resources": r'"{\"a\": 1}"'}},
        {"--num-gpus=1", '--resources={"TPU":4,"a":1}'},
    ),
    "but yield to the user's figure": (
        TPU_AND_GPU | {"rayStartParams": {"resources": "'{\"TPU\":1}'"}},
        {"--num-gpus=1", '--resources={"TPU":1}'},
    ),
    "and leave shell alone": (
        TPU_AND_GPU | {"rayStartParams": {"resources": "$MINE"}},
        {"--num-gpus=1", "--resources=$MINE"},
    ),
}


@pytest.mark.parametrize(("fields", "expected"), FLAGS.values(), ids=FLAGS)
def test_start_flags(fields, expected):
    address = "--address=pond-head-svc.default.svc.cluster.local:6379"
    assert flags(first_worker(pond(group(**fields)))) == expected | {address}


@pytest.mark.parametrize(
    ("autoscaling", "given", "expected"),
    [
        (True, None, "true"),
        (True, "false", "true"),
        (False, None, None),
        (False, "false", "false"),
        (False, "true", "true"),
    ],
)
def test_no_monitor(autoscaling, given, expected):
    parameters = {"no-monitor": given} if given else {}
    assert inject_no_monitor(parameters, autoscaling=autoscaling).get("no-monitor") == expected
    pod = head_pod(pond(head={"rayStartParams": parameters}, enableInTreeAutoscaling=autoscaling))
    assert ("--no-monitor" in flags(pod)) == (expected == "true")
    assert [each["name"] for each in pod["spec"]["containers"]] == ["ray", "autoscaler"][: 1 + autoscaling]


ADVICE = {
    "AutoscalingConfigShouldBeReadOnly": pond(head={"rayStartParams": {"autoscaling-config": "/c"}}),
    "AuthenticationOff": pond(authOptions={}, rayVersion="2.46.0"),
    "GroupWithoutHosts": pond(group(numOfHosts=0)),
    "AutoscalerCannotConnect": pond(head={"rayStartParams": {"port": "7000"}}, enableInTreeAutoscaling=True),
    "ResourceUnknownToAutoscaler": pond(group(resources={"gpu": "1"}), enableInTreeAutoscaling=True),
    "FailedToCreateService": pond(
        head={"template": template(ports=[{"containerPort": 1}])},
        metadata={"annotations": {"ray.io/enable-serve-service": "true"}},
    ),
    "InvalidRayClusterSpec": pond(
        group(template=template({"restartPolicy": "Always"})),
        enableInTreeAutoscaling=True,
        autoscalerOptions={"version": "v1"},
    ),
}


@pytest.mark.parametrize(("reason", "cluster"), ADVICE.items(), ids=ADVICE)
def test_advice_is_given_with_the_head_only(reason, cluster):
    assert warnings(decide(cluster)) == [reason]
    assert warnings(decide(cluster, head(cluster))) == []


OVERWRITE = {"annotations": {"ray.io/overwrite-container-cmd": "TRUE"}}


@pytest.mark.parametrize(
    ("command", "metadata", "begins"),
    [
        (None, {}, "ulimit -n "),
        (["echo 1"], {}, " echo 1  && ulimit -n "),
        (["ray start --mine"], {}, None),
        (["mine"], OVERWRITE, None),
    ],
)
def test_command(command, metadata, begins):
    ray = container(head_pod(pond(head={"template": template(command=command)}, metadata=metadata)))
    assert ray["command"] == (["/bin/bash", "-c", "--"] if begins else command)
    assert ray["args"][0].startswith(begins) if begins else "args" not in ray


def test_unknown_fields_survive_and_the_spec_is_untouched():
    cluster = pond(group(template=template({"future": {"a": [1]}}, novel=True, env=[{"name": "A", "x": 1}])))
    before = cluster.to_wire()
    pod = first_worker(cluster)
    assert (pod["spec"]["future"], container(pod)["novel"]) == ({"a": [1]}, True)
    assert container(pod, "wait-gcs-ready")["env"][0] == {"name": "A", "x": 1}
    assert cluster.to_wire() == before


def test_the_users_choices_win_except_for_the_labels_that_identify_a_pod():
    own = template(env=[{"name": "RAY_ADDRESS", "value": "mine"}], readinessProbe={"tcpSocket": {"port": 1}})
    own["metadata"] = {"labels": {keys.CLUSTER: "other", keys.CREATED_BY: "me"}, "namespace": "other"}
    pod = first_worker(pond(group(template=own)))
    labels = pod["metadata"]["labels"]
    assert (labels[keys.CLUSTER], labels[keys.CREATED_BY], pod["metadata"]["namespace"]) == (
        "pond",
        "me",
        "default",
    )
    assert (env(pod)["RAY_ADDRESS"], container(pod)["readinessProbe"]) == ("mine", {"tcpSocket": {"port": 1}})


def test_operator_settings():
    settings = Settings(
        cluster_domain="example",
        init_container_injection=False,
        probes_injection=False,
        login_shell=True,
        worker_sidecar_containers=(Container(name="logs"),),
        default_container_envs=(EnvVar(name="ZONE", value="a"),),
        default_pod_labels={"team": "a"},
        default_pod_annotations={"note": "b"},
    )
    pod = first_worker(pond(), settings)
    assert "initContainers" not in pod["spec"]
    assert "livenessProbe" not in container(pod)
    assert (container(pod)["command"][1], pod["spec"]["containers"][1]) == ("-cl", {"name": "logs"})
    assert (env(pod)["ZONE"], env(pod)["FQ_RAY_IP"]) == ("a", "pond-head-svc.default.svc.example")
    assert (pod["metadata"]["labels"]["team"], pod["metadata"]["annotations"]["note"]) == ("a", "b")


@pytest.mark.parametrize(
    ("version", "action"), [("2.52.0", "exec"), ("nightly", "exec"), ("2.53.0", "httpGet")]
)
def test_probes_follow_the_version(version, action):
    assert action in container(head_pod(pond(rayVersion=version)))["livenessProbe"]


def test_a_services_worker_is_ready_only_with_its_proxy():
    pod = first_worker(pond(rayVersion="2.53.0", metadata={"labels": {keys.ORIGIN_KIND: "RayService"}}))
    probe = container(pod)["readinessProbe"]
    assert "check 8000 -/healthz" in probe["exec"]["command"][2]
    assert (probe["failureThreshold"], pod["metadata"]["labels"][keys.SERVE]) == (1, "true")


def test_autoscaler_options():
    options = {"version": "v2", "image": "scaler", "args": [], "env": [{"name": "A", "value": "1"}]}
    own = {"template": template({"serviceAccountName": "1st"}), "rayStartParams": {"port": "7000"}}
    cluster = pond(head=own, rayVersion="2.61.0", enableInTreeAutoscaling=True, autoscalerOptions=options)
    pod = head_pod(cluster)
    sidecar = container(pod, "autoscaler")
    assert (sidecar["image"], env(pod, "autoscaler")["A"]) == ("scaler", "1")
    assert sidecar["args"][0].endswith("--gcs-address 127.0.0.1:7000")
    assert (pod["spec"]["serviceAccountName"], env(pod)["RAY_enable_autoscaler_v2"]) == ("1st", "true")


def test_redis():
    cluster = pond(gcsFaultToleranceOptions={"redisAddress": "r:1", "redisPassword": {"value": "p"}})
    pod = head_pod(cluster)
    wanted = {"RAY_REDIS_ADDRESS": "r:1", "REDIS_PASSWORD": "p", "RAY_external_storage_namespace": "uid-pond"}
    assert wanted.items() <= env(pod).items()
    assert "--redis-password=$REDIS_PASSWORD" in flags(pod)
    assert env(first_worker(cluster))["RAY_gcs_rpc_server_reconnect_timeout_s"] == "600"


def test_rocksdb():
    pod = head_pod(pond(gcsFaultToleranceOptions={"backend": "rocksdb", "storage": {"subPath": "a"}}))
    assert container(pod)["volumeMounts"][0] == {
        "name": "gcs-storage",
        "mountPath": "/data/gcs",
        "subPath": "a",
    }
    assert pod["spec"]["volumes"][0]["persistentVolumeClaim"] == {"claimName": "pond-gcs-pvc"}


def test_blank_redis_settings_are_passed_on():
    annotations = {"ray.io/ft-enabled": "true", "ray.io/external-storage-namespace": ""}
    cluster = pond(head={"rayStartParams": {"redis-password": ""}}, metadata={"annotations": annotations})
    assert {"REDIS_PASSWORD": "", "RAY_external_storage_namespace": ""}.items() <= env(
        head_pod(cluster)
    ).items()


def test_the_cleanup_job_keeps_the_heads_application_name():
    own = template() | {"metadata": {"labels": {"app.kubernetes.io/name": "mine", keys.CREATED_BY: "me"}}}
    job = cleanup_job(pond(head={"template": own}, gcsFaultToleranceOptions={}), DEFAULTS)
    labels = job["spec"]["template"]["metadata"]["labels"]
    assert (labels["app.kubernetes.io/name"], labels[keys.CREATED_BY]) == ("mine", "kuberay-operator")


def test_the_users_own_wait_for_the_head_gets_the_token_and_the_certificate():
    own = template({"initContainers": [{"name": "wait-gcs-ready"}, {"name": "other"}]})
    cluster = pond(group(template=own), authOptions={"mode": "token"}, tlsOptions={"enabled": True})
    pod = first_worker(cluster, Settings(init_container_injection=False))
    assert {"RAY_AUTH_TOKEN", "RAY_USE_TLS"} <= env(pod, "wait-gcs-ready").keys()
    assert env(pod, "other").keys() == {"FQ_RAY_IP", "RAY_IP"}


def test_the_users_own_mount_of_the_kubernetes_token_gets_its_volume():
    mounts = [{"name": "ray-token", "mountPath": "/var/run/secrets/ray.io/serviceaccount"}]
    options = {"mode": "token", "enableK8sTokenAuth": True}
    pod = head_pod(
        pond(head={"template": template(volumeMounts=mounts)}, rayVersion="2.55.0", authOptions=options)
    )
    assert [each["name"] for each in pod["spec"]["volumes"]] == ["ray-token", "shared-mem"]
    assert container(pod)["volumeMounts"][:-1] == mounts


def test_the_autoscalers_own_variables_can_refer_to_the_certificate():
    options = {"env": [{"name": "CA", "value": "$(RAY_TLS_CA_CERT)"}]}
    cluster = pond(enableInTreeAutoscaling=True, autoscalerOptions=options, tlsOptions={"enabled": True})
    assert list(env(head_pod(cluster), "autoscaler"))[-2:] == ["RAY_TLS_CA_CERT", "CA"]


OWN_COLLECTOR = {"spec": {"containers": [{"name": "ray"}, {"name": "ray-history-collector"}]}}


@pytest.mark.parametrize(
    "fields",
    [{"historyServerOptions": {"collectorOptions": {"image": "c"}}}, {"head": {"template": OWN_COLLECTOR}}],
    ids=["ours", "the user's"],
)
def test_any_history_collector_shares_rays_logs(fields):
    pod = head_pod(pond(**fields), Settings(gates=FeatureGates(ray_cluster_history_server=True)))
    logs = {"name": "ray-logs", "mountPath": "/tmp/ray"}
    assert [logs in each["volumeMounts"] for each in pod["spec"]["containers"]] == [True, True]


def test_the_history_collector_gets_rays_events():
    settings = Settings(gates=FeatureGates(ray_cluster_history_server=True))
    pod = head_pod(pond(historyServerOptions={"collectorOptions": {"image": "c"}}), settings)
    assert env(pod, "ray-history-collector")["RAY_ROLE"] == "Head"
    assert env(pod)["RAY_enable_ray_event"] == "true"


@pytest.mark.parametrize(
    ("name", "short"), [("pond", "pond"), ("1st", "rst"), ("ab-" + "c" * 49, "r" + "c" * 49)]
)
def test_short_names(name, short):
    assert names.short_name(name) == short
