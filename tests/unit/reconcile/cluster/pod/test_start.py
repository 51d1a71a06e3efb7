"""How a pod starts: its probes, and the worker's wait for its head. tests/ray has the real GCS's answers."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from tests.support.clusters import container, group, pond, template

OWN = {"tcpSocket": {"port": 1}}
TIMING = ("initialDelaySeconds", "periodSeconds", "failureThreshold")
STARTUP, LIVENESS = (None, 1, 630), (30, 5, 120)
PROBES = {
    "none of the user's": ((), (STARTUP, LIVENESS, (None, 5, 10))),
    "a liveness probe, which may allow a longer start": (["livenessProbe"], (None, OWN, (10, 5, 10))),
    "a readiness probe, which is not held back": (["readinessProbe"], (None, LIVENESS, OWN)),
    "a startup probe": (["startupProbe"], (OWN, LIVENESS, (10, 5, 10))),
}


def worker_of(**fields):
    cluster = pond(group(template=template(**fields)))
    return worker_pod(cluster, cluster.spec.worker_group_specs[0])


@pytest.mark.parametrize(("own", "expected"), PROBES.values(), ids=PROBES)
def test_only_a_starting_pod_is_probed_often_and_never_in_the_way_of_the_users_probes(own, expected):
    ray = container(worker_of(**dict.fromkeys(own, OWN)))
    probes = (ray.get(kind) for kind in ("startupProbe", "livenessProbe", "readinessProbe"))
    assert tuple(each if each in (None, OWN) else tuple(map(each.get, TIMING)) for each in probes) == expected


@pytest.mark.parametrize(("version", "action"), [("2.52.0", "exec"), ("2.61.0", "httpGet")])
def test_a_pod_has_started_only_when_it_would_be_ready(version, action):
    ray = container(head_pod(pond(rayVersion=version)))
    assert ray["startupProbe"][action] == ray["readinessProbe"][action]


@contextmanager
def waiting(tmp_path, port, **variables):
    """The init container's script, with a `ray` that only notes that it was asked."""
    (tmp_path / "ray").write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/asked\n')
    (tmp_path / "ray").chmod(0o755)
    draining = template() | {"spec": template()["spec"] | {"terminationGracePeriodSeconds": 600}}
    cluster = pond(group(template=draining))
    [waiter] = worker_pod(cluster, cluster.spec.worker_group_specs[0])["spec"]["initContainers"]
    script = waiter["args"][0].replace("pond-head-svc.default.svc.cluster.local:6379", f"127.0.0.1:{port}")
    assert f"127.0.0.1:{port}" in script
    env = {"PATH": f"{tmp_path}:{Path(sys.executable).parent}:{os.defpath}", **variables}
    with subprocess.Popen(
        [*waiter["command"], script], env=env, stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            subprocess.run(["bash", "-c", f"kill -9 -- -{process.pid}"], capture_output=True)


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


@pytest.mark.parametrize("reply", [b"", b"HTTP/1.1 503 Service Unavailable\r\n\r\n", b'"ray_version": "0.1"'])
def test_ray_has_the_last_word_on_whatever_else_accepts_connections(tmp_path, listener, reply):
    with waiting(tmp_path, listener.getsockname()[1]) as process:
        for _ in range(5):
            with listener.accept()[0] as connection:
                assert b"CLUSTER_METADATA" in connection.recv(9999)
                connection.sendall(reply)
        assert process.wait(60) == 0
    assert (tmp_path / "asked").read_text() == "health-check\n"


@pytest.mark.parametrize("variables", [{"RAY_USE_TLS": "1", "RAY_AUTH_TOKEN": "secret"}, {}])
def test_nothing_is_sent_under_tls_or_with_a_token_in_a_file(tmp_path, listener, variables):
    variables = variables | {"RAY_AUTH_MODE": "token"}
    with waiting(tmp_path, listener.getsockname()[1], **variables) as process:
        with listener.accept()[0] as connection:
            assert connection.recv(9999) == b""
        assert process.wait(60) == 0
    assert (tmp_path / "asked").exists()


def test_a_refusal_is_not_waited_out(tmp_path, listener):
    with waiting(tmp_path, listener.getsockname()[1]), listener.accept()[0] as connection:
        connection.recv(9999)
        connection.sendall(b"\0\0\1\1\5\0\0\0\1\x88" + b" " * 30_000)
        with pytest.raises(ConnectionResetError):  # It has hung up without reading the rest.
            connection.recv(1)


def test_a_deleted_worker_does_not_go_on_waiting(tmp_path, listener):
    with waiting(tmp_path, listener.getsockname()[1]) as process, listener.accept()[0]:
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 143
    assert not (tmp_path / "asked").exists()
