"""Requests that the stand-in dashboard must answer as real Ray does.

This file also runs inside a head pod, so it imports the standard library alone.
"""

import json
import time
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

# What the operator and its submitters look for in an answer.
PHRASES = ("does not exist", "Please use a different submission_id", "success")
FIELDS = ("status", "submission_id", "entrypoint", "stopped")
TYPED_FIELDS = ("start_time", "end_time", "session_name")


def ask(base, method, path, body=None, token=""):
    """The code of the answer, and the parts of its body that we rely on."""
    headers = {"x-ray-authorization": f"Bearer {token}"} if token else {}
    headers |= {"Content-Type": "application/json"} if body else {}
    request = Request(base + path, body and json.dumps(body).encode(), headers, method=method)
    try:
        reply = build_opener(ProxyHandler({})).open(request, timeout=120)
    except HTTPError as refusal:
        reply = refusal
    with reply:
        text = reply.read().decode()
    if reply.headers.get_content_type() != "application/json":
        return [reply.status, [phrase for phrase in PHRASES if phrase in text]]
    fields = json.loads(text)
    types = {name: type(fields[name]).__name__ for name in TYPED_FIELDS if name in fields}
    return [reply.status, {name: fields[name] for name in FIELDS if name in fields} | types]


def answers(base, token):
    """Those of a dashboard that needs this token."""
    job, path = {"submission_id": "case 1", "entrypoint": "sleep 1000"}, "/api/jobs/case%201"

    def call(*request):
        return ask(base, *request, token=token)

    def once_no_longer(status):
        while (answer := call("GET", path))[1]["status"] == status:
            time.sleep(0.2)
        return answer

    def stop_again():
        # Ray says that it stops the job for as long as the job's supervisor takes to exit.
        deadline = time.monotonic() + 60
        while (answer := call("POST", f"{path}/stop"))[1]["stopped"] and time.monotonic() < deadline:
            time.sleep(0.2)
        return answer

    return {
        "health without a token": ask(base, "GET", "/api/gcs_healthz"),
        "no token": ask(base, "GET", path),
        "a wrong token": ask(base, "GET", path, token="wrong"),
        "version": call("GET", "/api/version"),
        "an unknown path": call("GET", "/api/nothing"),
        "an unknown job": call("GET", path),
        "stopping an unknown job": call("POST", f"{path}/stop"),
        "a malformed submission": call("POST", "/api/jobs/", job | {"entrypoint": 5}),
        "a submission": call("POST", "/api/jobs/", job),
        "a second submission": call("POST", "/api/jobs/", job),
        "a running job": once_no_longer("PENDING"),
        "stopping it": call("POST", f"{path}/stop"),
        "a stopped job": once_no_longer("RUNNING"),
        "stopping it again": stop_again(),
    }
