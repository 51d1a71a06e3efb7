"""What the operator would do to a live cluster: now, or once some files are applied."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import ValidationError

from rayreconcile.controllers.snapshot import controller_uid
from rayreconcile.crds.admission import MODELS
from rayreconcile.plan.admission import NAMESPACE, admit, operator_faults
from rayreconcile.plan.advice import advise, cluster_spec, selected_cluster, unsilenced
from rayreconcile.plan.applying import applied
from rayreconcile.plan.changes import describe, on_expiry, shortfalls
from rayreconcile.plan.cost import costs
from rayreconcile.plan.descendants import Descendants
from rayreconcile.plan.dry_run import DryRun
from rayreconcile.plan.inputs import Entry
from rayreconcile.plan.last_reported import restore_ray
from rayreconcile.plan.offline import Files, check, warn_of_repeats
from rayreconcile.plan.reading import Source
from rayreconcile.plan.results import Plan
from rayreconcile.plan.takeover import default_auth_note, dropped_fields
from rayreconcile.reconcile import queued_edits
from rayreconcile.reconcile.cluster.lifecycle.expiry import announced_age_end
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.errors import ApiError, UndecodableError
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import Json, Resource
from rayreconcile_api.v1 import RayCluster, RayService
from rayreconcile_api.v1.common import RayObject

_CRDS = Resource(
    "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", namespaced=False
)


@dataclass
class Live:
    source: Source
    files: Files
    """The edits, if any, and the settings."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    _descendants: dict[str, Descendants] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return self.files.settings

    def as_it_is(self, namespaces: Sequence[str | None]) -> list[Plan]:
        """The cluster of a job or a service is told of under its owner. None stands for every namespace."""
        resources = [model.resource for model in MODELS.values()]
        found = [each for one in namespaces for kind in resources for each in self.source.list(kind, one)]
        owners = {each["metadata"]["uid"] for each in found}
        owned: dict[str | None, list[Json]] = defaultdict(list)
        for each in found:
            owned[controller_uid(each)].append(each)
        plans = []
        for stored in sorted(found, key=lambda each: each["metadata"]["namespace"]):
            if stored["kind"] != "RayCluster" or controller_uid(stored) not in owners:
                metadata = stored["metadata"]
                plans.append(plan := Plan(f"{stored['kind']} {metadata['namespace']}/{metadata['name']}"))
                plan.errors += operator_faults(stored, self.settings)
                self._dry_run(plan, stored, None)
                self._before_takeover(plan, stored, owned[metadata["uid"]])
        return plans

    def _before_takeover(self, plan: Plan, stored: Json, children: list[Json]) -> None:
        for each in (stored, *(child for child in children if child["kind"] == "RayCluster")):
            plan.errors += dropped_fields(each, "spec", of_child=each is not stored)
            plan.warnings += dropped_fields(each, "status", of_child=each is not stored)
        runs = (child for child in children if child["kind"] == "RayJob")
        latest = max(runs, key=lambda job: job["metadata"]["creationTimestamp"], default=stored)
        family = self._descendants_in(stored["metadata"]["namespace"]).of(latest)
        plan.notes += default_auth_note(stored, family, self.settings)

    def after_edits(self) -> list[Plan]:
        plans = list(map(self._after, self.files.inputs.entries))
        warn_of_repeats(plans)
        return [*self.files.inputs.refused, *plans]

    def _after(self, entry: Entry) -> Plan:
        plan, manifest = check(entry, self.settings, self.files.namespace)
        namespace, stored = entry.namespace(self.files.namespace), None
        if NAMESPACE.fullmatch(namespace):
            stored = self.source.get(entry.model.resource, namespace, entry.name)
        if stored:
            manifest, plan.errors = admit(applied(stored, entry.manifest), self.settings, stored=stored)
        if not plan.errors:
            plan.warnings += self._on_omitted_replicas(manifest) if stored else ()
            self._dry_run(plan, stored, manifest)
        return plan

    def _dry_run(self, plan: Plan, stored: Json | None, wanted: Json | None) -> None:
        """An edit comes second, as it does when the operator has already taken the resource over."""
        manifest = wanted or stored
        assert manifest
        model = MODELS[manifest["kind"]]
        try:
            resource = model.model_validate(manifest)
            dry_run, family = self._prepare(resource, stored)
            record = dry_run.begin([manifest, *(each for each in family if each["kind"] == "RayCluster")])
            if stored:
                restore_ray(dry_run, model.model_validate(stored))
                dry_run.settle()
            earlier_end = self._age_end(dry_run, resource)
            if stored and wanted:
                dry_run.edit(stored, _after_kueue(plan, stored, wanted))
            elif wanted:
                dry_run.create(wanted)
            dry_run.settle()
        except ValidationError as error:
            plan.errors = plan.errors or [str(UndecodableError.describing("its", error.title, error))]
            return
        plan.notes += [] if stored else ["It does not exist yet"]
        plan.notes += [*shortfalls(dry_run, resource), *on_expiry(dry_run, resource)]
        if (end := self._age_end(dry_run, resource)) and (earlier_end is None or end < earlier_end):
            dry_run.skip_to(end)  # The edit leaves the cluster no more than its notice.
        plan.changes += describe(record, family, dry_run.current(resource))
        plan.costs += costs(dry_run, record, resource, family)
        plan.warnings += [*advise(resource, self.settings), *record.warnings]

    def _age_end(self, dry_run: DryRun, resource: RayObject) -> datetime | None:
        cluster = dry_run.current(resource)
        return announced_age_end(cluster, self.now) if isinstance(cluster, RayCluster) else None

    def _descendants_in(self, namespace: str) -> Descendants:
        if namespace not in self._descendants:
            self._descendants[namespace] = Descendants(self.source, namespace, self.settings)
        return self._descendants[namespace]

    def _prepare(self, resource: RayObject, stored: Json | None) -> tuple[DryRun, list[Json]]:
        namespace = resource.namespace
        descendants = self._descendants_in(namespace)
        dry_run = DryRun(
            self.settings, self.now, lambda *sought: descendants.lookup(*sought) or self.files.lookup(*sought)
        )
        family = descendants.of(stored) if stored else []
        selected = descendants.lookup(RayCluster.resource, namespace, selected_cluster(resource))
        for each in (*family, *(descendants.of(selected) if selected else ())):
            dry_run.objects.take_in(each)
        if not selected:
            self.files.make_selected_cluster(dry_run, resource)
        return dry_run, family

    def _on_omitted_replicas(self, manifest: Json) -> Iterator[str]:
        """The dry run assumes our CRDs. This is the one edit that KubeRay's store otherwise."""
        spec = cluster_spec(MODELS[manifest["kind"]].model_validate(manifest))
        omitted = [
            each.group_name for each in (spec.worker_group_specs if spec else ()) if each.replicas is None
        ]
        if omitted and self._defaults_replicas():
            yield (
                f"KubeRay's CRDs are installed, and would set the replicas of {', '.join(omitted)} to 0."
                " This plan holds once they are replaced: see rayreconcile crds --help"
            )

    def _defaults_replicas(self) -> bool:
        try:
            definition = self.source.get(_CRDS, "", "rayclusters.ray.io")
        except ApiError as error:
            if error.code == 403:
                return False
            raise
        versions = definition["spec"]["versions"] if definition else ()
        specs = (each["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"] for each in versions)
        return any("default" in each["workerGroupSpecs"]["items"]["properties"]["replicas"] for each in specs)


def _after_kueue(plan: Plan, stored: Json, wanted: Json) -> Json:
    """The edited resource, suspended if Kueue would evict it. Whether it is admitted again is not known."""
    model = MODELS[stored["kind"]]
    edited = model.model_validate(wanted)
    warning = queued_edits.eviction_warning(model.model_validate(stored), edited)
    if not warning:
        return wanted
    plan.costs.append("Kueue evicts it, and it waits in the queue again")
    plan.warnings += unsilenced(edited, [(queued_edits.WARNING_NAME, warning)])
    flag = {"suspend": True}
    result: Json = merged(wanted, {"spec": {"rayClusterConfig": flag} if model is RayService else flag})
    return result
