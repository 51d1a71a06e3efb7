"""Every label and annotation that we store or read. Stored objects and users' tools depend on each one.

Import it as `keys`. Those under `rayreconcile/` are the operator's own memory, which users do not set.
"""

OUR_PREFIX = "rayreconcile/"

# Labels that say what an object belongs to. They are KubeRay's.

CLUSTER = "ray.io/cluster"
"""The name of the cluster that a pod, or another of its objects, belongs to."""
NODE_TYPE = "ray.io/node-type"
"""`head`, `worker` or `redis-cleanup`."""
GROUP = "ray.io/group"
"""A pod's `groupName`, or `headgroup`."""
IDENTIFIER = "ray.io/identifier"
"""The owner's name and the node type in one value. The head's Service selects by it."""
IS_RAY_NODE = "ray.io/is-ray-node"
"""`yes` on every pod of a cluster."""
SERVE = "ray.io/serve"
"""On a pod, `true` if the serve Service is to send it requests. On that Service, `OWNER-serve`."""
HEADLESS_SERVICE = "ray.io/headless-worker-svc"
"""On the Service that names the hosts of multi-host groups: the cluster's name."""
REPLICA_NAME = "ray.io/worker-group-replica-name"
"""Shared by the hosts of one multi-host replica."""
REPLICA_INDEX = "ray.io/worker-group-replica-index"
"""The number of a worker's replica within its group."""
HOST_INDEX = "ray.io/replica-host-index"
"""The number of a host within its replica."""
ORIGIN_KIND = "ray.io/originated-from-crd"
"""The kind that an object was made for, such as `RayJob`."""
ORIGIN_NAME = "ray.io/originated-from-cr-name"
"""The name of the resource that an object was made for."""
SUBMISSION_MODE = "ray.io/job-submission-mode"
"""On a job's cluster: the mode that the attempt began with."""
CRONJOB_NAME = "ray.io/cronjob-name"
"""On a job: the RayCronJob that started it."""
APP_NAME = "app.kubernetes.io/name"
"""`kuberay`, which users' selectors expect."""
CREATED_BY = "app.kubernetes.io/created-by"
"""`kuberay-operator`. Jobs are watched by it."""
COMPONENT = "app.kubernetes.io/component"
"""Which part of a cluster's chain of trust an Issuer or a Certificate is. `job-log` on a kept log."""
APP_LABELS = {APP_NAME: "kuberay", CREATED_BY: "kuberay-operator"}

# KubeRay's options, which users set. They are annotations unless it says otherwise.

FAULT_TOLERANT = "ray.io/ft-enabled"
"""`true` on a cluster keeps its state in Redis. On a head, we say whether it is fault tolerant."""
STORAGE_NAMESPACE = "ray.io/external-storage-namespace"
"""The prefix of a cluster's keys in Redis. We repeat it on the head."""
REDIS_CLEANUP_TIMEOUT = "ray.io/gcs-ft-deletion-timeout"
"""The seconds that a deleted cluster waits for its keys to be erased."""
OVERWRITE_COMMAND = "ray.io/overwrite-container-cmd"
"""`true` on a cluster or a template leaves the Ray container's command as it is."""
NODE_LABELS = "ray.io/node-labels"
"""On a worker, from its binding: the Ray labels that `labelRefs` takes from its node, as a JSON object."""
ENABLE_SERVE_SERVICE = "ray.io/enable-serve-service"
"""`true` gives a cluster a Service for Serve."""
NO_HEAD_RESTART = "ray.io/disable-provisioned-head-restart"
"""`true` on a cluster whose head must not be replaced. We set it in `SidecarMode`."""
INITIALIZING_TIMEOUT = "ray.io/initializing-timeout"
"""How long a service may take to become ready after it is created, resumed or admitted, such as `90` or
`10m`. After that it loses its cluster, and only suspending and resuming it starts it again.
"""
INGRESS_CLASS = "kubernetes.io/ingress.class"
"""On a cluster: the class of its Ingress."""
GANG_SCHEDULING = "ray.io/gang-scheduling-enabled"
"""A label that asks the batch scheduler to start all pods or none."""
PRIORITY_CLASS = "ray.io/priority-class-name"
"""A label that gives the priority of Volcano's PodGroup."""

# Our options, which users set as annotations. `policy.py` reads them.

