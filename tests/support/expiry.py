"""Stand-ins for what Ray says of a cluster's use, and the command that wakes a cluster."""

import shlex

from aiohttp import web

from tests.support.dashboard import route


def actor_list(*actors, **counts):
    """The reply of `/api/v0/actors`. Each actor is a namespace and a name."""
    rows = [{"ray_namespace": namespace, "name": name} for namespace, name in actors]
    usual = dict.fromkeys(("total", "num_after_truncation", "num_filtered"), len(rows))
    return {"result": True, "msg": "", "data": {"result": {"result": rows} | usual | counts}}


def wake_as_advised(pond):
    """Runs the command that the status of a sleeping cluster gives."""
    message = pond.expect_condition("Expiring", "False", reason="Asleep")["message"]
    pond.api.kubectl(*shlex.split(message.partition(": kubectl ")[2]))


@route("GET", "/api/jobs/")
async def _jobs(head, request):
    return web.json_response(list(head.jobs.values()))


@route("GET", "/api/v0/actors")
async def _actors(head, request):
    return web.json_response(actor_list())
