# The keys are those of KubeRay's chart. Where a default differs, a comment gives KubeRay's.

image:
  repository: rayreconcile
  tag: ""  # Empty means the chart's appVersion.
  pullPolicy: IfNotPresent
imagePullSecrets: []
operatorCommand: /manager
# One replica leads and the others stand by, so more than one needs leaderElectionEnabled.
replicas: 1
# Lets a node drain take only one replica at a time.
podDisruptionBudget:
  enabled: false

# KubeRay's names, so that `helm upgrade` of its release keeps every object and selector.
nameOverride: kuberay-operator
fullnameOverride: kuberay-operator
componentOverride: kuberay-operator
serviceAccount:
  create: true
  name: kuberay-operator

# Namespaces to watch. Empty means all, or with singleNamespaceInstall the release's.
watchNamespace: []
# Roles in the watched namespaces, in place of a ClusterRole.
singleNamespaceInstall: false
# Whether to make those Roles, and whether to make any RBAC at all.
crNamespacedRbacEnable: true
rbacEnable: true

leaderElectionEnabled: true
useKubernetesProxy: false
# A list such as [{name: RayCronJob, enabled: true}]. KubeRay's chart lists gates at their defaults.
featureGates: []
batchScheduler:
  name: ""  # volcano, yunikorn, kai-scheduler or scheduler-plugins.
  enabled: false  # Deprecated: means volcano, and excludes a name.

# For manifests that state no mode, on Ray 2.61 or later: token or disabled. Empty means token.
# KubeRay v1.8.0 behaves as disabled does. docs/kuberay.md explains the choice.
defaultAuthMode: ""
# The image of a history collector that names none. Empty means that of KubeRay v1.8.0.
collectorImage: ""

# Repeats events about nodes on the clusters that run there. Needs the gate RayNodeEventForwarder.
nodeEventForwarder:
  enabled: false
  # An event must match all three lists. An empty one matches every event.
  sources: []
  reasons: []
  types: [Warning]

# The admission webhooks. They need cert-manager.
webhooks:
  enabled: false

# Unset, 16 objects of a kind are reconciled at a time, with no client-side rate limit.
# KubeRay's chart has 1 at a time, with a qps of 100 and a burst of 200.
reconcileConcurrency: null
kubeClient: {}  # qps, burst

logging:
  stdoutEncoder: json  # Or console.
  fileEncoder: json
  # Given both, logs also go to this file, on an emptyDir of at most sizeLimit.
  baseDir: ""
  fileName: ""
  sizeLimit: ""

metrics:
  enabled: true  # Adds the kuberay_* series.
  serviceMonitor:
    enabled: false
    namespace: ""
    interval: 30s
    honorLabels: true
    additionalLabels: {}
service:
  type: ClusterIP
  port: 8080

# Passes the settings in a file, which the other keys here need.
configuration:
  enabled: false
  headSidecarContainers: []
  workerSidecarContainers: []
  defaultContainerEnvs: []
  defaultPodLabels: {}
  defaultPodAnnotations: {}
  allowedNodeLabels: []  # The node labels that labelRefs may name.

env: []
# KubeRay's chart limits the CPU to 100m.
resources:
  requests:
    cpu: 100m
  limits:
    memory: 512Mi
livenessProbe:
  initialDelaySeconds: 10
  periodSeconds: 5
  failureThreshold: 5
readinessProbe:
  initialDelaySeconds: 0  # KubeRay's chart has 10.
  periodSeconds: 5
  failureThreshold: 5
podSecurityContext: {}
securityContext:
  runAsNonRoot: true
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
  seccompProfile:
    type: RuntimeDefault

labels: {}
annotations: {}
nodeSelector: {}
affinity: {}
tolerations: []
priorityClassName: ""
