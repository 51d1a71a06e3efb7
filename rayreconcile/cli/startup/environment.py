"""The operator's environment variables."""

import re
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from rayreconcile.cli.startup.messages import Note, warning

Variables = Mapping[str, tuple[str, Callable[[str], Any]]]
"""For each name, the field that it sets and how its text is read."""

_CENTURY = 100 * 365 * 24 * 3600


def _switch(text: str) -> bool:
    return _lower_case_switch(text.lower())


def _lower_case_switch(text: str) -> bool:
    if text not in ("true", "false"):
        raise ValueError("expected true or false")
    return text == "true"


def _seconds(text: str) -> timedelta:
    if not re.fullmatch("[-+]?[0-9]{1,19}", text):
        raise ValueError("expected a whole number of seconds")
    # Bounded, so that adding it to a time cannot overflow.
    return timedelta(seconds=max(0, min(int(text), _CENTURY)))


def _positive_seconds(text: str) -> timedelta:
    if not (duration := _seconds(text)):
        raise ValueError("expected a positive number of seconds")
    return duration


SETTINGS_VARIABLES: Variables = {
    "CLUSTER_DOMAIN": ("cluster_domain", str),
    "ENABLE_ZERO_DOWNTIME": ("zero_downtime", _switch),
    "ENABLE_INIT_CONTAINER_INJECTION": ("init_container_injection", _switch),
    "ENABLE_PROBES_INJECTION": ("probes_injection", _switch),
    "ENABLE_GCS_FT_REDIS_CLEANUP": ("redis_cleanup", _switch),
    "ENABLE_RANDOM_POD_DELETE": ("random_pod_delete", _switch),
    "ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE": ("head_cluster_ip_service", _switch),
    "ENABLE_DETERMINISTIC_HEAD_POD_NAME": ("deterministic_head_pod_name", _switch),
    "ENABLE_LOGIN_SHELL": ("login_shell", _switch),
    "DELETE_RAYJOB_CR_AFTER_JOB_FINISHES": ("delete_job_after_finish", _switch),
    "RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS": ("job_transition_grace", _seconds),
    "RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS": ("job_status_check_timeout", _positive_seconds),
}
OPTIONS_VARIABLES: Variables = {
    "ENABLE_WEBHOOKS": ("enable_webhooks", _lower_case_switch),
    "USE_INGRESS_ON_OPENSHIFT": ("ingress_on_openshift", _switch),
    "RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV": ("resync", _positive_seconds),
}


def read_variables(variables: Variables, environ: Mapping[str, str], notes: list[Note]) -> dict[str, Any]:
    """The fields that the environment sets. A value that cannot be read leaves the default."""
    fields = {}
    for name, (field, parse) in variables.items():
        if text := environ.get(name):
            try:
                fields[field] = parse(text)
            except ValueError as error:
                notes.append(warning(f"Ignoring {name}={text!r}: {error}"))
    return fields
