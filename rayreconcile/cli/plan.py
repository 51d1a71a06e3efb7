"""`rayreconcile plan`: what the operator would do, from files or on a live cluster."""

import io
import logging
import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rayreconcile.cli.flags import Flag, HelpRequest, UsageError, boolean, one_of, parse, usage
from rayreconcile.cli.startup import FLAGS as OPERATOR_FLAGS
from rayreconcile.cli.startup import StartupError, interpret
from rayreconcile.operator.options import OperatorOptions, chosen_scheduler
from rayreconcile.plan import report
from rayreconcile.plan.admission import NAMESPACE
from rayreconcile.plan.inputs import Inputs, read_inputs, stated
from rayreconcile.plan.offline import Files
from rayreconcile.plan.results import Plan
from rayreconcile.runtime.errors import ApiError, FatalError
from rayreconcile.simulator.world import RestlessError


def _namespace(text: str) -> str:
    if not NAMESPACE.fullmatch(text):
        raise ValueError("expected the name of one namespace")
    return text


def _findings(text: str) -> list[str]:
    return [one_of("disruption", "warning")(each.strip()) for each in text.split(",")]


FLAGS = (
    Flag("filename", str, "-f: a file, a folder, or - for standard input. Repeatable.", repeated=True),
    Flag("recursive", boolean, "-R: also read the folders within a folder."),
    Flag("output", one_of("yaml", "json"), "-o: print whole objects, as yaml or json."),
    Flag("live", boolean, "Read a real cluster, and say what would change in it. Nothing is written."),
    Flag("namespace", _namespace, "-n: the one to read, and that of objects which name none."),
    Flag("all-namespaces", boolean, "-A: with --live, read every namespace."),
    Flag(
        "fail-on",
        _findings,
        "Also exit with 1 on a disruption (with --live), or a warning. Repeatable.",
        repeated=True,
    ),
)
_SHORT = {"f": "filename", "R": "recursive", "o": "output", "n": "namespace", "A": "all-namespaces"}
_MORE_HELP = """
It also takes the operator's flags, such as --feature-gates: see `rayreconcile operator --help`.
The exit status is 0 if all is valid, 1 if not or if --fail-on applies, and 2 for a bad command line."""


def main(argv: list[str]) -> int:
    try:
        argv = [each for argument in argv for each in _long_form(argument)]
        flags = _own_flags(argv)
        startup = interpret(argv, os.environ, FLAGS)
        for note in startup.notes:
            if note.level >= logging.WARNING:
                print(f"warning: {note.message}", file=sys.stderr)
        inputs = read_inputs(flags.get("filename", ()), recursive=flags.get("recursive", False))
        _refuse_other_namespaces(inputs, flags.get("namespace"))
        plans = (_live if flags.get("live") else _offline)(inputs, flags, startup.options)
    except HelpRequest:
        print(usage("plan", FLAGS), _MORE_HELP, sep="\n")
        return 0
    except UsageError as error:
        print(f"{usage('plan', FLAGS)}\n\nrayreconcile plan: {error}", file=sys.stderr)
        return 2
    except (ApiError, FatalError, RestlessError, StartupError) as error:
        print(f"rayreconcile plan: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    # As in `rayreconcile plan | head`, a reader that has seen enough is no error.
    with suppress(BrokenPipeError):
        _show(plans, flags, len(inputs.others))
    failures = list(_failures(plans, _fails_on(flags)))
    for failure in failures:
        print(f"error: {failure}", file=sys.stderr)
    return 1 if failures or any(plan.errors for plan in plans) else 0


def _fails_on(flags: Mapping[str, Any]) -> set[str]:
    return {each for given in flags.get("fail-on", ()) for each in given}


def _failures(plans: Sequence[Plan], fails_on: Collection[str]) -> Iterator[str]:
    for plan in plans:
        for finding, found in (("disruption", plan.costs), ("warning", plan.warnings)):
            if found and finding in fails_on:
                yield report.located(plan, f"--fail-on={finding}: {found[0]}")


def _long_form(argument: str) -> list[str]:
    """kubectl's short flags, as in `-f FILE`, `-n=team`, `-oyaml` and `-Rf FOLDER`."""
    if argument == "-Rf":
        return ["--recursive", "--filename"]
    match = re.fullmatch(r"-([fRonA])(=.*)?|-(o)(yaml|json)", argument, re.DOTALL)
    if match is None:
        return [argument]
    return [f"--output={match[4]}" if match[3] else f"--{_SHORT[match[1]]}{match[2] or ''}"]


def _own_flags(argv: Sequence[str]) -> Mapping[str, Any]:
    flags, rest = parse([*FLAGS, *OPERATOR_FLAGS], argv)
    live, everywhere = flags.get("live"), flags.get("all-namespaces")
    mistakes = {
        f"unexpected argument {''.join(rest[:1])!r}: put -f before each file, or name their folder": any(
            rest
        ),
        "give -f FILE, --live, or both": not (live or flags.get("filename")),
        "-o cannot be used with --live": live and flags.get("output"),
        "--fail-on=disruption needs --live": not live and "disruption" in _fails_on(flags),
        "-A needs --live, and cannot be used with -f or -n": everywhere
        and (flags.get("filename") or flags.get("namespace")),
    }
    for message, made in mistakes.items():
        if made:
            raise UsageError(message)
    return flags


def _refuse_other_namespaces(inputs: Inputs, namespace: str | None) -> None:
    for entry in list(inputs.entries) if namespace else ():
        if (own := stated(entry.manifest, "namespace")) not in ("", namespace):
            inputs.entries.remove(entry)
            error = f"metadata.namespace: is {own}, but -n says {namespace}"
            inputs.refused.append(replace(entry.new_plan(own), errors=[error]))


def _offline(inputs: Inputs, flags: Mapping[str, Any], options: OperatorOptions) -> list[Plan]:
    settings = replace(options.settings, scheduler=chosen_scheduler(options), cert_manager=True)
    return Files(inputs, settings, flags.get("namespace", "default")).plans()


def _live(inputs: Inputs, flags: Mapping[str, Any], options: OperatorOptions) -> list[Plan]:
    # Imported only now, so that checking files loads no HTTP client.
    from rayreconcile.operator.discovery import discover_settings
    from rayreconcile.plan.live import Live
    from rayreconcile.plan.reading import connected

    with connected(options.kubeconfig) as source:
        settings = source.run(discover_settings(source.client, options))
        namespace = flags.get("namespace") or source.default_namespace()
        live = Live(source, Files(inputs, settings, namespace))
        if flags.get("filename"):
            return live.after_edits()
        if options.namespaces and "namespace" not in flags:
            return live.as_it_is(options.namespaces)
        return live.as_it_is([None if flags.get("all-namespaces") else namespace])


def _show(plans: Sequence[Plan], flags: Mapping[str, Any], others: int) -> None:
    """Errors come last, where a long log shows them, and objects only if there is no error."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # As standard error does, for a locale that lacks a letter.
        sys.stdout.reconfigure(errors="backslashreplace")
    style, live = flags.get("output"), flags.get("live", False)
    for plan in plans:
        if style:
            for remark in report.remarks(plan):
                print(report.located(plan, remark), file=sys.stderr)
        elif plan.changes or not plan.errors:
            print(report.as_text(plan, live=live))
    if style and not any(plan.errors for plan in plans):
        print(report.as_objects(plans, style), end="")
    sys.stdout.flush()
    for plan in plans:
        for error in plan.errors:
            print(f"error: {report.located(plan, error)}", file=sys.stderr)
    if not style:
        print(report.summary(plans, others), flush=True)
