"""Compares what `plan -f` foretells with what the operator makes on a real API server."""

import json

from rayreconcile.control_plane.api import ApiError
from rayreconcile.plan.redaction import redacted
from rayreconcile.reconcile import annotations as keys
from tests.support.plan import plan
from tests.support.recorded import snapshot, snapshot_function

# A plan has one worker for each group, and shows a head before its Serve proxy has answered.
_OF_ONE_WORKER = ("worker-group-replica-name", "worker-group-replica-index", "replica-host-index")


def foretell(api, manifest, flags):
    """The planned objects with the server's defaults, from a dry run. Call it before any of them exists."""
    run, objects = plan(manifest, "-o", "yaml", *flags), []
    for planned in run.objects:
        path = api.path(f"{planned['kind']}.{planned['apiVersion']}", "", planned["metadata"]["namespace"])
        try:
            stored = api.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", planned)
        except ApiError:
            if planned["kind"] == "Pod" and "warning: Kubernetes will refuse the pods" in run.err:
                continue
            raise
        objects += [stored] * int(planned["metadata"].get("annotations", {}).get(keys.PLANNED_COUNT, 1))
    return objects


def expect_foretold(api, manifest, planned):
    """For a resource that has settled."""
    name, namespace = manifest["metadata"]["name"], manifest["metadata"]["namespace"]
    made = _comparable(redacted(snapshot(api, manifest)), manifest)
    foretold = _comparable(snapshot_function()(_parent(manifest, planned), planned), manifest)
    clusters = api.list("RayCluster", namespace)
    if any(each["status"].get("reason", "").startswith("Waiting for cert-manager") for each in clusters):
        # A plan takes cert-manager for granted, and none runs here.
        assert [each for each in made if each not in foretold] == [], name
        assert {each["kind"] for each in foretold if each not in made} == {"Pod"}
    elif clusters and not any(each["kind"] == "Pod" for each in foretold):
        # The pods are refused, as the plan warned, so the Services that wait for them never come.
        assert [each for each in made if each not in foretold] == [], name
        assert {each["kind"] for each in foretold if each not in made} <= {"Service"}
    else:
        assert foretold == made


def _parent(manifest, planned):
    """With the UID and the job id of the plan, so that a snapshot masks them."""
    owners = (owner for each in planned for owner in each["metadata"]["ownerReferences"])
    uid = next((owner["uid"] for owner in owners if owner["kind"] == manifest["kind"]), "no-children")
    pods = (each["spec"].get("template", each)["spec"] for each in planned if each["kind"] in ("Pod", "Job"))
    variables = (each for pod in pods for container in pod["containers"] for each in container.get("env", ()))
    job_id = next((each["value"] for each in variables if each["name"] == "RAY_JOB_SUBMISSION_ID"), "")
    return manifest | {"metadata": manifest["metadata"] | {"uid": uid}, "status": {"jobId": job_id}}


def _comparable(objects, parent):
    children = [each for each in objects if each["kind"] != parent["kind"]]
    for each in children:
        each.pop("status", None)
        if each["kind"] == "RayCluster":  # Its own reconciler adds them later.
            each["metadata"].pop("finalizers", None)
        labels = each["metadata"].get("labels", {})
        for label in ("serve",) if labels.get("ray.io/node-type") == "head" else _OF_ONE_WORKER:
            labels.pop(f"ray.io/{label}", None)
    return sorted(children, key=lambda each: json.dumps([each["kind"], each], sort_keys=True))
