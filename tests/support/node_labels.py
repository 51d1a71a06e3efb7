"""A worker group that takes a Ray label from its node."""

from rayreconcile.reconcile.settings import FeatureGates, Settings

ZONE = "topology.kubernetes.io/zone"
DELIVERING = Settings(gates=FeatureGates(node_label_delivery=True), allowed_node_labels=(ZONE, "rack"))


def label_ref(key=ZONE, **fields):
    return {"valueFrom": {"nodeRef": {"fieldPath": f"metadata.labels['{key}']"}}, **fields}
