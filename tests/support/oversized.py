"""Objects of every kind that the CRDs accept and the operator must refuse, with what it must say of each."""

from rayreconcile.limits import LONGEST_EMBEDDED_YAML
from tests.support.clusters import group, pond_manifest, template

KINDS = ("RayCluster", "RayJob", "RayService", "RayCronJob")
BILLIONS = 2 * 10**9
BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
SERVE_CONFIG = "applications: [{name: app, import_path: 'app:app'}]"


def _groups(*groups, **fields):
    return pond_manifest(*groups, **fields)["spec"]


def _limited_to(cpu):
    return _groups(group(template=template(resources={"limits": {"cpu": cpu}})))


def _tagged(**metadata):
    return group(replicas=1, numOfHosts=10_000, template={"metadata": metadata})


_SERVICE_NAME = {"headService": {"metadata": {"name": "a" * 254}}}
_POLICY = {"worker": {"ingressRules": [{"ports": [{"port": 1}]}] * 5_000}}

CLUSTER_SPECS = {
    "empty-head": (_groups(head={"template": {}}), "containers is empty"),
    "empty-worker": (_groups(group() | {"template": {}}), "containers is empty"),
    "negative-hosts": (_groups(group(numOfHosts=-1)), "numOfHosts is -1"),
    "many-hosts": (_groups(group(numOfHosts=BILLIONS)), "the limit is 10000"),
    "many-replicas": (_groups(group(replicas=BILLIONS, maxReplicas=BILLIONS)), "the limit is 50000"),
    "high-minimum": (_groups(group(minReplicas=BILLIONS, maxReplicas=BILLIONS)), "the limit is 50000"),
    "many-groups": (_groups(*(group(f"g{n}") | {"template": {}} for n in range(1001))), "the limit is 1000"),
    "repeated-options": (
        _groups(*(group(f"g{n}") for n in range(50)), rayVersion="2" * 100_000),
        "each repeat",
    ),
    "repeated-policy": (_groups(*(group(f"g{n}") for n in range(50)), networkPolicy=_POLICY), "each repeat"),
    "many-containers": (
        _groups(group(template=template({"initContainers": [{"name": f"c{n}"} for n in range(100)]}))),
        "has 101 containers",
    ),
    "many-labels": (_groups(_tagged(labels={f"l{n}": "" for n in range(300)})), "the metadata of"),
    "long-annotation": (_groups(_tagged(annotations={"a": "b" * 30_000})), "the metadata of"),
    "wide-annotation": (_groups(_tagged(annotations={"a": "b" * 7_000 + "🦆"})), "the metadata of"),
    "many-finalizers": (_groups(_tagged(finalizers=[f"a.b/f{n}" for n in range(300)])), "the metadata of"),
    "long-group-name": (_groups(group("a" * 254)), "groupName has 254 characters"),
    "long-service-name": (_groups(head=_SERVICE_NAME), "metadata.name has 254 characters"),
    "long-secret-name": (_groups(authOptions={"secretName": "a" * 254}), "secretName has 254 characters"),
    "long-label": (_groups(group(labels={"a": "b" * 800_000})), "not a valid Kubernetes label"),
    "huge-quantity": (_limited_to("1e999"), "cpu of ray is 1e999"),
    "negative-quantity": (_limited_to("-1"), "cpu of ray is -1"),
    "endless-quantity": (_limited_to("1e99999"), "limits.cpu"),
    "undecodable": (_limited_to("1e1.5"), "limits.cpu"),
}
TEXTS = {
    "yaml-bomb": (BOMB, "aliases expand"),
    "deep-yaml": ("- " * 50_000, "nested deeper"),
    "deep-json": ('{"a":' * 50_000, "nested deeper"),
    "long-yaml": (f"a: [{'1,' * LONGEST_EMBEDDED_YAML}]", "longer than the limit"),
}


def holding(kind, name, cluster_spec=None, **fields):
    """A working object of the kind. `fields` go into its spec, or into that of a cron job's template."""
    cluster_spec = cluster_spec or _groups()
    job = {"entrypoint": "true", "rayClusterSpec": cluster_spec, "submissionMode": "HTTPMode"} | fields
    spec = {
        "RayCluster": cluster_spec | fields,
        "RayJob": job,
        "RayService": {"rayClusterConfig": cluster_spec, "serveConfigV2": SERVE_CONFIG} | fields,
        "RayCronJob": {"schedule": "@every 1s", "jobTemplate": job},
    }[kind]
    return {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def cases():
    """Manifests, each with a part of the complaint that it must get."""
    for kind in KINDS:
        yield from ((holding(kind, name, spec), why) for name, (spec, why) in CLUSTER_SPECS.items())
    for name, (text, why) in TEXTS.items():
        yield holding("RayService", name, serveConfigV2=text), why
        yield from ((holding(kind, name, runtimeEnvYAML=text), why) for kind in ("RayJob", "RayCronJob"))
    yield holding("RayJob", "past-deadline", activeDeadlineSeconds=-BILLIONS), "must be above 0"
    ages = {"name": "endless-timeout", "annotations": {"ray.io/initializing-timeout": "9" * 400 + "h"}}
    yield holding("RayService", "") | {"metadata": ages}, "not a positive duration"
    for name, digits, why in (
        ("endless-pause", 400, "not a duration"),
        ("long-schedule", 500_000, "limit is"),
    ):
        cron_job = holding("RayCronJob", name)
        cron_job["spec"]["schedule"] = f"@every {'9' * digits}h"
        yield cron_job, why


def complaints(stored, events):
    """What its failing conditions say. A cron job's status has none, so there the events speak."""
    if stored["kind"] == "RayCronJob":
        return " ".join(events)
    conditions = stored.get("status", {}).get("conditions", ())
    return " ".join(each.get("message", "") for each in conditions if each["status"] == "False")
