"""The requests that one job costs the operator, taken from the simulator for `bare_operator.py`."""

import json
from dataclasses import replace

from rayreconcile.actions import Command, Create
from rayreconcile.runtime.requests import Request, event_request, path_of, request_for
from rayreconcile.testing import Simulator
from rayreconcile_api.kubernetes import Pod
from rayreconcile_api.v1 import RayCluster, RayJob

NAME = "recorded-job"
"""It is part of every name in the requests, so replacing it makes them another job's."""


def job_script(manifest):
    """Statuses that show mere progress are left out, as the operator holds them back in a burst."""
    simulator, steps = Simulator(), []
    namespace = manifest["metadata"]["namespace"]
    simulator.apply(manifest | {"metadata": {"name": NAME, "namespace": namespace}})
    job = simulator.get(RayJob, NAME, namespace)

    def settle():
        effects, events = len(simulator.effects), len(simulator.events)
        simulator.settle()
        for effect in simulator.effects[effects:]:
            if not getattr(effect, "routine", False):
                steps.append(_step_for(effect, simulator))
        for number, event in enumerate(simulator.events[events:], events):
            steps.append(
                _step("event", event_request("floor", job.ref, event, simulator.now, f"{NAME}.{number}"))
            )

    simulator.hold_pods(starting=True)
    settle()
    steps += [_step("ready pod", Request("GET", path_of(pod.ref))) for pod in simulator.all(Pod)]
    simulator.hold_pods()
    settle()
    (query,) = (each.query for each in simulator.effects if isinstance(each, Command))
    steps.append(_step("success", _to_ray(query.endpoint, query.call)))
    simulator.finish_job(job)
    settle()
    return {"namespace": namespace, "name": NAME, "uid": job.uid, "steps": steps}


def _step_for(effect, simulator):
    if isinstance(effect, Command):
        return _step("submission", _to_ray(effect.query.endpoint, effect.call))
    if not isinstance(effect, Create):
        return _step("write", request_for(replace(effect, resource_version="")))
    # Its children name it by its UID, which only the real server's reply tells.
    uid = simulator.all(RayCluster)[0].uid if effect.resource == RayCluster.resource else ""
    return _step("write", request_for(effect), uid)


def _to_ray(endpoint, call):
    return Request(call.method, f"http://{endpoint.address}{call.path}", call.body)


def _step(sort, request, uid=""):
    body = "" if request.body is None else json.dumps(request.body)
    return {
        "sort": sort,
        "request": f"{request.method} {request.path} {request.content_type}\n{body}",
        "uid": uid,
    }
