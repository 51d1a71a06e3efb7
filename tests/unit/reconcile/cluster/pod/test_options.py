"""Each option adds its own parts to a pod, and a pod without it has none of them."""

import re
import shlex

import pytest

from rayreconcile.reconcile.cluster.children.redis_cleanup import cleanup_job
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.cluster.validation.advice import advise_on_new_head
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from tests.support.clusters import after, container, decide, env, group, pond, template


def both(cluster, settings=DEFAULTS):
    return head_pod(cluster, settings), worker_pod(cluster, cluster.spec.worker_group_specs[0], settings)


def volumes(pod):
    return {each["name"]: each for each in pod["spec"].get("volumes", ())}


def flags(pod):
    return set(shlex.split(env(pod)["KUBERAY_GEN_RAY_START_CMD"]))


EVERY_NODE = {
    *("RAY_CLUSTER_NAME", "RAY_CLUSTER_NAMESPACE", "RAY_CLOUD_INSTANCE_ID", "RAY_NODE_TYPE_NAME"),
    *("KUBERAY_GEN_RAY_START_CMD", "RAY_PORT", "RAY_ADDRESS"),
    *("RAY_USAGE_STATS_KUBERAY_IN_USE", "RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE"),
}
HEAD_HOST = "pond-head-svc.default.svc.cluster.local"
HISTORY = Settings(gates=FeatureGates(ray_cluster_history_server=True))
PLAIN = {
    "no option": (pond(), DEFAULTS),
    "an autoscaler's version without autoscaling": (pond(autoscalerOptions={"version": "v2"}), DEFAULTS),
    "the history server's gate alone": (pond(), HISTORY),
    "TLS that is not enabled": (pond(tlsOptions={"enabled": False}), DEFAULTS),
}


@pytest.mark.parametrize(("cluster", "settings"), PLAIN.values(), ids=PLAIN)
def test_a_plain_cluster_has_plain_pods(cluster, settings):
    head, worker = both(cluster, settings)
    assert set(env(head)) == EVERY_NODE | {"RAY_USAGE_STATS_EXTRA_TAGS"}
    assert set(env(worker)) == EVERY_NODE | {"FQ_RAY_IP", "RAY_IP"}
    assert (env(head)["RAY_ADDRESS"], env(worker)["RAY_ADDRESS"]) == ("127.0.0.1:6379", f"{HEAD_HOST}:6379")
    assert head["metadata"]["annotations"]["ray.io/ft-enabled"] == "false"
    assert "ray.io/external-storage-namespace" not in head["metadata"]["annotations"]
    assert (head["metadata"]["generateName"], head["metadata"].get("name")) == ("pond-head-", None)
    assert set(head["spec"]) == {"containers", "volumes"}
    for pod in (head, worker):
        assert list(volumes(pod).values()) == [{"name": "shared-mem", "emptyDir": {"medium": "Memory"}}]
        assert "ray.io/serve" not in pod["metadata"]["labels"]
        assert container(pod)["command"] == ["/bin/bash", "-c", "--"]


def test_the_clusters_of_a_service_notice_losses_quickly():
    for pod in both(pond(metadata={"labels": {"ray.io/originated-from-crd": "RayService"}})):
        assert env(pod)["RAY_SERVE_KV_TIMEOUT_S"] == "5"


SHARED_MEMORY = {
    "the limit": ({"limits": {"memory": "2Gi"}, "requests": {"memory": "1Gi"}}, "2Gi"),
    "or else the request": ({"requests": {"memory": "1Gi"}}, "1Gi"),
}


@pytest.mark.parametrize(("resources", "size"), SHARED_MEMORY.values(), ids=SHARED_MEMORY)
def test_the_size_of_shared_memory(resources, size):
    pod = head_pod(pond(head={"template": template(resources=resources)}))
    assert volumes(pod)["shared-mem"]["emptyDir"]["sizeLimit"] == size


def test_an_object_store_elsewhere_needs_no_shared_memory():
    assert volumes(head_pod(pond(head={"rayStartParams": {"plasma-directory": "/tmp"}}))) == {}


def test_the_users_own_shared_memory_stays_alone():
    mounts = [{"name": "mine", "mountPath": "/dev/shm"}]
    assert (
        container(head_pod(pond(head={"template": template(volumeMounts=mounts)})))["volumeMounts"] == mounts
    )


