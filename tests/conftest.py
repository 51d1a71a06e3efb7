import pytest

from rayreconcile.control_plane.processes import last_lines

pytest_plugins = ["rayreconcile.testing.fixtures"]

LOGS = pytest.StashKey[list]()


@pytest.fixture
def show_on_failure(request):
    """`show_on_failure(path)` adds the end of that log to the test's report."""
    return request.node.stash.setdefault(LOGS, []).append


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        report.sections += [(str(log), last_lines(log, 100)) for log in item.stash.get(LOGS, [])]
    return report