POLICY_PREFIX = "policy.rayreconcile/"
ROLLING_UPDATE = "policy.rayreconcile/rolling-update"
"""Replaces outdated workers, with at most so many replicas of a group unavailable, such as `"2"` or `25%`. A
percentage rounds down, but to at least 1. It may stand on any kind or on a worker group's template, but not
beside `upgradeStrategy.type: Recreate`.
"""
DISRUPTION_BUDGET = "policy.rayreconcile/disruption-budget"
"""Limits how many replicas of a group may be evicted at once, such as `"1"` or `25%`, and `"0"` allows none.
It may stand on any kind or on a worker group's template.
"""
PROTECT_HEAD = "policy.rayreconcile/protect-head"
"""`"true"` keeps node drains and node autoscalers off the head. Besides a disruption budget, the head gets
`cluster-autoscaler.kubernetes.io/safe-to-evict: "false"` and `karpenter.sh/do-not-disrupt: "true"`, unless it
has those annotations already.
"""
IDLE_TIMEOUT = "policy.rayreconcile/idle-timeout"
"""Ends a RayCluster that has been idle for this long. The cluster must not belong to a job or a service."""
MAX_AGE = "policy.rayreconcile/max-age"
"""Ends such a cluster this long after it was made or last resumed, even if it is in use."""
ON_EXPIRY = "policy.rayreconcile/on-expiry"
"""Says how such a cluster ends: `suspend`, which is the default, or `delete`."""
KEEP_LOG_LINES = "policy.rayreconcile/keep-log-lines"
"""Keeps so many lines of each attempt's output, whatever its outcome, and `"0"` keeps none. By default 200
lines of a failed attempt are kept. It may stand on a RayJob or RayCronJob without `clusterSelector`.
"""
KEEP_FINISHED_FOR = "policy.rayreconcile/keep-finished-for"
"""Deletes a RayJob, and all that it owns, this long after its end. It may also stand on a RayCronJob."""
SILENCE_WARNINGS = "policy.rayreconcile/silence-warnings"
"""Turns off the warnings of `plan` that it names, with commas between them."""

# KubeRay's own annotations. We write them too, so that KubeRay can take over again.

OPERATOR_VERSION = "ray.io/kuberay-version"
"""On a head and on a service's cluster: the operator that last stamped it."""
OUR_VERSION = "rayreconcile"
"""KubeRay re-stamps what bears another's version, where it would restart what bears a wrong hash."""
RECREATE_HASH = "ray.io/upgrade-strategy-recreate-hash"
"""On a head: KubeRay's digest of the spec. We never read it."""
CLUSTER_HASH = "ray.io/hash-without-replicas-and-workers-to-delete"
"""On a service's cluster: KubeRay's digest of the spec. We read only whether it is there."""
GROUP_COUNT = "ray.io/num-worker-groups"
"""On a service's cluster: how many worker groups its revision covers."""
SCHEDULED_AT = "ray.io/cronjob-scheduled-timestamp"
"""On a job: the tick of the schedule that it runs for."""

# Our annotations on clusters and their objects.

AUTH_MODE = "rayreconcile/auth-mode"
"""On a cluster and its pods: how Ray authenticates. A running head keeps its mode."""
KEPT_AUTH_MODE = "rayreconcile/kept-auth-mode"
"""On all four kinds and the head: an inherited mode, which later heads get unless the manifest states one. If
`kubectl replace` removes it, it is restored from the head or from a cron job's latest run.
"""
REVISION = "rayreconcile/revision"
"""On a pod: the digest of the spec that it was made from."""
JOIN_TERMS = "rayreconcile/join-terms"
"""On a head: the digest of what its workers must have in common with it, such as `rayVersion`."""
DRAINS = "rayreconcile/drains"
"""`true` on a worker that was made to finish its work within its grace period."""
NEEDS_NODE_LABELS = "rayreconcile/needs-node-labels"
"""`true` on a worker that does not start Ray without the labels of its node."""
TOLERATED_REVISIONS = "rayreconcile/tolerated-revisions"
"""On a cluster: edits made without `Recreate`, for which switching it on restarts nothing."""
POD_FAILURES = "rayreconcile/pod-failures"
"""On a cluster: by group, how many pods in a row have died young, when, and why."""
EARLIER_FAILURES = "rayreconcile/earlier-failures"
"""On a pod that replaces a dead one: the number of deaths before it."""
LIMIT_RANGE = "rayreconcile/limit-range"
"""On a cluster: the bounds for which a pod with one of our sidecars was refused. Removing it brings back the
usual sizes.
"""
HEAD_CLAIM = "rayreconcile/head-claim"
"""On a `SidecarMode` cluster: the name of the one head that may start."""
HEAD_PINNED = "rayreconcile/head-pinned"
"""On a `SidecarMode` cluster: its one head is gone. A claim without a pod does not show that, because the pod
may be about to come.
"""
STORAGE = "rayreconcile/storage"
"""On a cluster: the storage namespace or the claim that its heads use, where the spec names one."""
HEAD_MARKS = "rayreconcile/head-marks"
"""On a head: the annotations for node autoscalers that `protect-head` added, which go with that option."""
EXPIRY = "rayreconcile/expiry"
"""On a cluster: its clocks, or why it sleeps. Users remove it to wake the cluster and restart the clocks."""
DEACTIVATED = "rayreconcile/deactivated"
"""On Kueue's Workload: we have deactivated it for its sleeping cluster, and will activate it again."""
COPIED_ANNOTATIONS = "rayreconcile/copied-annotations"
"""On an Ingress: what came from the cluster, to tell a key removed there from one that others added."""
FIELDS_FROM_LABELS = "rayreconcile/fields-from-labels"
"""On Volcano's PodGroup: the fields that labels gave, which go when their label does."""

