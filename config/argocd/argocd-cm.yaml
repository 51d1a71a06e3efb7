# Teaches Argo CD the health of Ray resources, and which of their fields others write. See docs/health.md.
#
#   kubectl patch configmap argocd-cm --namespace argocd --patch-file config/argocd/argocd-cm.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.ray.io_RayCluster: &health |
    local spec, status = obj.spec or {}, obj.status
    local function health(word, message)
      return {status = word, message = message}
    end

    -- MultiKueue copies the status from another object, which counts its generations apart.
    local copied = spec.managedBy == "kueue.x-k8s.io/multikueue"
    local seen = status and status.observedGeneration
    if status == nil or (seen ~= nil and seen ~= obj.metadata.generation and not copied) then
      return health("Progressing", "Waiting for the operator to see this spec")
    end

    local conditions = {}
    for _, each in ipairs(status.conditions or {}) do
      conditions[each.type] = each
    end
    local function citing(word, condition)
      local message = condition.message or ""
      return health(word, message == "" and condition.reason or condition.reason .. ": " .. message)
    end
    if conditions.Reconciling and conditions.Stalled then
      if conditions.Stalled.status == "True" then
        return citing("Degraded", conditions.Stalled)
      elseif conditions.Reconciling.status == "True" then
        return citing("Progressing", conditions.Reconciling)
      end
      return citing(conditions.Ready and "Healthy" or "Suspended", conditions.Reconciling)
    end

    -- KubeRay's CRDs and MultiKueue drop the conditions of some kinds, so go by the fields that they keep.
    local stage = status.jobDeploymentStatus
    local queued = (obj.metadata.labels or {})["kueue.x-k8s.io/queue-name"] ~= nil
    if obj.kind == "RayCronJob" then
      return health(spec.suspend and "Suspended" or "Healthy", "")
    elseif stage == "Failed" or stage == "ValidationFailed" or (stage == "Complete" and status.jobStatus == "STOPPED") then
      return health("Degraded", status.message or stage)
    elseif (stage == "Suspended" or status.state == "suspended") and not queued then
      return health("Suspended", "")
    end
    local whole = (status.head or {}).podName and (status.readyWorkerReplicas or 0) >= (status.desiredWorkerReplicas or 0)
    local runs = status.serviceStatus == "Running" or (status.state == "ready" and whole and not status.reason)
    if stage == "Complete" or runs then
      return health("Healthy", "")
    end
    return health("Progressing", status.message or status.reason or stage or "")
  resource.customizations.health.ray.io_RayJob: *health
  resource.customizations.health.ray.io_RayService: *health
  resource.customizations.health.ray.io_RayCronJob: *health

  # The first rule is for what Ray's autoscaler writes. The others are for what Kueue writes on admission.
  resource.customizations.ignoreDifferences.ray.io_RayCluster: &ignored |
    jqPathExpressions:
      - .spec | select(.enableInTreeAutoscaling) | .workerGroupSpecs[]? | (.replicas, .scaleStrategy)
      - >-
        select(.metadata.labels["kueue.x-k8s.io/queue-name"])
        | if .kind == "RayService" then .spec.rayClusterConfig.suspend else .spec.suspend end
      - >-
        def kueues: tostring | startswith("kueue.x-k8s.io/");
        def all_kueues: all(paths(scalars); last | kueues);
        def marks: objects | if all_kueues then . else .[keys[] | select(kueues)] end;
        select(.metadata.labels["kueue.x-k8s.io/queue-name"])
        | .spec | (., .rayClusterSpec, .rayClusterConfig) | objects
        | (.headGroupSpec, .workerGroupSpecs[]?) | objects | .template
        | (.spec.nodeSelector, .spec.tolerations, .spec.schedulingGates),
        (.metadata | objects | if all_kueues then . else (.labels, .annotations) | marks end)
  resource.customizations.ignoreDifferences.ray.io_RayJob: *ignored
  resource.customizations.ignoreDifferences.ray.io_RayService: *ignored
