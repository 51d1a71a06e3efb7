"""The node of `rayreconcile dev` runs pods as a kubelet does."""

from pathlib import Path

import pytest

from rayreconcile.control_plane.api import KubectlError
from rayreconcile.testing.waiting import eventually

pytestmark = pytest.mark.without_ray


def shell(name, script, **fields):
    return {"name": name, "image": "ignored", "command": ["bash", "-c", script], **fields}


def resource(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "labels": {"app": "web"}}, **fields}


@pytest.fixture
def start(api, namespace):
    def start(*containers, name="p", **spec):
        spec = {"restartPolicy": "Never", "containers": list(containers), **spec}
        return api.create(resource("Pod", name, spec=spec), namespace)

    return start


@pytest.fixture
def main_status(api, namespace):
    return lambda: next(iter(api.get("Pod", "p", namespace)["status"].get("containerStatuses", [])), {})


def test_init_containers_and_sidecars_come_first_and_share_volumes(dev, start, wait_for_pod):
    shared = {"volumeMounts": [{"name": "shared", "mountPath": "/etc/shared"}]}
    started = {"exec": {"command": ["test", "-f", "/tmp/up"]}, "periodSeconds": 1, "failureThreshold": 60}
    sidecar = "echo sidecar >> /etc/shared/order; touch /tmp/up; exec sleep infinity"
    start(
        shell("main", "cat /etc/shared/order; ls /tmp/up", **shared),
        initContainers=[
            shell("first", "echo first | tee /etc/shared/order", **shared),
            shell("sidecar", sidecar, restartPolicy="Always", startupProbe=started, **shared),
        ],
        volumes=[{"name": "shared", "emptyDir": {"medium": "Memory"}}],
    )
    pod = wait_for_pod("p", "Failed")
    assert dev.logs(pod) == "first\nsidecar\nls: cannot access '/tmp/up': No such file or directory\n"
    assert dev.logs(pod, container="first") == "first\n"
    assert pod["status"]["containerStatuses"][0]["state"]["terminated"]["exitCode"] == 2


def test_a_container_waits_for_its_secret_then_reads_it(
    dev, api, namespace, start, wait_for_pod, main_status
):
    api.create(resource("ConfigMap", "code", data={"a.txt": "from a file\n"}), namespace)
    env = [
        {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}},
        {"name": "APP", "valueFrom": {"fieldRef": {"fieldPath": "metadata.labels['app']"}}},
    ]
    mounts = [{"name": "code", "mountPath": "/code"}]
    script = "echo $KEY '$(APP)'; cat /code/a.txt; ! touch /code/b 2>&- && ! touch /usr/b 2>&-"
    start(
        shell("main", script, env=env, volumeMounts=mounts),
        volumes=[{"name": "code", "configMap": {"name": "code"}}],
    )
    eventually(lambda: "Secret s does not exist" in str(main_status()))
    api.create(resource("Secret", "s", stringData={"k": "hush"}), namespace)
    assert dev.logs(wait_for_pod("p", "Succeeded")) == "hush web\nfrom a file\n"


def test_a_missing_program_is_named(dev, start, wait_for_pod):
    start({"name": "main", "image": "x", "command": ["no-such-program"]})
    assert "no-such-program: No such file" in dev.logs(wait_for_pod("p", "Failed"))


UNRUNNABLE = {
    "needs a command": ({"name": "main", "image": "x"}, []),
    "null byte": (shell("main", "echo \0"), []),
    "of the kind nfs": (
        shell("main", "true", volumeMounts=[{"name": "v", "mountPath": "/v"}]),
        [{"name": "v", "nfs": {"server": "files", "path": "/"}}],
    ),
}


@pytest.mark.parametrize("cause", UNRUNNABLE)
def test_a_container_that_cannot_run_here_says_why(start, main_status, cause):
    container, volumes = UNRUNNABLE[cause]
    start(container, volumes=volumes)
    eventually(lambda: cause in str(main_status()))


