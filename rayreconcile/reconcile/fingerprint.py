"""A digest of a spec that ignores key order, defaults, our own options and the spelling of quantities.

Fingerprints are stored, and a changed one restarts pods, so these rules are fixed for good.
"""

import hashlib
import json
from typing import Any

from rayreconcile.reconcile.policy import without_options
from rayreconcile_api.quantity import Quantity

_QUANTITY_MAPS = frozenset({"limits", "requests", "overhead"})
_QUANTITY_FIELDS = frozenset({"sizeLimit", "divisor", "size"})
_TEXT_MAPS = frozenset({"labels", "nodeSelector", "matchLabels", "rayStartParams"})
# An empty selector matches everything, and an absent one nothing.
_SIGNIFICANT_WHEN_EMPTY = frozenset({"labelSelector", "namespaceSelector", "podSelector"})
_DEFAULTS: dict[str, object] = {
    "dnsPolicy": "ClusterFirst",
    "enableServiceLinks": True,
    "numOfHosts": 1,
    "protocol": "TCP",
    "schedulerName": "default-scheduler",
    "scheme": "HTTP",
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
    **dict.fromkeys(("divisor", "hostPort", "initialDelaySeconds", "priority", "targetPort"), 0),
    **dict.fromkeys(("hostIPC", "hostNetwork", "hostPID", "readOnly", "stdin", "stdinOnce", "tty"), False),
    **dict.fromkeys(("enableIngress", "enableInTreeAutoscaling", "enableK8sTokenAuth", "suspend"), False),
}
_POD_DEFAULTS = _DEFAULTS | {"restartPolicy": "Always", "terminationGracePeriodSeconds": 30}
_FIELD_REFERENCE_DEFAULTS = _DEFAULTS | {"apiVersion": "v1"}


def fingerprint(spec: Any) -> str:
    text = json.dumps(_normal(spec), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _normal(node: Any, field: str = "") -> Any:
    if isinstance(node, list):
        return [_normal(item) for item in node]
    if not isinstance(node, dict):
        return _amount(node) if field in _QUANTITY_FIELDS else node
    if field in _QUANTITY_MAPS:
        return {name: _amount(amount) for name, amount in node.items()}
    if field == "annotations":  # Our options say how pods are treated, and not what they are.
        return without_options(node)
    if field in _TEXT_MAPS:
        return node
    defaults = _POD_DEFAULTS if "containers" in node else _DEFAULTS
    defaults = _FIELD_REFERENCE_DEFAULTS if field == "fieldRef" else defaults
    fields = ((key, _normal(value, key)) for key, value in node.items() if value is not None)
    return {key: value for key, value in fields if not _as_if_absent(key, value, defaults)}


def _as_if_absent(key: str, value: Any, defaults: dict[str, object]) -> bool:
    if value in ("", [], {}):
        return key not in _SIGNIFICANT_WHEN_EMPTY
    return key in defaults and bool(value == defaults[key])


def _amount(written: Any) -> Any:
    try:
        return Quantity.parse(written).nanos
    except (TypeError, ValueError):  # A field that merely shares its name with a quantity.
        return written
