"""Runs tests against one mutant at a time, each in a fork of a pytest that has collected them already."""

import functools
import gc
import os
import pickle
import signal
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

OPTIONS = ["--assert=plain", "--tb=native", "-p", "no:cacheprovider", "-qq", "--no-summary"]
CACHING = ("rayreconcile.reconcile.", "tests.support.")
_CACHE = type(functools.cache(int))
SPARE_SECONDS = 10
"""A test is in an endless loop once it has used this much CPU time more than the slowest test needs."""


class TrialError(Exception):
    """The trial says nothing about the mutant."""


@dataclass(frozen=True)
class Catch:
    test: str
    endless: bool = False


def with_trials(program, tests, packages, work):
    """Collects the folder `tests` and returns `work(trials)`. `packages` are those that use the program."""
    trials = Trials(program, packages, work)
    program.install()
    with tempfile.TemporaryDirectory() as scratch:
        # Else the examples that fail on a mutant would be replayed by every later run of the tests.
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = f"{scratch}/hypothesis"
        trials.options = [*OPTIONS, f"--basetemp={scratch}/pytest"]
        status = pytest.main([str(tests), *trials.options], plugins=[trials])
    if status != pytest.ExitCode.OK:
        raise TrialError(f"pytest ended with {status!r}")
    return trials.result


class Trials:
    """A plugin that takes the place of pytest's loop over the tests."""

    def __init__(self, program, packages, work):
        self._program, self._packages, self._work = program, packages, work
        self._passes_unmutated = set()
        self._noted_on_import = defaultdict(set)
        """By mutant, the files whose top level it would have touched."""
        program.on_note = self._note_import

    def _note_import(self, number):
        frame = sys._getframe()
        while frame.f_code.co_name != "<module>":
            frame = frame.f_back
        self._noted_on_import[number].add(Path(frame.f_code.co_filename))

    def pytest_collectstart(self):
        _clear_caches()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if session.testsfailed:
            raise TrialError("the tests cannot be collected")
        self._config = session.config
        self._config.pluginmanager.unregister(name="terminalreporter")
        self._items = {each.nodeid: each for each in session.items}
        self._program.on_note = lambda number: None
        gc.freeze()  # A collection in a fork would copy every page.
        self._seconds, self._noted_by = _forked(self._survey)
        self._limit = max(self._seconds.values()) + SPARE_SECONDS
        self.result = self._work(self)
        return True

    def catch(self, mutant):
        """The first test that fails on the mutant, or None if all pass."""
        tests = sorted(self._noted_by[mutant.number], key=lambda test: self._cost(test, mutant))
        if mutant.number not in self._noted_on_import:
            return self._checked(self._run_collected, mutant, tests)
        # A table that was built at import would differ, and with it any test that can see the table.
        files = self._noted_on_import[mutant.number]
        is_shared = not files <= {each.path for each in self._items.values()}
        readers = [test for test, item in self._items.items() if is_shared or item.path in files]
        return self._checked(self._run_anew, mutant, list(dict.fromkeys([*tests, *readers])))

    def _cost(self, test, mutant):
        """Quick tests come first, above all those of the mutant's own folder."""
        shared = set(Path(_file(test)).with_suffix("").parts) & set(mutant.path.parts)
        return self._seconds[test] / 4 ** len(shared)

    def _checked(self, run, mutant, tests):
        """A failure counts only if the same test, run in the same way, passes without the mutant."""
        catch = self._trial(run, mutant.number, tests) if tests else None
        if catch and (run, catch.test) not in self._passes_unmutated:
            if self._trial(run, None, [catch.test]):
                raise TrialError(f"{catch.test} fails without a mutant too")
            self._passes_unmutated.add((run, catch.test))
        return catch

    def _trial(self, run, number, tests):
        def trial(reply):
            self._program.active = number
            _clear_caches()
            run(tests, _Referee(tests, reply, self._limit))
            reply(None)

        return _forked(trial)

    def _run_collected(self, tests, referee):
        self._config.pluginmanager.register(referee)
        items = [self._items[each] for each in tests]
        for item, following in zip(items, [*items[1:], None], strict=True):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)

    def _run_anew(self, tests, referee):
        for name in [each for each in sys.modules if each.partition(".")[0] in self._packages]:
            if name != __name__:  # pickle looks `Catch` up here.
                del sys.modules[name]
        files = list(dict.fromkeys(map(_file, tests)))
        # The likeliest files go alone, to spare the collection of the rest.
        for batch in filter(None, [files[:1], files[1:4], files[4:]]):
            referee.watch(batch[0])
            paths = [str(self._config.rootpath / each) for each in batch]
            try:
                status = pytest.main([*paths, *self.options], plugins=[referee])
            except Exception:  # A plugin imports the program, and failed to.
                status = pytest.ExitCode.USAGE_ERROR
            if status == pytest.ExitCode.USAGE_ERROR:
                referee.reply(Catch(batch[0]))
            if status != pytest.ExitCode.OK:
                raise TrialError(f"pytest ended with {status!r}")

    def _survey(self, reply):
        """Runs every test without a mutant, for its time and the mutants that would have touched it."""
        survey = _Survey()
        self._program.on_note = survey.noted.add
        self._run_collected(self._items, survey)
        reply((survey.seconds, survey.noted_by))


