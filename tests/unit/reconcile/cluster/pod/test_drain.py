"""What a grace period adds to a worker. `tests/ray/test_drain.py` shows that it works."""

import subprocess
from dataclasses import replace

import pytest

from rayreconcile.reconcile.cluster.pod.drain import TIMEOUT_VARIABLE
from rayreconcile.reconcile.cluster.pod.manifests import head_pod, worker_pod
from rayreconcile.reconcile.settings import DEFAULTS
from tests.support.clusters import (
    after,
    conditions,
    container,
    decide,
    env,
    group,
    head,
    pod_changes,
    pond,
    template,
    worker,
)

HOOK = {"lifecycle": {"preStop": {"exec": {"command": ["save", "checkpoint"]}}}}
OWN_COMMAND = {"command": ["bash", "-c", "ray start --block --address=$RAY_ADDRESS"]}
OVERWRITE = {"ray.io/overwrite-container-cmd": "true"}


def graceful(seconds=600, cluster=None, **ray):
    return pond(group(template=template({"terminationGracePeriodSeconds": seconds}, **ray)), **cluster or {})


def built(cluster, settings=DEFAULTS):
    return worker_pod(cluster, cluster.spec.worker_group_specs[0], settings)


def timeout(value):
    return {"env": [{"name": TIMEOUT_VARIABLE, "value": value}]}


def means(pod):
    """What the pod has for draining."""
    ray = container(pod)
    found = {
        "shell": "trap drain TERM" in str(ray.get("args")),
        "hook": "drain-node" in str(ray.get("lifecycle")),
        "mark": "rayreconcile/drains" in pod["metadata"]["annotations"],
    }
    return {name for name, present in found.items() if present}, env(pod).get(TIMEOUT_VARIABLE)


NOTHING = set(), None
PODS = {
    "no grace period": (pond(), NOTHING),
    "a grace period of 0": (graceful(0), NOTHING),
    "ten minutes leave Ray five seconds to shut down": (graceful(), ({"shell", "mark"}, "595")),
    "a short one is halved": (graceful(3), ({"shell", "mark"}, "1.5")),
    "an endless one": (graceful(2**63 - 1), ({"shell", "mark"}, "999999995")),
    "the user's variable": (graceful(**timeout("100")), ({"shell", "mark"}, "100")),
    "the user's variable, by reference": (graceful(**timeout("$(X)")), ({"shell", "mark"}, "$(X)")),
    "the user's hook": (graceful(**HOOK), ({"shell", "mark"}, "595")),
    "a preamble": (graceful(command=["echo 1"]), ({"shell", "mark"}, "595")),
    "the user's command": (graceful(**OWN_COMMAND), ({"hook", "mark"}, "595")),
    "an overwritten command": (
        graceful(cluster={"metadata": {"annotations": OVERWRITE}}),
        ({"hook", "mark"}, "595"),
    ),
    "no rayVersion": (graceful(cluster={"rayVersion": None}), ({"shell", "mark"}, "595")),
    "Ray 2.10": (graceful(cluster={"rayVersion": "2.10.0"}), ({"shell", "mark"}, "595")),
}


@pytest.mark.parametrize(("cluster", "expected"), PODS.values(), ids=PODS)
def test_a_stated_grace_period_makes_a_worker_drain(cluster, expected):
    pod = built(cluster)
    assert means(pod) == expected
    assert [each["name"] for each in container(pod)["env"]].count(TIMEOUT_VARIABLE) <= 1


def test_the_users_hooks_and_command_are_kept():
    assert container(built(graceful(**HOOK)))["lifecycle"] == HOOK["lifecycle"]
    started = {"postStart": {"exec": {"command": ["true"]}}}
    ray = container(built(graceful(**OWN_COMMAND, lifecycle=started)))
    assert (ray["command"], ray["lifecycle"]["postStart"]) == (OWN_COMMAND["command"], started["postStart"])


def test_the_operators_default_annotation_also_keeps_the_command():
    assert means(built(graceful(), replace(DEFAULTS, default_pod_annotations=OVERWRITE)))[0] == {
        "hook",
        "mark",
    }


def test_the_head_never_drains():
    assert (
        means(head_pod(pond(head={"template": template({"terminationGracePeriodSeconds": 600})}))) == NOTHING
    )


def test_kubernetes_finds_nothing_to_expand_in_the_script():
    [script] = container(built(graceful()))["args"]
    assert "$$" not in script
    assert "$(" not in script


def test_ray_runs_with_sigint_gets_sigterm_and_gives_the_container_its_exit_code(tmp_path):
    """Here the image has no Python, so the shell alone passes the signal on."""
    (tmp_path / "ray").write_text(
        "#!/bin/bash\ntrap 'exit 7' TERM\ntrap -p INT\necho up\nfor _ in {1..60}; do read -t 1 <> <(:); done"
    )
    (tmp_path / "ray").chmod(0o755)
    ray = container(built(graceful()))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    script = ray["args"][0].replace("trap drain TERM;", "trap drain TERM; echo up;")
    with subprocess.Popen([*ray["command"], script], env={"PATH": str(tmp_path)}, **pipes) as shell:
        assert [shell.stdout.readline(), shell.stdout.readline()] == ["up\n", "up\n"]
        shell.terminate()
        assert shell.wait(30) == 7


OBSTACLES = {
    "Ray before 2.10": graceful(cluster={"rayVersion": "2.9.3"}),
    "not a positive number": graceful(**timeout("0")),
    "is not a positive": graceful(**timeout("5m")),
    "runs ray stop": graceful(lifecycle={"preStop": {"exec": {"command": ["/bin/sh", "-c", "ray stop"]}}}),
    "its own command and its own preStop hook": graceful(**OWN_COMMAND, **HOOK),
}


def can_drain(cluster, *workers):
    return conditions(after(cluster, decide(cluster, head(cluster), *workers))).get("WorkersCanDrain")


@pytest.mark.parametrize(("cause", "cluster"), OBSTACLES.items(), ids=OBSTACLES)
def test_the_status_names_pods_whose_template_prevents_a_drain(cause, cluster):
    assert means(built(cluster))[0] == set()
    found = can_drain(cluster, worker("a", 0, cluster), worker("b", 1, cluster))
    assert (found.status, found.reason) == ("False", "TemplatePreventsDrain")
    assert found.message.startswith("group small: a, b cannot drain: ")
    assert cause in found.message


def test_a_pod_of_an_earlier_release_is_named_and_neither_outdated_nor_replaced():
    cluster = graceful(cluster={"metadata": {"annotations": {"policy.rayreconcile/rolling-update": "1"}}})
    pods = worker("old", 0, cluster, annotations={"rayreconcile/drains": None}), worker("new", 1, cluster)
    actions = decide(cluster, head(cluster), *pods)
    found = conditions(after(cluster, actions))
    assert found["WorkersCanDrain"].reason == "PodsPredateDrain"
    assert found["WorkersCanDrain"].message.startswith("group small: old cannot drain")
    assert (found["PodsUpToDate"].status, pod_changes(actions)) == ("True", [])


def test_the_condition_comes_and_goes_with_the_grace_period():
    cluster = graceful()
    assert can_drain(cluster, worker("a", 0, cluster)).status == "True"
    status = after(cluster, decide(cluster, head(cluster))).status.to_wire()
    assert can_drain(pond(status=status)) is None
