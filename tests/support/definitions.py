"""Stand-ins for the CRDs of other projects."""

# CRDs can serve a group only where the server does not.
FREE_SCHEDULING_GROUP = (
    "--runtime-config=scheduling.k8s.io/v1=false",
    "--disable-admission-plugins=Priority",
)


def untyped_definition(kind, api_version, scope="Namespaced"):
    """Stores objects of a kind whose real schema we do not have."""
    (group, version), plural = api_version.split("/"), kind.lower() + ("es" if kind.endswith("s") else "s")
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{plural}.{group}",
            "annotations": {"api-approved.kubernetes.io": "unapproved"},
        },
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }
