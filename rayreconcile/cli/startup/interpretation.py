"""Combines the sources of settings."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rayreconcile.cli.flags import Flag, parse
from rayreconcile.cli.operator_log import ENCODERS, LogOptions
from rayreconcile.cli.startup.config_file import configuration
from rayreconcile.cli.startup.environment import OPTIONS_VARIABLES, SETTINGS_VARIABLES, read_variables
from rayreconcile.cli.startup.flags import FLAGS
from rayreconcile.cli.startup.gates import feature_gates
from rayreconcile.cli.startup.messages import Note, StartupError, warning
from rayreconcile.cli.startup.scheduler import batch_scheduler
from rayreconcile.cli.startup.values import address, namespaces, node_events, node_labels, rate_limit
from rayreconcile.operator.options import OperatorOptions
from rayreconcile.reconcile.settings import DEFAULTS, FeatureGates, Settings
from rayreconcile_api.configuration import Configuration

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "error": logging.ERROR, "panic": logging.CRITICAL}


@dataclass(frozen=True, kw_only=True)
class Startup:
    options: OperatorOptions
    logs: LogOptions
    notes: tuple[Note, ...]
    """To be logged once logging is set up."""
    flags: Mapping[str, Any]
    """The value of each flag that was given, by name."""


def interpret(argv: Sequence[str], environ: Mapping[str, str], extra_flags: Sequence[Flag] = ()) -> Startup:
    """Pure, but for reading the file that `--config` names.

    Raises `HelpRequest`, `UsageError` or `StartupError`.
    """
    flags, rest = parse([*extra_flags, *FLAGS], argv)
    notes: list[Note] = []
    # KubeRay's chart may end the arguments with an empty one.
    if any(rest):
        notes.append(
            warning(f"Ignoring the arguments {rest}: flags come first, and a boolean is --name=false")
        )
    if flags.get("forced-cluster-upgrade"):
        notes.append(Note("--forced-cluster-upgrade is deprecated and has no effect"))
    config = configuration(flags, notes)
    logs = _log_options(config, flags)
    options = _options(config, flags, environ, notes)
    return Startup(options=options, logs=logs, notes=tuple(notes), flags=flags)


def _options(
    config: Configuration, flags: Mapping[str, Any], environ: Mapping[str, str], notes: list[Note]
) -> OperatorOptions:
    gates = feature_gates(flags.get("feature-gates", ""), notes)
    qps, burst = rate_limit(config.qps, config.burst)
    switches = read_variables(SETTINGS_VARIABLES, environ, notes)
    switches["submitter_shell"] = flags.get("submitter-shell", False)
    switches["default_auth_mode"] = flags.get("default-auth-mode", DEFAULTS.default_auth_mode)
    return OperatorOptions(
        settings=_settings(config, gates, switches),
        batch_scheduler=batch_scheduler(config, gates, notes),
        kubeconfig=flags.get("kubeconfig", ""),
        namespaces=namespaces(config.watch_namespace, notes),
        concurrency=max(config.reconcile_concurrency, 0) or OperatorOptions.concurrency,
        qps=qps,
        burst=burst,
        leader_election=config.enable_leader_election,
        leader_election_namespace=config.leader_election_namespace,
        metrics_address=address(config.metrics_addr or ":8080", "--metrics-addr (metricsAddr)"),
        probe_address=address(config.probe_addr or ":8082", "--health-probe-bind-address (probeAddr)"),
        webhook_address=address(flags.get("webhook-bind-address") or ":9443", "--webhook-bind-address"),
        enable_metrics=config.enable_metrics,
        use_kubernetes_proxy=config.use_kubernetes_proxy,
        node_events=node_events(config.node_event_forwarder, gates, notes),
        **read_variables(OPTIONS_VARIABLES, environ, notes),
    )


def _settings(config: Configuration, gates: FeatureGates, variables: dict[str, Any]) -> Settings:
    if config.delete_ray_job_after_job_finishes:
        variables = variables | {"delete_job_after_finish": True}
    return Settings(
        gates=gates,
        collector_image=config.collector_image or DEFAULTS.collector_image,
        allowed_node_labels=node_labels(config.allowed_node_labels),
        head_sidecar_containers=config.head_sidecar_containers,
        worker_sidecar_containers=config.worker_sidecar_containers,
        default_container_envs=config.default_container_envs,
        default_pod_labels=config.default_pod_labels,
        default_pod_annotations=config.default_pod_annotations,
        **variables,
    )


def _log_options(config: Configuration, flags: Mapping[str, Any]) -> LogOptions:
    development = flags.get("zap-devel", False)
    level = _LEVELS.get(flags.get("zap-log-level", ""), logging.DEBUG if development else logging.INFO)
    tracebacks = logging.WARNING if development else logging.ERROR
    file_encoder = config.log_file_encoder if config.log_file else ""
    return LogOptions(
        # Even `panic` shows errors, or the process could fail without a word.
        level=min(level, logging.ERROR),
        stacktrace_level=_LEVELS.get(flags.get("zap-stacktrace-level", ""), tracebacks),
        encoder=_encoder(config.log_stdout_encoder, "--log-stdout-encoder (logStdoutEncoder)"),
        file=config.log_file,
        file_encoder=_encoder(file_encoder, "--log-file-encoder (logFileEncoder)"),
    )


def _encoder(name: str, setting: str) -> str:
    if name and name not in ENCODERS:
        raise StartupError(f"{setting}: unknown encoder {name!r}: choose {' or '.join(ENCODERS)}")
    return name or "json"