# Our annotations for jobs.

SUBMITTED_TO = "rayreconcile/submitted-to"
"""On a job in `HTTPMode`: the head that it was submitted to, so that no later head gets it again."""
JOB_ID_AT_CREATION = "rayreconcile/job-id-at-creation"
"""On an interactive job's cluster: a `jobId` that is older than the cluster."""
STOPPED_JOB = "rayreconcile/stopped-job"
"""On a job with `clusterSelector`: its UID, and the id in Ray that its last suspension stopped."""
OUTCOME = "rayreconcile/outcome"
"""On the ConfigMap with an attempt's last lines: `Failed`, `Complete` or `Suspended`."""

# Our annotations for services.

CLUSTER_REVISION = "rayreconcile/cluster-revision"
"""On a cluster: the digest of the `rayClusterConfig` that it was made from."""
REVISION_PARTS = "rayreconcile/revision-parts"
"""On a cluster whose workers roll: that digest in parts, one for each worker group and one for the rest."""
PASSED_ON = "rayreconcile/passed-on"
"""On a cluster: a digest of each adjustable value, as the service last had it."""
SERVE_CONFIG = "rayreconcile/serve-config"
"""On a service: by cluster, the Serve config that Ray has accepted. Release 0.1 had it on each cluster. One
that is over 48 KiB once compressed, or takes half of the room left for annotations, is not kept, and so is
not deployed again if the old cluster's head restarts during an upgrade.
"""
DELETE_AFTER = "rayreconcile/delete-after"
"""On a cluster that no longer serves: when it is deleted."""
PROXY_SILENT_SINCE = "rayreconcile/proxy-silent-since"
"""On a head: since when its Serve proxy has not answered."""
LAST_WRITTEN = "rayreconcile/last-written"
"""On a Service: the fields as we last wrote them, to tell the user's edits from those of others."""

# Only in the test fixtures.

NODE_POOL = "rayreconcile/node-pool"
"""A Node's label: the namespace whose pods it runs."""

# Only in the output of `plan`.

PLANNED_COUNT = "rayreconcile/planned-count"
"""On a worker: how many alike it stands for."""

# Kubernetes' and Kueue's, which we only read.

HOSTNAME = "kubernetes.io/hostname"
"""A Node's label."""
UNREACHABLE = "node.kubernetes.io/unreachable"
"""The taint of a node whose kubelet is silent."""
OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"
"""The taint by which an administrator says that a lost node runs nothing, so that its pods are removed."""
SERVICE_NAME = "kubernetes.io/service-name"
"""A label that names the Service of an EndpointSlice."""
JOB_NAME = "batch.kubernetes.io/job-name"
"""A label that names the Job of a pod."""
DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
"""On a pod: a scale-down takes the ready workers with the lowest first."""
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
"""kubectl's copy of the manifest."""
KUEUE_QUEUE = "kueue.x-k8s.io/queue-name"
"""A label on a resource that Kueue admits."""
KUEUE_ELASTIC = "kueue.x-k8s.io/elastic-job"
"""`true` lets a resource that Kueue has admitted change its size."""
KUEUE_POD_SET = "kueue.x-k8s.io/podset"
"""A label that Kueue puts on each template when it admits, together with its flavor's node selector."""
MULTIKUEUE_ORIGIN = "kueue.x-k8s.io/multikueue-origin"
"""A label on the copy that MultiKueue makes on a worker cluster."""

