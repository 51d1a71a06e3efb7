"""What a change of operator must leave as it is."""

from tests.support.services import shares

KINDS = (
    *("RayCronJob", "RayService", "RayJob", "RayCluster", "Job", "Pod", "Service", "Secret"),
    *("ServiceAccount", "Role", "RoleBinding", "Ingress", "Gateway", "HTTPRoute"),
    *("PodDisruptionBudget", "ConfigMap"),
)
_JOB_FIELDS = ("jobDeploymentStatus", "jobStatus", "jobId", "rayClusterName", "startTime", "endTime")
_SERVICE_CONDITIONS = ("Ready", "UpgradeInProgress", "RollbackInProgress")


def facts(objects) -> dict:
    """By `Kind/name`. An object that is made again differs by its UID, and one being deleted is absent."""
    return {
        f"{each['kind']}/{each['metadata']['name']}": {"uid": each["metadata"]["uid"], **_essence(each)}
        for each in objects
        if "deletionTimestamp" not in each["metadata"] and each["kind"] != "EndpointSlice"
    }


def held_by_ray(jobs: dict, serve_config: dict | None) -> dict:
    """Our `config_id` only names a config."""
    served = {key: value for key, value in (serve_config or {}).items() if key != "config_id"}
    return {"jobs": {job_id: each["status"] for job_id, each in jobs.items()}, "serve": served}


def differences(before: dict, after: dict) -> dict:
    names = sorted(before.keys() | after.keys())
    return {
        name: (before.get(name), after.get(name)) for name in names if before.get(name) != after.get(name)
    }


def true_conditions(manifest) -> set:
    conditions = manifest.get("status", {}).get("conditions", ())
    return {each["type"] for each in conditions if each["status"] == "True"}


def _essence(manifest):
    status = manifest.get("status", {})
    match manifest["kind"]:
        case "RayCluster":
            return {"state": status.get("state"), "workers": status.get("desiredWorkerReplicas", 0)}
        case "RayJob":
            counts = {field: status.get(field, 0) for field in ("succeeded", "failed")}
            return {field: status.get(field) for field in _JOB_FIELDS} | counts
        case "RayService":
            roles = [status.get(f"{role}ServiceStatus", {}) for role in ("active", "pending")]
            return {
                "clusters": [each.get("rayClusterName") for each in roles],
                "shares": shares(status),
                "conditions": sorted(true_conditions(manifest).intersection(_SERVICE_CONDITIONS)),
            }
        case "RayCronJob":
            return {"last": status.get("lastScheduleTime")}
        case "Pod":
            return {"labels": manifest["metadata"]["labels"]}
        case _:
            return {key: manifest[key] for key in ("spec", "data", "rules") if key in manifest}