class _Survey:
    def __init__(self):
        self.noted = set()
        self.seconds, self.noted_by = {}, defaultdict(list)
        self._noted_by_fixture = defaultdict(set)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        """A shared fixture runs once, but touches every test that uses it."""
        try:
            return (yield)
        finally:
            if fixturedef.scope != "function":
                self._noted_by_fixture[fixturedef.argname] |= self.noted

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        _clear_caches()
        self.noted.clear()
        start = time.perf_counter()
        result = yield
        self.seconds[item.nodeid] = time.perf_counter() - start
        through_fixtures = (self._noted_by_fixture[each] for each in item.fixturenames)
        for number in self.noted.union(*through_fixtures):
            self.noted_by[number].append(item.nodeid)
        return result

    def pytest_runtest_logreport(self, report):
        if report.failed:
            raise TrialError(f"{report.nodeid} fails without a mutant:\n{report.longreprtext}")


class _Referee:
    """Ends a fork at its first failure, or in an endless loop."""

    def __init__(self, tests, reply, limit):
        self._tests, self.reply, self._limit = set(tests), reply, limit

    def pytest_collection_modifyitems(self, items):
        items[:] = [each for each in items if self._tests & {each.nodeid, _file(each.nodeid)}]

    def watch(self, test):
        signal.signal(signal.SIGPROF, lambda *_: self.reply(Catch(test, endless=True)))
        signal.setitimer(signal.ITIMER_PROF, self._limit)  # CPU time, which a busy machine does not stretch.

    def pytest_collectstart(self, collector):
        if isinstance(collector, pytest.Module):
            self.watch(collector.nodeid)

    def pytest_runtest_logstart(self, nodeid):
        self.watch(nodeid)

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.reply(Catch(report.nodeid))

    def pytest_collectreport(self, report):
        self.pytest_runtest_logreport(report)


def _clear_caches():
    """A remembered result would hide the code that computed it."""
    for name, module in list(sys.modules.items()):
        if name.startswith(CACHING):
            for each in vars(module).values():
                if type(each) is _CACHE:
                    each.cache_clear()


def _file(test):
    return test.partition("::")[0]


def _forked(function):
    """Calls `function(reply)` in a fork. `reply(value)` ends the fork, and the value is returned here."""
    with tempfile.TemporaryFile() as mailbox:

        def reply(value):
            pickle.dump(value, mailbox)
            mailbox.flush()
            os._exit(0)

        sys.stdout.flush()
        if not (child := os.fork()):
            try:
                sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
                function(reply)
            except BaseException:
                reply(TrialError(traceback.format_exc()))
            finally:
                os._exit(1)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            raise TrialError(f"a fork ended with status {status}")
        mailbox.seek(0)
        if isinstance(value := pickle.load(mailbox), TrialError):
            raise value
        return value
