"""Validates Ray's objects at admission, by the rules that their reconcilers would apply later."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import ValidationError

from rayreconcile.operator.admission import Validation, Validator
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile import queued_edits
from rayreconcile.reconcile.cluster.validation import validate_cluster
from rayreconcile.reconcile.cronjob.validation import validate_cronjob
from rayreconcile.reconcile.job.validation import validate_job
from rayreconcile.reconcile.ownership import skip_if_managed_elsewhere
from rayreconcile.reconcile.policy import policy_of
from rayreconcile.reconcile.problems import FAULTS_SHOWN, Problem
from rayreconcile.reconcile.service.validation import validate_service
from rayreconcile.reconcile.settings import Settings
from rayreconcile.runtime.errors import UndecodableError
from rayreconcile_api.base import Json
from rayreconcile_api.v1 import RayCluster, RayCronJob, RayJob, RayService

Kind = TypeVar("Kind", RayCluster, RayCronJob, RayJob, RayService)


def validators(settings: Settings) -> dict[str, Validator]:
    """By the paths that KubeRay's webhook configuration names. It has none for RayCronJobs."""
    return {
        "/validate-ray-io-v1-raycluster": _Rules(RayCluster, validate_cluster, settings).check,
        "/validate-ray-io-v1-raycronjob": _Rules(RayCronJob, validate_cronjob, settings).check,
        "/validate-ray-io-v1-rayjob": _Rules(RayJob, validate_job, settings).check,
        "/validate-ray-io-v1-rayservice": _Rules(RayService, validate_service, settings).check,
    }


@dataclass(frozen=True)
class _Rules(Generic[Kind]):
    model: type[Kind]
    validate: Callable[[Kind, Settings], Problem | None]
    settings: Settings

    def check(self, new: Json, old: Json | None) -> Validation:
        """Only a new fault is refused: an object that is stored must stay open to repair and deletion."""
        if new["metadata"].get("deletionTimestamp"):
            return Validation()
        faults = self._faults(new)
        known = set(self._faults(old)) if faults and old else set()
        refused = [fault for fault in faults if fault not in known][:FAULTS_SHOWN]
        tolerated = [fault for fault in faults if fault in known][:FAULTS_SHOWN]
        eviction = self._eviction(new, old) if old and not refused else []
        return Validation(
            refusals=tuple((_field(fault, new), fault) for fault in refused),
            warnings=tuple(tolerated + eviction),
        )

    def _eviction(self, new: Json, old: Json) -> list[str]:
        if keys.KUEUE_QUEUE not in (new["metadata"].get("labels") or {}):
            return []
        try:
            stored, edited = self.model.model_validate(old), self.model.model_validate(new)
        except ValidationError:
            return []
        silenced = queued_edits.WARNING_NAME in policy_of(edited).silence_warnings
        warning = queued_edits.eviction_warning(stored, edited)
        return [warning] if warning and not silenced else []

    def _faults(self, raw: Json) -> tuple[str, ...]:
        try:
            decoded = self.model.model_validate(raw)
        except ValidationError as error:
            return (str(UndecodableError.describing(raw["kind"], raw["metadata"]["name"], error)),)
        problem = self.validate(decoded, self.settings)
        faults = problem.faults if problem else ()
        if skip_if_managed_elsewhere(raw.get("spec", {}).get("managedBy")):
            # It runs under another operator, whose gates and scheduler we do not know.
            return tuple(fault for fault in faults if fault.startswith("metadata.name"))
        return faults


def _field(fault: str, raw: Json) -> str:
    for field in ("metadata.name", "metadata.labels", "metadata.annotations"):
        if fault.startswith(field):
            return field
    if fault.startswith("ray.io/"):
        return "metadata.annotations"
    seen = set()
    for index, group in enumerate(raw.get("spec", {}).get("workerGroupSpecs") or ()):
        if (name := group.get("groupName")) in seen and f"[{name}].groupName is used" in fault:
            return f"spec.workerGroupSpecs[{index}]"
        seen.add(name)
    return "spec"
