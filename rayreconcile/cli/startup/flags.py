"""The operator's flags."""

import re

from rayreconcile.cli.flags import Flag, boolean, integer, number, one_of


def _log_level(text: str) -> str:
    """A positive verbosity counts as debug, the most detailed level there is here."""
    if re.fullmatch(r"\+?0*[1-9][0-9]*", text):
        return "debug"
    return one_of("debug", "info", "error", "panic")(text)


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


_TIME_ENCODINGS = ("epoch", "millis", "nanos", "iso8601", "rfc3339", "rfc3339nano")

# fmt: off
FLAGS = (
    Flag("kubeconfig", str, "Credentials. Default: $KUBECONFIG, then the pod's, then ~/.kube/config."),
    Flag("config", str, "A configuration file, which replaces the flags that it has keys for."),
    Flag("watch-namespace", str, "Comma-separated namespaces. Default, or with an empty entry: all.",
         "watch_namespace"),
    Flag("feature-gates", str, "Features to switch, as Name=true,Name=false."),
    Flag("reconcile-concurrency", integer,
         "Reconciles at a time for each kind and namespace. With 1, across all namespaces. Default: 16.",
         "reconcile_concurrency"),
    Flag("qps", number,
         "API requests a second. Default: no limit, or 100 with --burst. 0 means 5, and -1 no limit.", "qps"),
    Flag("burst", integer, "API requests in a burst. Default: no limit, or 200 with --qps. 0 means 10.",
         "burst"),
    Flag("use-kubernetes-proxy", boolean, "Reach Ray through the API server.", "use_kubernetes_proxy"),
    Flag("submitter-shell", boolean, "Let a submitter's shell expand the entrypoint, as KubeRay does."),
    Flag("default-auth-mode", one_of("token", "disabled"),
         "For manifests that state no mode, on Ray 2.61 or later: token (default) or disabled."),
    Flag("collector-image", str, "The image of a collector that names none.", "collector_image"),
    Flag("allowed-node-labels", _items, "Comma-separated node labels that labelRefs may name. Default: none.",
         "allowed_node_labels"),
    Flag("enable-node-event-forwarder", boolean, "Repeat events about nodes on the clusters that run there.",
         "node_event_forwarder.enabled"),
    Flag("node-event-forwarder-sources", _items, "Forward only these components' events. Default: all.",
         "node_event_forwarder.sources"),
    Flag("node-event-forwarder-reasons", _items, "Forward only events with these reasons. Default: all.",
         "node_event_forwarder.reasons"),
    Flag("node-event-forwarder-types", _items, "Forward only Warning, or Normal, events. Default: both.",
         "node_event_forwarder.types"),
    Flag("batch-scheduler", str, "volcano, yunikorn, kai-scheduler or scheduler-plugins. Default: none.",
         "batch_scheduler"),
    Flag("enable-batch-scheduler", boolean, "Deprecated: use --batch-scheduler=volcano.",
         "enable_batch_scheduler"),
    Flag("enable-leader-election", boolean, "Let one replica act at a time. Default: true.",
         "enable_leader_election"),
    Flag("leader-election-namespace", str, "Where the Lease is. Default: the pod's namespace.",
         "leader_election_namespace"),
    Flag("metrics-addr", str, "Where /metrics is served, or 0 for nowhere. Default: :8080.", "metrics_addr"),
    Flag("health-probe-bind-address", str, "Where /healthz and /readyz are served, or 0. Default: :8082.",
         "probe_addr"),
    Flag("webhook-bind-address", str, "Where webhooks are served, if ENABLE_WEBHOOKS=true. Default: :9443."),
    Flag("enable-metrics", boolean, "Add the kuberay_* series to /metrics.", "enable_metrics"),
    Flag("log-stdout-encoder", str, "The format on stderr: json (default) or console.", "log_stdout_encoder"),
    Flag("log-file-path", str, "Also log to this file.", "log_file"),
    Flag("log-file-encoder", str, "The format in the file: json (default) or console.", "log_file_encoder"),
    Flag("zap-log-level", _log_level, "debug, info (default) or error."),
    Flag("zap-stacktrace-level", one_of("info", "error", "panic"),
         "The level from which exceptions get a traceback: info, error (default) or panic (never)."),
    Flag("zap-devel", boolean, "Default to debug logs, with tracebacks on warnings."),
    Flag("zap-encoder", one_of("json", "console"), "No effect: use --log-stdout-encoder."),
    Flag("zap-time-encoding", one_of(*_TIME_ENCODINGS), "No effect."),
    Flag("forced-cluster-upgrade", boolean, "Deprecated, with no effect."),
)
# fmt: on
