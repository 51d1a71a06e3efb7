"""What would be made of the resources in some files, on an empty cluster."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from rayreconcile.crds.admission import OLD_VERSION
from rayreconcile.plan.admission import admit
from rayreconcile.plan.advice import POSSIBLE_NAME, advise, cluster_spec, selected_cluster
from rayreconcile.plan.changes import shortfalls
from rayreconcile.plan.dry_run import DryRun, Record
from rayreconcile.plan.inputs import Entry, Inputs, stated
from rayreconcile.plan.redaction import HIDDEN, redacted
from rayreconcile.plan.results import Made, Plan
from rayreconcile.plan.sizes import cluster_groups, submitter_groups
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.service.spec import shared_gateway
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.kubernetes import Secret, ServiceAccount
from rayreconcile_api.traffic import Gateway
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayService
from rayreconcile_api.v1.common import RayObject

# Fixed, so that the same files always give the same output.
_NOW = datetime(2030, 1, 1, tzinfo=UTC)
_HOLDERS_OF_SUSPEND = ("rayClusterConfig", "jobTemplate", "spec")


@dataclass(frozen=True)
class Files:
    inputs: Inputs
    settings: Settings
    namespace: str
    """For objects that name none."""

    def plans(self) -> list[Plan]:
        plans = [self._plan(entry) for entry in self.inputs.entries]
        warn_of_repeats(plans)
        return [*self.inputs.refused, *plans]

    def _plan(self, entry: Entry) -> Plan:
        plan, manifest = check(entry, self.settings, self.namespace)
        if plan.errors:
            return plan
        if (running := _resumed(manifest)) != manifest:
            plan.notes.append("It is suspended. This is what it gets when it is resumed")
        resource = entry.model.model_validate(running)
        plan.warnings += advise(resource, self.settings)
        dry_run = DryRun(_without_secrets(self.settings), _NOW, self.lookup)
        self.make_selected_cluster(dry_run, resource)
        plan.notes += self._assume_account(dry_run, resource) + _assume_gateway(dry_run, resource)

        record = dry_run.begin([running])
        dry_run.create(_harmless(running))
        dry_run.settle()
        if isinstance(resource, RayCronJob) and self.settings.gates.ray_cron_job:
            plan.notes.append(f"This is one run of the schedule {resource.spec.schedule}")
            dry_run.skip_to_deadline()
            dry_run.settle()
        plan.warnings += record.warnings
        plan.notes += shortfalls(dry_run, resource)
        plan.made = _made(record)
        for cluster in dry_run.clusters():
            plan.groups += cluster_groups(cluster, dry_run.settings)
        plan.groups += submitter_groups(plan.made)
        return plan

    def make_selected_cluster(self, dry_run: DryRun, resource: RayObject) -> None:
        """That of a job's `clusterSelector`, if these files have it."""
        entry = self.inputs.find("RayCluster", resource.namespace, selected_cluster(resource), self.namespace)
        if entry is None:
            return
        plan, manifest = check(entry, self.settings, self.namespace)
        if not plan.errors:
            self._assume_account(dry_run, RayCluster.model_validate(manifest))
            dry_run.begin([manifest])
            dry_run.create(_harmless(_resumed(manifest)))
            dry_run.settle()

    def _assume_account(self, dry_run: DryRun, resource: RayObject) -> list[str]:
        """The operator would make no pod without it. Returns a note if these files lack it."""
        spec, namespace = cluster_spec(resource), resource.namespace
        autoscaling = spec is not None and spec.enable_in_tree_autoscaling
        account = spec.head_group_spec.template.spec.service_account_name if spec and autoscaling else ""
        if not POSSIBLE_NAME.fullmatch(account) or self.lookup(ServiceAccount.resource, namespace, account):
            return []
        dry_run.objects.take_in(_bare(ServiceAccount.resource, namespace, account))
        return [f"Its pods wait for the ServiceAccount {account}, which is not in these files"]

    def lookup(self, resource: Resource, namespace: str, name: str) -> Json | None:
        """Only whether these exist matters to the operator, so nothing else of them is read."""
        for each in self.inputs.others if resource in (Secret.resource, ServiceAccount.resource) else ():
            home = stated(each, "namespace") or self.namespace
            if (each["kind"], home, stated(each, "name")) == (resource.kind, namespace, name):
                return _bare(resource, namespace, name)
        return None


def check(entry: Entry, settings: Settings, namespace: str) -> tuple[Plan, Json]:
    """For a resource that is new: a plan with its errors, and the object as it would be stored."""
    plan = entry.new_plan(namespace)
    manifest, plan.errors = admit(entry.manifest, settings)
    manifest["metadata"]["namespace"] = entry.namespace(namespace)
    if entry.manifest["apiVersion"] == OLD_VERSION:
        plan.warnings.append(f"{OLD_VERSION} is deprecated and lacks newer fields; use ray.io/v1")
    return plan, manifest


def warn_of_repeats(plans: list[Plan]) -> None:
    uses = Counter(plan.resource for plan in plans)
    for plan in {plan.resource: plan for plan in plans}.values():
        if uses[plan.resource] > 1 and not plan.resource.endswith("xxxxx"):
            plan.warnings.append(f"It is given {uses[plan.resource]} times, and kubectl would keep this one")


def _assume_gateway(dry_run: DryRun, resource: RayObject) -> list[str]:
    """Someone else manages the one that `gatewayRef` names, so it is seldom among the files."""
    if not (isinstance(resource, RayService) and (named := shared_gateway(resource))):
        return []
    dry_run.objects.take_in(_bare(Gateway.resource, named.namespace, named.name))
    return [f"Its route needs the Gateway {named.namespace}/{named.name}, which is assumed to exist"]


def _resumed(manifest: Json) -> Json:
    def resumed(spec: Json) -> Json:
        inner = {key: resumed(spec[key]) for key in _HOLDERS_OF_SUSPEND if key in spec}
        return spec | inner | {flag: False for flag in ("suspend", "idleSuspend") if spec.get(flag)}

    return manifest | {"spec": resumed(manifest["spec"])} if "spec" in manifest else manifest


def _harmless(manifest: Json) -> Json:
    """Secrets go before the dry run, so that nothing derived from one can be shown either."""
    annotations = manifest["metadata"].get("annotations", {})
    note = (
        {"metadata": {"annotations": {keys.LAST_APPLIED: None}}} if keys.LAST_APPLIED in annotations else {}
    )
    result: Json = redacted(merged(manifest, note))
    return result


def _without_secrets(settings: Settings) -> Settings:
    fields = ("head_sidecar_containers", "worker_sidecar_containers", "default_container_envs")
    hidden: Json = {
        field: tuple(each.model_validate(redacted(each.to_wire())) for each in getattr(settings, field))
        for field in fields
    }
    return replace(
        settings, **hidden, default_pod_annotations=redacted(dict(settings.default_pod_annotations))
    )


def _bare(resource: Resource, namespace: str, name: str) -> Json:
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata}


def _made(record: Record) -> list[Made]:
    made = []
    for create in record.created:
        tokens = {"stringData": dict.fromkeys(create.random_keys, HIDDEN)} if create.random_keys else {}
        made.append(Made(create.manifest | tokens))
        metadata = create.manifest["metadata"]
        if create.subject == "HeadPod":
            made += record.workers[metadata["labels"][keys.CLUSTER]]
    return made