def test_a_failed_liveness_probe_restarts_the_container(dev, start, main_status):
    probe = {"exec": {"command": ["test", "!", "-f", "/tmp/ill"]}, "periodSeconds": 1, "timeoutSeconds": 30}
    script = "echo started; exec sleep infinity"
    pod = start(shell("main", script, livenessProbe=probe | {"failureThreshold": 1}), restartPolicy="Always")
    eventually(lambda: main_status().get("ready"))
    dev.run(pod, "touch", "/tmp/ill")
    eventually(lambda: main_status()["restartCount"] == 1)
    assert main_status()["lastState"]["terminated"]["exitCode"] == 143
    assert dev.logs(pod, "--previous") == "started\n"


def test_logs_are_followed_until_sigkill_ends_the_grace_period(dev, api, namespace, start, wait_for_pod):
    script = "trap 'echo asked' TERM; seq 3; while :; do sleep 0.1; done"
    pod = start(shell("main", script), terminationGracePeriodSeconds=2)
    wait_for_pod("p", "Ready")
    eventually(lambda: dev.logs(pod, "--tail=1") == "3\n")
    with dev.follow(pod) as following:
        assert following.readline() == "1\n"
        api.delete("Pod", "p", namespace)
        assert following.read() == "2\n3\nasked\n"
    eventually(lambda: api.get("Pod", "p", namespace) is None)


def test_exec_carries_input_and_the_exit_code(dev, toolbox):
    assert dev.run(toolbox, "tr", "a-z", "A-Z", stdin="quiet") == "QUIET"
    with pytest.raises(KubectlError, match=r"(?s)toolbox.*exit code 7"):
        dev.run(toolbox, "bash", "-c", "hostname >&2; exit 7")


def test_a_job_retries_its_pod(api, namespace):
    spec = {
        "restartPolicy": "OnFailure",
        "containers": [
            shell("main", "! mkdir /data/tried", volumeMounts=[{"name": "data", "mountPath": "/data"}])
        ],
        "volumes": [{"name": "data", "emptyDir": {}}],
    }
    api.create(resource("Job", "j", apiVersion="batch/v1", spec={"template": {"spec": spec}}), namespace)
    eventually(lambda: api.get("Job", "j", namespace)["status"].get("succeeded"))
    [pod] = api.list("Pod", namespace)
    assert pod["status"]["containerStatuses"][0]["restartCount"] == 1


def test_a_service_reaches_only_ready_pods(dev, api, namespace, start, wait_for_pod, toolbox):
    probe = {"httpGet": {"path": "/ready", "port": "http"}, "periodSeconds": 1, "timeoutSeconds": 30}
    fields = {
        "ports": [{"name": "http", "containerPort": 8000}],
        "readinessProbe": probe | {"failureThreshold": 1},
    }
    server = shell("main", "hostname > name; exec python -m http.server", **fields)
    old, new = start(server, name="old"), start(server, name="new")
    spec = {"selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": "http"}]}
    api.create(resource("Service", "web", spec=spec), namespace)
    ask = "import requests; print(*{requests.get('http://web/name').text for _ in range(20)})"
    wait_for_pod("old", "Running")
    wait_for_pod("new", "Running")
    dev.run(old, "touch", "ready")
    eventually(lambda: dev.python(toolbox, ask).split() == ["old"])
    dev.run(new, "touch", "ready")
    dev.run(old, "rm", "ready")
    eventually(lambda: dev.python(toolbox, ask).split() == ["new"])


def test_a_pod_reaches_the_api_server_as_its_service_account(dev, namespace, toolbox):
    source = """
        import pathlib, requests
        folder = pathlib.Path("/var/run/secrets/kubernetes.io/serviceaccount")
        headers = {"Authorization": "Bearer " + (folder / "token").read_text()}
        url = "https://kubernetes.default/api/v1/pods"
        print(requests.get(url, headers=headers, verify=folder / "ca.crt").text)
    """
    assert f"system:serviceaccount:{namespace}:default" in dev.python(toolbox, source)


def test_neither_pods_nor_the_node_have_a_route_out(dev, toolbox):
    def destinations(table):
        return {line.split()[1] for line in table.splitlines()[1:]}

    pods, services = "0000F40A", "0000600A"
    assert destinations(dev.run(toolbox, "cat", "/proc/net/route")) == {pods, services}
    [server] = [pid for pid, words in dev.processes().items() if words[0].endswith("/kube-apiserver")]
    assert destinations(Path(f"/proc/{server}/net/route").read_text()) == {pods}
