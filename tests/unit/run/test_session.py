"""The decisions of a `run` that is under way."""

import pytest

from rayreconcile.dashboard.remote import JobDetails
from rayreconcile.run.session import exit_status
from rayreconcile.run.terminal import START_MARK, ProgramOutput, RunError, Terminal
from rayreconcile.run.tracker import wanted_deadline
from rayreconcile_api.v1 import RayJob


def job(stage, deadline=600, **status):
    spec, status = {"preRunningDeadlineSeconds": deadline}, {"jobDeploymentStatus": stage, **status}
    return RayJob.model_validate({"metadata": {"name": "tally"}, "spec": spec, "status": status})


DEADLINES = {
    "a quick start costs no write": (job("Initializing"), 59, None),
    "a slow one is given time": (job("Initializing"), 61, 661),
    "and more, for hours": (job("Waiting", 7200), 7000, 7600),
    "also where KubeRay runs ahead of the submission": (job("Running"), 500, 1100),
    "it is put back once Ray has the job": (job("Running", 7600, jobStatus="PENDING"), 7010, 600),
    "and only once": (job("Running", jobStatus="RUNNING"), 9000, None),
    "a wait in the queue does not count": (job("Suspended"), 9000, None),
    "the next attempt starts with the usual one": (job("Suspended", 7600), 9000, 600),
    "an older KubeRay's CRD drops it": (job("Initializing", None), 61, None),
    "a job that has ended is left alone": (job("Failed", 7600), 9000, None),
}


@pytest.mark.parametrize(("seen", "waited", "expected"), DEADLINES.values(), ids=DEADLINES.keys())
def test_the_deadline_stays_ahead_of_a_live_client(seen, waited, expected):
    assert wanted_deadline(seen, waited) == expected


FAILED = job("Failed", reason="AppFailed", jobStatus="FAILED", message="The head pod is gone")
REPORTED = "Job entrypoint command failed with exit code 7, last available logs: exit code 1"
STATUSES = {
    "success": (job("Complete"), JobDetails(status="SUCCEEDED", driver_exit_code=0), 0),
    "failure": (FAILED, JobDetails(status="FAILED", driver_exit_code=3), 3),
    "a signal": (FAILED, JobDetails(status="FAILED", driver_exit_code=-9), 137),
    "success, with the cluster gone": (job("Complete", jobStatus="SUCCEEDED"), None, 0),
    "failure, with the cluster gone": (job("Failed", jobStatus="FAILED", message=REPORTED), None, 7),
    "a lost head": (FAILED, None, "failed: The head pod is gone"),
    "no start": (FAILED, JobDetails(status="FAILED", message="pip failed"), "failed: pip failed"),
    "stopped by another": (job("Complete"), JobDetails(status="STOPPED"), "was stopped"),
    "stopped for a deadline": (
        job("Failed", reason="DeadlineExceeded", message="too slow"),
        JobDetails(status="STOPPED"),
        r"\(DeadlineExceeded\): too slow",
    ),
}


@pytest.mark.parametrize(("seen", "details", "expected"), STATUSES.values(), ids=STATUSES.keys())
def test_the_exit_status_is_the_programs(seen, details, expected):
    if isinstance(expected, int):
        assert exit_status(seen, details) == expected
    else:
        with pytest.raises(RunError, match=expected):
            exit_status(seen, details)


ENTRYPOINT = f"echo '{START_MARK}'; exec python main.py"
SET_UP, MARK = b"INFO -- Runtime env is setting up.\n", f"{START_MARK}\n".encode()
RAYS = f"Running entrypoint for job tally: {ENTRYPOINT}\n".encode()
OWN = b"one\xff\r" + MARK + b"Running entry"
LOGS = {
    "Ray's line first": SET_UP + RAYS + MARK + OWN,
    "ours first": SET_UP + MARK + RAYS + OWN,
    "Ray's within a line of a quick program": SET_UP + MARK + OWN[:2] + RAYS + OWN[2:],
    "a Ray that has no such line": SET_UP + MARK + OWN,
}


@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS.keys())
def test_only_the_programs_output_is_shown_however_it_is_cut(log):
    for size in range(1, len(log) + 1):
        shown = bytearray()
        program = ProgramOutput("tally", ENTRYPOINT, shown.extend)
        for start in range(0, len(log), size):
            program.take(log[start : start + size])
        assert (program.finish(), shown) == ("", OWN)


def test_rays_log_explains_a_program_that_never_started():
    program = ProgramOutput("tally", ENTRYPOINT, pytest.fail)
    program.take(SET_UP)
    assert program.finish() == SET_UP.decode().strip()


def test_a_log_gets_few_lines_of_progress_and_no_repeats(capsys):
    terminal = Terminal()
    for message in ("Waiting", "", "Waiting"):
        terminal.status(message)
    for sent in range(1, 101):
        terminal.progress(sent * 1024, 100 * 1024)
    expected = ["Waiting", *(f"Uploading: {each}% of 100 KiB" for each in (1, 25, 50, 75, 100))]
    assert capsys.readouterr().err.splitlines() == expected


def test_a_broken_connection_is_reported_without_pythons_objects(capsys):
    Terminal().say("Cannot connect to host a:443 ssl:<ssl.SSLContext object at 0x7f58623349e0> [None]")
    assert capsys.readouterr().err == "Cannot connect to host a:443\n"