def checked(pod, probe):
    checks = re.findall(r"check (\d+) (\S+)", container(pod)[probe]["exec"]["command"][-1])
    return [f"http://localhost:{port}/{path}" for port, path in checks]


RAYLET, GCS = "http://localhost:52365/api/local_raylet_healthz", "http://localhost:8265/api/gcs_healthz"


@pytest.mark.parametrize("probe", ["livenessProbe", "readinessProbe"])
def test_only_the_head_checks_the_gcs_and_has_longer_for_it(probe):
    head, worker = both(pond())
    assert (checked(head, probe), checked(worker, probe)) == ([RAYLET, GCS], [RAYLET])
    assert [container(pod)[probe]["timeoutSeconds"] for pod in (head, worker)] == [5, 2]


@pytest.mark.parametrize(("ports", "port"), [([], 8000), ([{"name": "serve", "containerPort": 9000}], 9000)])
def test_only_a_services_workers_check_their_proxy(ports, port):
    metadata = {"labels": {"ray.io/originated-from-crd": "RayService"}}
    head, worker = both(pond(group(template=template(ports=ports)), metadata=metadata))
    assert checked(head, "readinessProbe") == [RAYLET, GCS]
    assert checked(worker, "readinessProbe") == [RAYLET, f"http://localhost:{port}/-/healthz"]


@pytest.mark.parametrize(("written", "port"), [("50000", 50000), ("$PORT", 52365), ("500000", 52365)])
def test_probes_use_the_agents_port_if_it_is_a_port(written, port):
    cluster = pond(head={"rayStartParams": {"dashboard-agent-listen-port": written}}, rayVersion="2.53.0")
    assert container(head_pod(cluster))["livenessProbe"]["httpGet"]["port"] == port


GCS_ADDRESSES = [("7000", "2.61.0", True), ("7000", "2.60.0", False), ("6379", "2.61.0", False)]


@pytest.mark.parametrize(("port", "version", "told"), GCS_ADDRESSES)
def test_the_autoscaler_is_told_of_a_custom_port_if_it_can_be(port, version, told):
    cluster = pond(head={"rayStartParams": {"port": port}}, rayVersion=version, enableInTreeAutoscaling=True)
    assert ("--gcs-address" in container(head_pod(cluster), "autoscaler")["args"][0]) is told
    assert bool(advise_on_new_head(cluster)) is (port == "7000" and not told)


def test_the_v1_autoscaler_leaves_the_restart_policy_alone():
    head, worker = both(pond(enableInTreeAutoscaling=True, autoscalerOptions={"version": "v1"}))
    assert (env(head)["RAY_enable_autoscaler_v2"], worker["spec"].get("restartPolicy")) == ("false", None)


COLLECTOR = "ray-history-collector"


def collecting(**options):
    return pond(historyServerOptions={"collectorOptions": {"image": "c", **options}})


def test_the_collector_knows_its_role_and_only_the_heads_its_dashboard():
    head, worker = both(collecting(), HISTORY)
    told = [
        (env(pod, COLLECTOR)["RAY_ROLE"], env(pod, COLLECTOR).get("RAY_DASHBOARD_ADDRESS"))
        for pod in (head, worker)
    ]
    assert told == [("Head", "http://localhost:8265"), ("Worker", None)]
    assert container(head, COLLECTOR)["imagePullPolicy"] == "IfNotPresent"


def test_the_collectors_options_replace_its_defaults():
    address = {"name": "RAY_DASHBOARD_ADDRESS", "value": "mine"}
    options = {"imagePullPolicy": "Always", "resources": {"limits": {"cpu": "1"}}}
    sidecar = container(head_pod(collecting(env=[address], **options), HISTORY), COLLECTOR)
    assert options.items() <= sidecar.items()
    assert [each for each in sidecar["env"] if each["name"] == address["name"]] == [address]


def test_without_the_gate_a_container_of_the_collectors_name_gets_no_events():
    own = {"spec": {"containers": [{"name": "ray"}, {"name": COLLECTOR}]}}
    assert "RAY_enable_ray_event" not in env(head_pod(pond(head={"template": own})))


def test_the_collector_counts_towards_the_total():
    cluster = collecting(env=[{"name": "STORAGE_BACKEND", "value": "other"}])
    assert str(after(cluster, decide(cluster, settings=HISTORY)).status.total_resources["cpu"]) == "2150m"


