"""How `rayreconcile dev` starts and ends."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from rayreconcile.testing.waiting import eventually
from tests.support.dev import SAMPLES, Dev, is_alive

# As user 1000 of a user namespace, root keeps its files and loses every privilege.
UNPRIVILEGED = ("unshare", "--map-user=1000", "--map-group=1000") if os.geteuid() == 0 else ()
NO_NAMESPACES = (
    *("unshare", "--map-root-user", "sh", "-c"),
    'echo 0 > /proc/sys/user/max_net_namespaces && exec "$@"',  # The limit belongs to that namespace.
    "sh",
)
needs_unshare = pytest.mark.skipif(not shutil.which("unshare"), reason="util-linux's unshare is absent")


def survivors(pids):
    return list(filter(is_alive, pids))


def test_a_killed_operator_is_started_again(dev):
    def starts():
        return dev.operator_log.read_text().count('"controllers started"')

    before = starts()
    dev.kill_operator()
    eventually(lambda: starts() > before)
    dev.expect("The operator exited with -9")


@needs_unshare
@pytest.mark.alone
@pytest.mark.usefixtures("linux_namespaces")
def test_an_unprivileged_user_runs_pods_and_sigkill_leaves_nothing(tmp_path):
    script = "setsid sleep infinity & trap '' TERM; wait"
    spec = {"containers": [{"name": "main", "image": "ignored", "command": ["bash", "-c", script]}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "namespace": "new"}, "spec": spec}
    (tmp_path / "pod.json").write_text(json.dumps(pod))
    with Dev(tmp_path / "log", "-f", tmp_path / "pod.json", prefix=UNPRIVILEGED) as dev:
        dev.expect(r"Pod new/p: Running \(1/1 ready\)")
        assert "CapEff:\t0000000000000000" in Path(f"/proc/{dev.process.pid}/status").read_text()
        assert dev.run(pod, "getent", "hosts", "kubernetes.default").split()[0] == "10.96.0.1"
        processes = dev.processes()
        assert ["sleep", "infinity", ""] in processes.values()
        dev.process.kill()
        eventually(lambda: survivors(processes) == [])
        assert not dev.api.kubeconfig.parent.exists()


@pytest.mark.alone
def test_simulated_pods_make_a_cluster_ready_and_ctrl_c_leaves_nothing(tmp_path):
    arguments = ("--pods=simulated", "-f", SAMPLES / "raycluster.yaml", "--", "--watch-namespace=default")
    with Dev(tmp_path / "log", *arguments) as dev:
        dev.expect(r"RayCluster demo: Ready \(1/1 workers\)")
        processes, folder = dev.processes(), dev.api.kubeconfig.parent
        assert any(
            "--watch-namespace=default" in words and "operator" in words for words in processes.values()
        )
        dev.process.send_signal(signal.SIGINT)
        assert dev.wait() == 0
        eventually(lambda: survivors(processes) == [])
        assert not folder.exists()


@needs_unshare
@pytest.mark.alone
@pytest.mark.usefixtures("linux_namespaces")
def test_a_host_without_namespaces_is_told_to_simulate(tmp_path):
    with Dev(tmp_path / "log", prefix=NO_NAMESPACES) as dev:
        assert dev.wait() == 1
        assert dev.output().endswith("or use --pods=simulated.\n")


@pytest.mark.alone
def test_a_manifest_that_the_server_refuses_is_named_with_its_fault(tmp_path):
    file = tmp_path / "typo.yaml"
    file.write_text((SAMPLES / "raycluster.yaml").read_text().replace("maxReplicas", "maxReplica"))
    with Dev(tmp_path / "log", "--pods=simulated", "-f", file) as dev:
        assert dev.wait() == 1
        last_line = dev.output().splitlines()[-1]
        assert last_line.startswith(f"rayreconcile dev: {file}: ")
        assert 'unknown field "spec.workerGroupSpecs[0].maxReplica"' in last_line
