"""The deprecated `v1alpha1`: an older subset of `v1`, served without conversion. It gains no fields."""

from dataclasses import dataclass, field

from rayreconcile_api.base import Json


@dataclass(frozen=True, slots=True)
class _Subset:
    """Which fields of an object `v1alpha1` has. A list or map stands for what it holds."""

    whole: str
    """The fields that are as in `v1`, separated by spaces."""
    partly: "dict[str, _Subset]" = field(default_factory=dict)
    required: str = ""
    removed_since: Json = field(default_factory=dict)
    """The schemas of fields that `v1` lacks."""

    def of(self, schema: Json) -> Json:
        for key in ("items", "additionalProperties"):
            if key in schema:
                return schema | {key: self.of(schema[key])}
        fields = schema["properties"]
        kept = {name: fields[name] for name in self.whole.split()}
        kept |= {name: subset.of(fields[name]) for name, subset in self.partly.items()}
        older = {key: value for key, value in schema.items() if key != "required"}
        older["properties"] = kept | self.removed_since
        return older | {"required": sorted(self.required.split())} if self.required else older


_CLUSTER_SPEC = _Subset(
    "enableInTreeAutoscaling headServiceAnnotations rayVersion suspend",
    {
        "autoscalerOptions": _Subset(
            "env envFrom idleTimeoutSeconds image imagePullPolicy resources securityContext upscalingMode "
            "volumeMounts"
        ),
        "headGroupSpec": _Subset(
            "enableIngress headService rayStartParams serviceType template",
            required="rayStartParams template",
        ),
        "workerGroupSpecs": _Subset(
            "groupName maxReplicas minReplicas rayStartParams replicas template",
            {"scaleStrategy": _Subset("workersToDelete")},
            required="groupName maxReplicas minReplicas rayStartParams template",
        ),
    },
    required="headGroupSpec",
)
_CLUSTER_STATUS = _Subset(
    "availableWorkerReplicas desiredCPU desiredGPU desiredMemory desiredTPU desiredWorkerReplicas endpoints "
    "lastUpdateTime maxWorkerReplicas minWorkerReplicas observedGeneration readyWorkerReplicas reason state",
    {"head": _Subset("podIP serviceIP")},
)
_JOB_SPEC = _Subset(
    "clusterSelector entrypoint entrypointNumCpus entrypointNumGpus entrypointResources jobId metadata "
    "runtimeEnvYAML shutdownAfterJobFinishes submitterPodTemplate suspend ttlSecondsAfterFinished",
    {"rayClusterSpec": _CLUSTER_SPEC},
    required="entrypoint",
)
_JOB_STATUS = _Subset(
    "dashboardURL endTime jobDeploymentStatus jobId jobStatus message observedGeneration "
    "rayClusterName startTime",
    {"rayClusterStatus": _CLUSTER_STATUS},
)
_SERVICE_SPEC = _Subset(
    "deploymentUnhealthySecondThreshold serveConfigV2 serveService serviceUnhealthySecondThreshold",
    {"rayClusterConfig": _CLUSTER_SPEC},
)
_HEALTH_TIME = {"healthLastUpdateTime": {"type": "string", "format": "date-time"}}
_APPLICATION = _Subset(
    "message status",
    {"serveDeploymentStatuses": _Subset("message status", removed_since=_HEALTH_TIME)},
    removed_since=_HEALTH_TIME,
)
_SERVICE_CLUSTER = _Subset(
    "rayClusterName", {"applicationStatuses": _APPLICATION, "rayClusterStatus": _CLUSTER_STATUS}
)
_SERVICE_STATUS = _Subset(
    "lastUpdateTime observedGeneration serviceStatus",
    {"activeServiceStatus": _SERVICE_CLUSTER, "pendingServiceStatus": _SERVICE_CLUSTER},
)
_KINDS = {
    "RayCluster": {"spec": _CLUSTER_SPEC, "status": _CLUSTER_STATUS},
    "RayJob": {"spec": _JOB_SPEC, "status": _JOB_STATUS},
    "RayService": {"spec": _SERVICE_SPEC, "status": _SERVICE_STATUS},
}


def older_schema(kind: str, schema: Json) -> Json | None:
    """A kind's `v1alpha1` schema, cut from that of `v1`. None for a kind that came later."""
    return _Subset("apiVersion kind metadata", _KINDS[kind]).of(schema) if kind in _KINDS else None