def test_redis_options_reach_the_head():
    options = {"externalStorageNamespace": "mine", "redisUsername": {"value": "me"}}
    pod = head_pod(pond(gcsFaultToleranceOptions=options))
    assert (env(pod)["RAY_external_storage_namespace"], env(pod)["REDIS_USERNAME"]) == ("mine", "me")
    assert "--redis-username=$REDIS_USERNAME" in flags(pod)


@pytest.mark.parametrize(("parameters", "password"), [({"redis-password": "p"}, "p"), ({}, "absent")])
def test_beside_the_annotation_the_password_is_copied_for_the_clean_up(parameters, password):
    cluster = pond(
        head={"rayStartParams": parameters}, metadata={"annotations": {"ray.io/ft-enabled": "true"}}
    )
    assert env(head_pod(cluster)).get("REDIS_PASSWORD", "absent") == password


def test_rocksdb_mounts_the_whole_of_the_users_claim():
    pod = head_pod(pond(gcsFaultToleranceOptions={"backend": "rocksdb", "storage": {"claimName": "mine"}}))
    assert volumes(pod)["gcs-storage"]["persistentVolumeClaim"] == {"claimName": "mine"}
    assert {"name": "gcs-storage", "mountPath": "/data/gcs"} in container(pod)["volumeMounts"]
    assert "ray.io/external-storage-namespace" not in pod["metadata"]["annotations"]


def test_each_node_mounts_the_certificate_of_its_role():
    pods = both(pond(tlsOptions={"enabled": True}))
    secrets = [volumes(pod)["ray-tls"]["secret"]["secretName"] for pod in pods]
    assert secrets == ["ray-head-secret-pond", "ray-worker-secret-pond"]


def test_the_users_own_wait_for_the_certificate_is_not_doubled():
    own = {"template": template({"initContainers": [{"name": "wait-for-tls-ip-san"}]})}
    assert len(head_pod(pond(head=own, tlsOptions={"enabled": True}))["spec"]["initContainers"]) == 1


def test_the_clean_up_pod_keeps_the_users_init_containers():
    own = {"template": template({"initContainers": [{"name": "fetch"}]})}
    job = cleanup_job(pond(head=own, tlsOptions={"enabled": True}), DEFAULTS)
    assert [each["name"] for each in job["spec"]["template"]["spec"]["initContainers"]] == ["fetch"]


def with_tpus(resources):
    limits = {"limits": {"google.com/tpu": 4}}
    return {"template": template(resources=limits), "rayStartParams": {"resources": resources}}


CUSTOM_RESOURCES = {
    "a stated TPU count wins": (with_tpus("""'{"TPU":1}'"""), '{"TPU":1}'),
    "what is no mapping passes through": (with_tpus("'[]'"), "[]"),
    "fractions are kept": ({"resources": {"disk": "0.5", "tape": "2"}}, '{"disk":0.5,"tape":2}'),
}


@pytest.mark.parametrize(("fields", "written"), CUSTOM_RESOURCES.values(), ids=CUSTOM_RESOURCES)
def test_custom_resources(fields, written):
    assert f"--resources={written}" in flags(head_pod(pond(head=fields)))


def test_the_cpu_limit_outranks_the_request():
    own = {"template": template(resources={"limits": {"cpu": 4}, "requests": {"cpu": 1}})}
    assert "--num-cpus=4" in flags(head_pod(pond(head=own)))


SOUND = {
    "a serve port for the serve Service": pond(
        metadata={"annotations": {"ray.io/enable-serve-service": "true"}}
    ),
    "no serve port and no such Service": pond(head={"template": template(ports=[{"containerPort": 1}])}),
    "options where Ray knows tokens": pond(authOptions={}),
    "a stated mode on an old Ray": pond(authOptions={"mode": "disabled"}, rayVersion="2.46.0"),
    "a custom port without an autoscaler": pond(head={"rayStartParams": {"port": "7000"}}),
    "the v1 autoscaler without restarts": pond(
        enableInTreeAutoscaling=True, autoscalerOptions={"version": "v1"}
    ),
    "restarts under no stated version": pond(
        group(template=template({"restartPolicy": "Always"})), enableInTreeAutoscaling=True
    ),
}


@pytest.mark.parametrize("cluster", SOUND.values(), ids=SOUND)
def test_a_sound_spec_gets_no_advice(cluster):
    assert advise_on_new_head(cluster) == []
