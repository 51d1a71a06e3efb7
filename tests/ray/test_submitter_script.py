"""The submitter's script, with Ray's real SDK, against a dashboard on loopback that refuses at first."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from rayreconcile.reconcile.job.submitter.script import Target, submit_script
from rayreconcile.reconcile.settings import DEFAULTS
from tests.support.jobs import tally

VERSION = '{"version": "4", "ray_version": "2.50.0", "ray_commit": "", "session_name": "s"}'
ACCEPTED = 200, '{"job_id": "j", "submission_id": "j"}'


class Dashboard(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.refusals["GET"]:
            self.reply(*self.server.refusals["GET"].pop())
        elif self.path == "/api/version":
            self.reply(200, VERSION)
        elif self.server.accepted:
            self.reply(200, '{"status": "SUCCEEDED"}')
        else:
            self.reply(404, "Job j does not exist")

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        refusals = self.server.refusals["POST"]
        self.server.accepted += not refusals
        self.reply(*refusals.pop() if refusals else ACCEPTED)

    def reply(self, code, text):
        self.send_response(code)
        self.end_headers()
        self.wfile.write(text.encode())


CASES = {
    "a proxy's refusal and a Ray without an agent pass": (
        {"GET": [(403, "RBAC: access denied")], "POST": [(500, "No available agent to submit job")]},
        (0, 1),
    ),
    "an invalid job does not": ({"GET": [], "POST": [(400, "TypeError: bad entrypoint")]}, (1, 0)),
}


@pytest.mark.parametrize(("refusals", "expected"), CASES.values(), ids=list(CASES))
def test_refusals(refusals, expected, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Dashboard) as server:
        server.refusals, server.accepted = refusals, 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        target = Target(f"127.0.0.1:{server.server_port}", exit_with_job=True)
        ended = subprocess.run(
            ["/bin/sh", "-c", submit_script(tally().spec, "j", target, DEFAULTS)],
            env={
                "PATH": str(Path(sys.executable).parent),
                "HOME": str(tmp_path),
                "RAY_AUTH_MODE": "disabled",
            },
            timeout=60,
            check=False,
        )
        server.shutdown()
    assert (ended.returncode, server.accepted) == expected
