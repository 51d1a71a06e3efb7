"""The script that a submitter runs."""

import json
from dataclasses import asdict, dataclass

from rayreconcile.manifests import load_embedded_yaml
from rayreconcile.reconcile.containers import python
from rayreconcile.reconcile.settings import Settings
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayJobSpec

# It runs in the user's image, on any Python that Ray supports, with the HTTP clients of Ray's SDK.
# Importing that SDK takes seconds, so it is left for what only it can do: preparing a runtime environment,
# and finding a token that is not in a variable. `ray job submit` would quote the entrypoint anew.
# It holds no `$`, which Kubernetes expands, and no single quote.
_PROGRAM = """
import asyncio, json, os, signal, sys, time
# As the first process of its container it would ignore SIGTERM, and hold the pod for its grace period.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
from urllib.parse import quote
import requests

task, plan = sys.argv[1], json.loads(sys.argv[2])
job_id = plan["job"]["submission_id"]
in_url, shown = quote(job_id, safe=""), 0
# For refusals, which may last, but may also be those of a proxy or of a Ray that is still starting.
A_WHILE = 70
env, url, headers = os.environ.get, "http://" + plan["address"], {}
if env("RAY_AUTH_MODE") == "token" and env("RAY_AUTH_TOKEN"):
    headers = {"Authorization": "Bearer " + env("RAY_AUTH_TOKEN").strip()}

def sdk():
    global url, headers
    from ray.job_submission import JobSubmissionClient
    client = JobSubmissionClient(url)
    url, headers = client._address, client._headers
    return client

def patiently(ask):
    since = time.monotonic()
    while True:
        try:
            return ask()
        except Exception as error:
            if "Authentication" in type(error).__name__ and time.monotonic() - since > A_WHILE:
                raise
            if plan["patience"] and time.monotonic() - since > plan["patience"]:
                sys.exit("Gave up on Ray at %s: %s" % (plan["address"], error))
            print("Waiting for Ray at %s: %s" % (plan["address"], error))
            time.sleep(2)

def get(path):
    reply = requests.get(url + path, headers=headers, timeout=10)
    if reply.status_code in (401, 403):
        reply = sdk()._do_request("GET", path, timeout=10)
    if reply.status_code == 404 and "does not exist" in reply.text:
        return None
    reply.raise_for_status()
    return reply.json()

def status():
    return (patiently(lambda: get("/api/jobs/" + in_url)) or {}).get("status")

def is_due():
    if status():
        return False
    if plan["session"] and patiently(lambda: get("/api/version")).get("session_name") != plan["session"]:
        sys.exit("Ray has restarted. The job may have run before that, so it is not submitted again.")
    return True

def submit():
    if "runtime_env" in plan["job"]:
        return sdk().submit_job(**plan["job"])
    reply = requests.post(url + "/api/jobs/", json=plan["job"], headers=headers)
    if reply.status_code != 200:
        raise RuntimeError("Request failed with status code %d: %s" % (reply.status_code, reply.text))

async def copy_logs():
    global shown
    import aiohttp
    read = 0
    async with aiohttp.ClientSession(headers=headers) as session:
        async for message in await session.ws_connect("%s/api/jobs/%s/logs/tail" % (url, in_url)):
            if message.type == aiohttp.WSMsgType.TEXT:
                print(message.data[max(shown - read, 0):], end="")
                read += len(message.data)
                shown = max(shown, read)

if env("RAY_ADDRESS") or env("RAY_API_SERVER_ADDRESS"):
    patiently(sdk)
if task == "check":
    sys.exit(0 if is_due() else 1)
first_try = time.monotonic()
while task == "submit" and is_due():
    try:
        submit()
        break
    except Exception as error:
        if status():
            break
        invalid = isinstance(error, (TypeError, ValueError)) or "status code 400" in str(error)
        if invalid or time.monotonic() - first_try > A_WHILE:
            raise
        print("Cannot submit yet: %s" % error)
        time.sleep(2)
while True:
    try:
        asyncio.run(copy_logs())
    except Exception as error:
        print("Lost the logs: %r" % error)
    outcome = status()
    if outcome is None:
        sys.exit("Ray does not know the job " + job_id)
    if outcome not in ("PENDING", "RUNNING"):
        print("Job %s: %s" % (job_id, outcome))
        sys.exit(int(plan["exit_with_job"] and outcome != "SUCCEEDED"))
    time.sleep(2)
"""


@dataclass(frozen=True)
class Target:
    address: str
    session: str = ""
    """If given, the job is submitted to no other session of Ray."""
    exit_with_job: bool = False
    """Fail unless the job succeeds. Only for a submitter that is never restarted."""
    patience: float = 0
    """The seconds of silence after which it fails. With 0 it waits for as long as its pod lasts."""


def submit_script(spec: RayJobSpec, job_id: str, target: Target, settings: Settings) -> str:
    """Submits the job unless Ray knows it, and copies its logs until it ends."""
    request = job_request(spec, job_id)
    if not settings.submitter_shell:
        return f"exec {_run('submit', target, request)}"
    bare = {"submission_id": job_id}
    script = f"if {_run('check', target, bare)}; then\n{_command_line(spec, request, target)}\nfi"
    return script if target.exit_with_job else f"{script}\n{_run('follow', target, bare)}"


def _run(task: str, target: Target, request: Json) -> str:
    plan = json.dumps(asdict(target) | {"job": request}).replace("$", "\\u0024")
    return python(_PROGRAM, task, plan)


def _command_line(spec: RayJobSpec, request: Json, target: Target) -> str:
    """As KubeRay has it: the shell reads the entrypoint, and expands variables in the options."""
    options = {
        "runtime-env-json": _expandable(request.get("runtime_env")),
        "metadata-json": _expandable(request.get("metadata")),
        "submission-id": request["submission_id"],
        "entrypoint-num-cpus": request.get("entrypoint_num_cpus"),
        "entrypoint-num-gpus": request.get("entrypoint_num_gpus"),
        "entrypoint-resources": _expandable(request.get("entrypoint_resources")),
    }
    words = [
        f"ray job submit --address http://{target.address}",
        *([] if target.exit_with_job else ["--no-wait"]),
    ]
    words += [f"--{name} {value}" for name, value in options.items() if value]
    return " ".join([*words, "--", spec.entrypoint.strip()])


def _expandable(value: Json | None) -> str:
    text = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return json.dumps(text, ensure_ascii=False) if value else ""


def job_request(spec: RayJobSpec, job_id: str) -> Json:
    """The body of Ray's submit call. The spec must be valid."""
    optional = {
        "runtime_env": load_embedded_yaml(spec.runtime_env_yaml),
        "metadata": dict(spec.metadata),
        "entrypoint_num_cpus": max(spec.entrypoint_num_cpus, 0),
        "entrypoint_num_gpus": max(spec.entrypoint_num_gpus, 0),
        "entrypoint_resources": json.loads(spec.entrypoint_resources or "{}"),
    }
    given = {key: value for key, value in optional.items() if value}
    return {"entrypoint": spec.entrypoint, "submission_id": job_id, **given}
