"""Records the objects that an operator stores for the fleet, and ours also for `day_two.py`.

    python -m tests.support.takeover.record tests/unit/takeover/stored/rayreconcile-1.2.jsonl

A file whose name begins with `kuberay` is recorded from `KUBERAY_BINARY`. Add one for each release
that stores something new, and never record it again once that release is out.
"""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from rayreconcile.runtime.requests import merged
from tests.support.kueue_edits import GROUP, WORKLOADS
from tests.support.serve import serve_of
from tests.support.takeover.day_two import NAMESPACE, DayTwo
from tests.support.takeover.fleet import SERVER_SIDE
from tests.support.takeover.stage import Stage

# What a pod runs is left out, since no decision may depend on how a release builds it.
_CONTAINER_FIELDS = ("name", "image", "ports", "resources")


def record(file: Path) -> None:
    by_kuberay = file.name.startswith("kuberay")
    with TemporaryDirectory() as logs, Stage(Path(logs)) as stage:
        stage.install_kuberays_crds() if by_kuberay else stage.install_our_crds()
        with stage.kuberay() if by_kuberay else stage.ours():
            fleet = stage.fleet("fleet", *SERVER_SIDE)
            fleet.launch()
            fleet.begin_upgrades()
            fleet.settled_facts()
        objects = [*map(_trimmed, fleet.objects())]
        if not by_kuberay:
            objects += _day_two(stage)
        heads = stage.dashboards.heads(fleet.namespace) + stage.dashboards.heads(NAMESPACE)
        _save(objects, heads, file)


def _day_two(stage):
    """Its pods stay whole, since drains, rolls and storage read back what was put in them."""
    stage.api.install_crds([WORKLOADS])
    fleet = stage.fleet(NAMESPACE)
    resources, only_there = DayTwo(fleet), f"--watch-namespace={NAMESPACE}"
    with stage.ours(only_there, "--default-auth-mode=disabled"):
        resources.launch_without_tokens()
    with stage.ours(only_there):
        resources.launch()
        fleet.settled_facts()
    return [*fleet.objects(), *fleet.list(f"Workload.{GROUP}")]


def _save(objects, heads, file: Path) -> None:
    ray = {
        head.pod["metadata"]["labels"]["ray.io/cluster"]: {
            "jobs": head.jobs,
            "serve": serve_of(head).config,
            "serveStatus": serve_of(head).status,
        }
        for head in heads
    }
    lines = [{"now": datetime.now(UTC).isoformat(), "ray": ray}, *map(_publishable, objects)]
    file.write_text("".join(json.dumps(each, separators=(",", ":")) + "\n" for each in lines))


def _publishable(manifest):
    manifest = merged(manifest, {"metadata": {"managedFields": None}})
    if manifest["kind"] == "Secret":
        manifest["data"] = dict.fromkeys(manifest["data"], "bm9uZQ==")
    return manifest


def _trimmed(manifest):
    if manifest["kind"] == "Pod":
        manifest |= {"spec": _bare(manifest["spec"]), "status": _bare_status(manifest["status"])}
    elif manifest["kind"] == "Job":
        template = manifest["spec"]["template"]
        template["spec"] = _bare(template["spec"])
    return manifest


def _bare(pod_spec):
    containers = [
        {key: each[key] for key in _CONTAINER_FIELDS if key in each} for each in pod_spec["containers"]
    ]
    return {key: pod_spec[key] for key in ("nodeName", "restartPolicy") if key in pod_spec} | {
        "containers": containers
    }


def _bare_status(status):
    ready = [each for each in status["conditions"] if each["type"] == "Ready"]
    return {key: status[key] for key in ("phase", "podIP", "containerStatuses")} | {"conditions": ready}


if __name__ == "__main__":
    record(Path(sys.argv[1]))