# Node autoscalers', which we put on a protected head.

SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"
"""`false` keeps the Cluster Autoscaler from removing the pod's node."""
DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt"
"""`true` keeps Karpenter from consolidating the pod's node."""

# Batch schedulers'. They are labels on the resource unless it says otherwise.

VOLCANO_QUEUE = "volcano.sh/queue-name"
"""The queue of the PodGroup."""
VOLCANO_TOPOLOGY_MODE = "volcano.sh/network-topology-mode"
"""The PodGroup's `networkTopology.mode`."""
VOLCANO_HIGHEST_TIER = "volcano.sh/network-topology-highest-tier-allowed"
"""The PodGroup's `networkTopology.highestTierAllowed`."""
VOLCANO_POD_GROUP = "scheduling.k8s.io/group-name"
"""An annotation on a pod: its PodGroup."""
VOLCANO_TASK = "volcano.sh/task-spec"
"""An annotation on a pod: its group."""
YUNIKORN_APP_ID = "yunikorn.apache.org/app-id"
"""The application that the pods belong to."""
YUNIKORN_QUEUE = "yunikorn.apache.org/queue"
"""The queue of that application."""
YUNIKORN_POD_LABELS = {YUNIKORN_APP_ID: "applicationId", YUNIKORN_QUEUE: "queue"}
"""What those two are called on a pod."""
YUNIKORN_TASK_GROUPS = "yunikorn.apache.org/task-groups"
"""An annotation on a pod: the whole gang."""
YUNIKORN_TASK_GROUP_NAME = "yunikorn.apache.org/task-group-name"
"""An annotation on a pod: its part of the gang."""
KAI_QUEUE = "kai.scheduler/queue"
"""The queue, which the pods repeat."""
COSCHEDULING_POD_GROUP = "scheduling.x-k8s.io/pod-group"
"""A label on a pod: its PodGroup, for scheduler-plugins."""

# Those of load balancers, which users put on Services.

LOAD_BALANCER_ADDRESSES = frozenset(
    {
        "io.cilium/lb-ipam-ips",
        "kube-vip.io/loadbalancerIPs",
        "lbipam.cilium.io/ips",
        "metallb.io/loadBalancerIPs",
        "metallb.universe.tf/loadBalancerIPs",
        "networking.gke.io/load-balancer-ip-addresses",
        "service.beta.kubernetes.io/aws-load-balancer-eip-allocations",
        "service.beta.kubernetes.io/aws-load-balancer-private-ipv4-addresses",
        "service.beta.kubernetes.io/azure-load-balancer-ipv4",
        "service.beta.kubernetes.io/azure-load-balancer-ipv6",
        "service.beta.kubernetes.io/azure-pip-name",
    }
)
"""Annotations that fix the address of a load balancer."""
SERVICE_HOST_NAMES = frozenset(
    {
        "external-dns.alpha.kubernetes.io/hostname",
        "external-dns.alpha.kubernetes.io/internal-hostname",
        "service.beta.kubernetes.io/aws-load-balancer-name",
        "service.beta.kubernetes.io/azure-dns-label-name",
    }
)
"""Annotations that give a Service a name which no other may have."""

# Deploy tools' bookkeeping, in labels and annotations. A child that bore it would be pruned or claimed.

ARGO_SYNC_OPTIONS = "argocd.argoproj.io/sync-options"
"""On our CRDs. It keeps Argo CD from deleting them."""
FLUX_PRUNE = "kustomize.toolkit.fluxcd.io/prune"
"""On our CRDs. It keeps Flux from deleting them."""
DEPLOY_TOOL_DOMAINS = (
    "applyset.kubernetes.io",
    "argocd.argoproj.io",
    "config.k8s.io",
    "config.kubernetes.io",
    "configmanagement.gke.io",
    "configsync.gke.io",
    "fleet.cattle.io",
    "fluxcd.io",
    "helm.sh",
    "k14s.io",
    "kluctl.io",
    "kots.io",
    "objectset.rio.cattle.io",
    "pulumi.com",
    "skaffold.dev",
    "spinnaker.io",
    "tanka.dev",
    "werf.io",
)
"""The prefixes of their keys, which also stand for their subdomains."""
CHANGE_CAUSE = "kubernetes.io/change-cause"
"""The command that last changed an object."""
MANAGED_BY = "app.kubernetes.io/managed-by"
"""A label that names who manages an object. It is bookkeeping if that is a deploy tool."""
